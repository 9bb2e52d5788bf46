; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s --implicit-check-not=ContractionOff
; RUN: spirv-llc -mtriple=spirv32 %s -filetype=obj -o - | spirv-val -

; CHECK: OpEntryPoint Kernel %[[#STRICT:]] "strict"
; CHECK: OpEntryPoint Kernel %[[#LINKED:]] "linked"
; CHECK: OpExecutionMode %[[#STRICT]] ContractionOff
; CHECK: OpExecutionMode %[[#LINKED]] ContractionOff

define internal spir_func float @exact(float %x) {
  %y = fmul float %x, %x
  ret float %y
}

define spir_kernel void @strict(ptr addrspace(1) %p, float %x) {
  %y = call spir_func float @exact(float %x)
  store float %y, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @free(ptr addrspace(1) %p, float %x) {
  %y = fmul contract float %x, %x
  store float %y, ptr addrspace(1) %p
  ret void
}

declare spir_func void @imported()

define spir_kernel void @linked() {
  call spir_func void @imported()
  ret void
}

!opencl.enable.FP_CONTRACT = !{}
