; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+mul24
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK: OpExtInst {{.*}} u_mul24
define i32 @unsigned(i32 %x, i32 %y) {
  %a = and i32 %x, u0xffffff
  %b = lshr i32 %y, 8
  %r = mul i32 %a, %b
  ret i32 %r
}

; CHECK: OpExtInst {{.*}} s_mul24
define <2 x i32> @signed(<2 x i32> %x, <2 x i16> %y) {
  %a = ashr <2 x i32> %x, splat (i32 8)
  %b = sext <2 x i16> %y to <2 x i32>
  %r = mul <2 x i32> %a, %b
  ret <2 x i32> %r
}

; CHECK: OpExtInst {{.*}} u_mul24
define i32 @through_a_phi(i1 %c, i8 %x, i32 %y) {
entry:
  %a = zext i8 %x to i32
  br i1 %c, label %other, label %join
other:
  %b = urem i32 %y, 1000
  br label %join
join:
  %p = phi i32 [ %a, %entry ], [ %b, %other ]
  %r = mul i32 %p, 77
  ret i32 %r
}

; CHECK: %[[#R:]] = OpExtInst {{.*}} u_mul24
; CHECK-NEXT: OpUConvert %[[#]] %[[#R]]
define i64 @product_fits_32_bits(i64 %x, i64 %y) {
  %a = lshr i64 %x, 40
  %b = and i64 %y, 255
  %r = mul i64 %a, %b
  ret i64 %r
}

; CHECK: OpExtInst {{.*}} u_mul24
; CHECK: OpExtInst {{.*}} s_mul24
define i32 @stated_ranges(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !range !{i32 0, i32 16777216}
  %b = load i32, ptr %q, !range !{i32 -8388608, i32 8388608}
  %first = mul i32 %a, %a
  %second = mul i32 %b, %b
  %r = xor i32 %first, %second
  ret i32 %r
}

;--- stays.ll
define i32 @range_is_one_too_large(ptr %p) {
  %a = load i32, ptr %p, !range !{i32 0, i32 16777217}
  %r = mul i32 %a, %a
  ret i32 %r
}

define i32 @frozen_value_may_leave_its_range(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 256}
  %frozen = freeze i32 %a
  %r = mul i32 %frozen, %frozen
  ret i32 %r
}

define i32 @unsigned_25_bits(i32 %x, i32 %y) {
  %a = and i32 %x, u0x1ffffff
  %b = lshr i32 %y, 8
  %r = mul i32 %a, %b
  ret i32 %r
}

define i32 @signed_25_bits(i32 %x) {
  %a = ashr i32 %x, 7
  %r = mul i32 %a, -3
  ret i32 %r
}

define i32 @one_of_each(i32 %x, i32 %y) {
  %a = ashr i32 %x, 8
  %b = lshr i32 %y, 8
  %r = mul i32 %a, %b
  ret i32 %r
}

define i64 @product_needs_33_bits(i64 %x, i64 %y) {
  %a = lshr i64 %x, 40
  %b = and i64 %y, 511
  %r = mul i64 %a, %b
  ret i64 %r
}

define i32 @shift(i32 %x) {
  %a = lshr i32 %x, 8
  %r = mul i32 %a, 16
  ret i32 %r
}

define i32 @grows_in_a_loop(i32 %n) {
entry:
  br label %loop
loop:
  %p = phi i32 [ 1, %entry ], [ %r, %loop ]
  %r = mul i32 %p, 3
  %again = icmp ult i32 %r, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %r
}
