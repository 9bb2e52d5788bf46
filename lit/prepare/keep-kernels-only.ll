; RUN: spirv-llc -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=KEPT
; RUN: spirv-llc -mtriple=spirv64 -O0 --keep-kernels-only %s -o - | FileCheck %s --implicit-check-not=only_twin --implicit-check-not=kern_imp
; RUN: spirv-llc -mtriple=spirv64 -O2 --keep-kernels-only %s -o - | FileCheck %s --implicit-check-not=only_twin --implicit-check-not=kern_imp
; RUN: spirv-llc -mtriple=spirv64 --keep-kernels-only %s -filetype=obj -o - | spirv-val -

; KEPT: "__clang_ocl_kern_imp_k" Export
; CHECK: OpEntryPoint Kernel %[[#]] "k"
; CHECK-DAG: "direct" Export
; CHECK-DAG: "indirect" Export
define spir_kernel void @k() {
  call void @direct()
  ret void
}

define void @direct() {
  call void @indirect()
  ret void
}

define void @indirect() {
  ret void
}

define void @__clang_ocl_kern_imp_k() {
  call void @direct()
  call void @only_twin()
  ret void
}

define void @only_twin() {
  ret void
}
