; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+widen-loads
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
@bytes = addrspace(2) constant [8 x i8] c"abcdefgh", align 4
@record = addrspace(2) constant { i8, i32, i16, i16 } { i8 1, i32 2, i16 3, i16 4 }, align 4

; CHECK-DAG: %[[#I8:]] = OpTypeInt 8 0
; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#SIXTEEN:]] = OpConstant %[[#I32]] 16{{$}}
; CHECK: %[[#WORD:]] = OpLoad %[[#I32]] %[[#]] Aligned 4
; CHECK-NEXT: OpUConvert %[[#I8]] %[[#WORD]]
define i8 @last_word() {
  %r = load i8, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @bytes, i64 4), align 4
  ret i8 %r
}

; CHECK: %[[#WORD:]] = OpLoad %[[#I32]] %[[#]] Aligned 4
; CHECK-NEXT: OpShiftRightLogical %[[#I32]] %[[#WORD]] %[[#SIXTEEN]]
define i16 @upper_half() {
  %p = getelementptr { i8, i32, i16, i16 }, ptr addrspace(2) @record, i64 0, i32 3
  %r = load i16, ptr addrspace(2) %p, align 2
  ret i16 %r
}

; CHECK: OpLoad %[[#I32]]
define i8 @any_word(i64 %i) {
  %p = getelementptr inbounds i32, ptr addrspace(2) @bytes, i64 %i
  %r = load i8, ptr addrspace(2) %p, align 4
  ret i8 %r
}

; CHECK: OpLoad %[[#I32]]
; CHECK-NEXT: OpUConvert
; CHECK-NEXT: OpBitcast
define <2 x i8> @parameter(ptr addrspace(2) dereferenceable(4) %p) {
  %r = load <2 x i8>, ptr addrspace(2) %p, align 4
  ret <2 x i8> %r
}

;--- stays.ll
@seven = addrspace(2) constant [7 x i8] c"abcdefg", align 4
@unaligned = addrspace(2) constant [8 x i8] c"abcdefgh", align 2
@writable = addrspace(1) global [8 x i8] c"abcdefgh", align 4
@imported = external addrspace(2) constant [8 x i8], align 4

define i8 @one_byte_short() {
  %r = load i8, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @seven, i64 4), align 4
  ret i8 %r
}

define i8 @might_be_the_short_word(i64 %i) {
  %p = getelementptr inbounds i32, ptr addrspace(2) @seven, i64 %i
  %r = load i8, ptr addrspace(2) %p, align 4
  ret i8 %r
}

define i8 @short_parameter(ptr addrspace(2) dereferenceable(3) %p) {
  %r = load i8, ptr addrspace(2) %p, align 4
  ret i8 %r
}

define i8 @parameter_of_unknown_size(ptr addrspace(2) %p) {
  %r = load i8, ptr addrspace(2) %p, align 4
  ret i8 %r
}

define [4 x i8] @other_reasons() {
  %a = load i8, ptr addrspace(2) @unaligned, align 2
  %b = load i8, ptr addrspace(1) @writable, align 4
  %c = load i8, ptr addrspace(2) @imported, align 4
  %d = load volatile i8, ptr addrspace(2) @seven, align 4
  %1 = insertvalue [4 x i8] poison, i8 %a, 0
  %2 = insertvalue [4 x i8] %1, i8 %b, 1
  %3 = insertvalue [4 x i8] %2, i8 %c, 2
  %4 = insertvalue [4 x i8] %3, i8 %d, 3
  ret [4 x i8] %4
}
