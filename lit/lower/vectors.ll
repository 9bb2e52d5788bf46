; A vector that SPIR-V lacks is an array, computed lane by lane.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-NOT: OpTypeVector
; CHECK: OpTypeArray
; CHECK-COUNT-5: OpFAdd
; CHECK-NOT: OpFAdd
; A dynamic index is kept in range before it is used as an address.
; CHECK: OpULessThan
; CHECK-NEXT: OpSelect
; CHECK: OpLoad
define spir_func float @five(<5 x float> %v, i32 %i) {
  %sum = fadd <5 x float> %v, %v
  %r = extractelement <5 x float> %sum, i32 %i
  ret float %r
}

; CHECK: OpLabel
; CHECK-NEXT: OpIAdd
; CHECK-NEXT: OpReturnValue
define spir_func <1 x i32> @one(<1 x i32> %v) {
  %r = add <1 x i32> %v, %v
  ret <1 x i32> %r
}
