; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_float_controls2 %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_float_controls2 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=FPFastMathDefault
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:     OpExecutionModeId %[[#]] FPFastMathDefault %[[#FLOAT:]] %[[#FLAGS:]]
; ON-DAG: %[[#FLOAT]] = OpTypeFloat 32
; ON-DAG: %[[#FLAGS]] = OpConstant %[[#]] 3
; OFF:    OpExecutionMode %[[#]] ContractionOff

define spir_kernel void @k(float %x) {
  %square = fmul float %x, %x
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 6028, float poison, i32 3}
