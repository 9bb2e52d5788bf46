; A wide integer is an array of limbs, and each long algorithm is one function for the module.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpName %[[#MULTIPLY:]] "__spirv_llc_wide_multiply
; CHECK-DAG: OpName %[[#DIVIDE:]] "__spirv_llc_wide_divide
; CHECK-DAG: %[[#I64:]] = OpTypeInt 64 0
; CHECK-DAG: %[[#WIDE:]] = OpTypeArray %[[#I64]]

; Limbs that are only taken apart again are never put together.
; CHECK: OpLabel
; CHECK-NOT: OpComposite
; CHECK: OpReturnValue
define spir_func i64 @carry(i64 %a, i64 %b) {
  %x = zext i64 %a to i65
  %y = zext i64 %b to i65
  %sum = add i65 %x, %y
  %half = lshr i65 %sum, 1
  %r = trunc i65 %half to i64
  ret i64 %r
}

; CHECK: OpFunctionCall %[[#WIDE]] %[[#MULTIPLY]]
; CHECK: OpFunctionCall %[[#WIDE]] %[[#MULTIPLY]]
; CHECK: OpFunctionCall %[[#WIDE]] %[[#DIVIDE]]
define spir_func i128 @long(i128 %a, i128 %b) {
  %1 = mul i128 %a, %b
  %2 = mul i128 %1, %b
  %3 = udiv i128 %2, %a
  ret i128 %3
}
