; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: LinkageAttributes "__spirv_NoSuchInstruction" Import
; CHECK: LinkageAttributes "__spirv_Load_helper" Import

define spir_kernel void @k() {
  call void @__spirv_NoSuchInstruction()
  call void @__spirv_Load_helper()
  ret void
}

declare void @__spirv_NoSuchInstruction()
declare void @__spirv_Load_helper()
