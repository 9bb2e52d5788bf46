; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --spirv-ext=+SPV_KHR_bit_instructions --prepare=none,+widen-16
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK: OpDecorate %[[#ADD:]] NoSignedWrap
; CHECK-NEXT: OpDecorate %[[#ADD]] NoUnsignedWrap
; CHECK-NEXT: OpDecorate %[[#SUB:]] NoSignedWrap
; CHECK-NEXT: OpDecorate %[[#MUL:]] NoUnsignedWrap
; CHECK-NOT: Wrap
; CHECK-DAG: %[[#I16:]] = OpTypeInt 16 0
; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0

; CHECK: %[[#ADD]] = OpIAdd %[[#I32]]
; CHECK-NEXT: OpUConvert %[[#I16]] %[[#ADD]]
; CHECK: %[[#SUB]] = OpISub %[[#I32]]
; CHECK: %[[#MUL]] = OpIMul %[[#I32]]
define i16 @wrap_flags(i16 %a, i16 %b) {
  %sum = add i16 %a, %b
  %difference = sub nsw i16 %sum, %b
  %r = mul nsw i16 %difference, %b
  ret i16 %r
}

; CHECK: %[[#A:]] = OpSConvert %[[#I32]]
; CHECK: %[[#B:]] = OpSConvert %[[#I32]]
; CHECK: OpSLessThan %[[#]] %[[#A]] %[[#B]]
; CHECK: OpSelect %[[#I32]]
define i8 @signed_minimum(i8 %a, i8 %b) {
  %less = icmp slt i8 %a, %b
  %r = select i1 %less, i8 %a, i8 %b
  ret i8 %r
}

; CHECK: %[[#AND:]] = OpBitwiseAnd %[[#I32]]
; CHECK-NEXT: %[[#REVERSED:]] = OpBitReverse %[[#I32]] %[[#AND]]
; CHECK-NEXT: OpShiftRightLogical %[[#I32]] %[[#REVERSED]]
define i16 @stays_wide_in_between(i16 %a, i16 %b) {
  %both = and i16 %a, %b
  %r = call i16 @llvm.bitreverse(i16 %both)
  ret i16 %r
}

;--- stays.ll
define i32 @one_bit_wider(i17 %a, i17 %b) {
  %sum = add i17 %a, %b
  %r = zext i17 %sum to i32
  ret i32 %r
}

define i16 @division(i16 %a, i16 %b) {
  %r = udiv i16 %a, %b
  ret i16 %r
}
