; Without its extension, bfloat is 16 bits that are computed in float.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-NOT: OpTypeFloat 16
; CHECK: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK: OpFMul %[[#FLOAT]]
; CHECK: OpIsNan
; Negation keeps a NaN's payload.
; CHECK: %[[#R:]] = OpBitwiseXor
; CHECK-NEXT: OpReturnValue %[[#R]]
define spir_func bfloat @f(bfloat %x) {
  %square = fmul bfloat %x, %x
  %r = fneg bfloat %square
  ret bfloat %r
}
