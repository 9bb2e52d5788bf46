; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+narrow-div
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#I64:]] = OpTypeInt 64 0
; CHECK: %[[#X:]] = OpFunctionParameter
; CHECK: %[[#Y:]] = OpFunctionParameter
; CHECK-NEXT: OpLabel
; CHECK-NEXT: %[[#R:]] = OpUDiv %[[#I32]] %[[#X]] %[[#Y]]
; CHECK-NEXT: OpUConvert %[[#I64]] %[[#R]]
define i64 @unsigned(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %r = udiv i64 %a, %b
  ret i64 %r
}

; CHECK: %[[#R:]] = OpSRem %[[#I32]]
; CHECK-NEXT: OpSConvert %[[#I64]] %[[#R]]
define i64 @signed(i64 %x, i64 %y) {
  %a = ashr i64 %x, 33
  %b = ashr i64 %y, 32
  %r = srem i64 %a, %b
  ret i64 %r
}

; CHECK: OpSDiv %[[#I32]]
define i64 @divisor_is_not_minus_one(i64 %x, i64 %y) {
  %a = ashr i64 %x, 32
  %b = lshr i64 %y, 33
  %r = sdiv i64 %a, %b
  ret i64 %r
}

; CHECK: OpUMod %[[#I32]]
define i64 @signed_but_never_negative(i64 %x, i64 %y) {
  %a = lshr i64 %x, 32
  %b = lshr i64 %y, 32
  %r = srem i64 %a, %b
  ret i64 %r
}

;--- stays.ll
define i64 @dividend_of_33_bits(i64 %x, i64 %y) {
  %a = lshr i64 %x, 31
  %b = lshr i64 %y, 32
  %r = udiv i64 %a, %b
  ret i64 %r
}

define i64 @divisor_of_33_bits(i64 %x, i64 %y) {
  %a = ashr i64 %x, 40
  %b = ashr i64 %y, 31
  %r = srem i64 %a, %b
  ret i64 %r
}

define i64 @would_overflow(i32 %x, i32 %y) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %r = sdiv i64 %a, %b
  ret i64 %r
}
