; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+expand-div
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK: OpFDiv
; CHECK-NEXT: OpConvertFToU
; CHECK-NOT: {{OpUDiv|OpConvertFToU}}
; CHECK: OpFunctionEnd
define i32 @through_float(i32 %x, i32 %y) {
  %a = lshr i32 %x, 8
  %b = lshr i32 %y, 8
  %r = udiv i32 %a, %b
  ret i32 %r
}

; CHECK: OpFDiv
; CHECK-COUNT-2: OpFMul
; CHECK-NOT: {{OpUDiv|OpFMul}}
; CHECK: OpFunctionEnd
define i32 @one_bit_more(i32 %x, i32 %y) {
  %a = lshr i32 %x, 7
  %b = lshr i32 %y, 8
  %r = udiv i32 %a, %b
  ret i32 %r
}

; CHECK-COUNT-2: OpShiftRightArithmetic
; CHECK-COUNT-4: OpFMul
; CHECK-NOT: OpSRem
; CHECK: OpFunctionEnd
define <2 x i64> @wide(<2 x i64> %a, <2 x i64> %b) {
  %r = srem <2 x i64> %a, %b
  ret <2 x i64> %r
}

;--- stays.ll
define i32 @constant(i32 %x) {
  %r = sdiv i32 %x, 7
  ret i32 %r
}

define i64 @power_of_two(i64 %x, i64 %n) {
  %power = shl i64 4, %n
  %r = urem i64 %x, %power
  ret i64 %r
}
