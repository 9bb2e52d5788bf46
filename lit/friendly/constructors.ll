; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=Finalizer
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; A list that is one kernel already is left to the host.
; CHECK-DAG: OpEntryPoint Kernel %[[#INITIALIZE:]] "__spirv_llc_initialize"
; CHECK-DAG: OpEntryPoint Kernel %[[#]] "last"
; CHECK-DAG: OpEntryPoint Kernel %[[#]] "late"
; CHECK-DAG: OpExecutionMode %[[#INITIALIZE]] Initializer
; CHECK-DAG: OpName %[[#EARLY:]] "early"
; CHECK-DAG: OpName %[[#LATE:]] "late.body"
; CHECK:     %[[#INITIALIZE]] = OpFunction
; CHECK:     OpFunctionCall %[[#]] %[[#EARLY]]
; CHECK:     OpFunctionCall %[[#]] %[[#LATE]]

%entry = type { i32, ptr, ptr }

@llvm.global_ctors = appending global [2 x %entry]
  [%entry { i32 200, ptr @late, ptr null }, %entry { i32 100, ptr @early, ptr null }]
@llvm.global_dtors = appending global [1 x %entry] [%entry { i32 65535, ptr @last, ptr null }]

define internal spir_func void @early() {
  ret void
}

define spir_kernel void @late() {
  ret void
}

define spir_kernel void @last() {
  ret void
}
