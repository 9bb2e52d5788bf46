; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+fold-select
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK-DAG: %[[#C200:]] = OpConstant %[[#I32]] 200{{$}}
; CHECK-DAG: %[[#C125:]] = OpConstant %[[#I32]] 125{{$}}
; CHECK-DAG: %[[#C9:]] = OpConstant %[[#I32]] 9{{$}}
; CHECK-DAG: %[[#C39:]] = OpConstant %[[#I32]] 39{{$}}
; CHECK-DAG: %[[#F3:]] = OpConstant %[[#FLOAT]] 3{{$}}
; CHECK-DAG: %[[#F5:]] = OpConstant %[[#FLOAT]] 5{{$}}

; CHECK: OpLabel
; CHECK-NEXT: OpSelect %[[#I32]] %[[#]] %[[#C200]] %[[#C125]]
; CHECK-NEXT: OpReturnValue
define i32 @select_on_the_right(i1 %c) {
  %s = select i1 %c, i32 5, i32 8
  %r = udiv i32 1000, %s
  ret i32 %r
}

; CHECK: OpLabel
; CHECK-NEXT: OpSelect %[[#I32]] %[[#]] %[[#C9]] %[[#C39]]
; CHECK-NEXT: OpReturnValue
define i32 @cast_and_chain(i1 %c) {
  %s = select i1 %c, i8 -2, i8 8
  %wide = sext i8 %s to i32
  %sum = add i32 %wide, 5
  %r = mul i32 %sum, 3
  ret i32 %r
}

; CHECK: OpLabel
; CHECK-NEXT: OpSelect %[[#FLOAT]] %[[#]] %[[#F3]] %[[#F5]]
; CHECK-NEXT: OpReturnValue
define float @float(i1 %c) {
  %s = select i1 %c, float 1.5, float 2.5
  %r = fmul float %s, 2.0
  ret float %r
}

; CHECK: OpLabel
; CHECK-NEXT: OpSelect
; CHECK-NEXT: OpReturnValue
define <2 x i32> @vector(<2 x i1> %c) {
  %s = select <2 x i1> %c, <2 x i32> <i32 1, i32 2>, <2 x i32> zeroinitializer
  %r = shl <2 x i32> %s, <i32 3, i32 4>
  ret <2 x i32> %r
}

;--- stays.ll
define i32 @arm_is_not_constant(i1 %c, i32 %x) {
  %s = select i1 %c, i32 5, i32 %x
  %r = add i32 %s, 1
  ret i32 %r
}

define i32 @select_is_needed_anyway(i1 %c, ptr %p) {
  %s = select i1 %c, i32 5, i32 8
  store i32 %s, ptr %p
  %r = add i32 %s, 1
  ret i32 %r
}

define i32 @would_divide_by_zero(i1 %c) {
  %s = select i1 %c, i32 5, i32 0
  %r = udiv i32 1000, %s
  ret i32 %r
}

define float @result_is_subnormal(i1 %c) {
  %s = select i1 %c, float 0x3810000000000000, float 1.0
  %r = fmul float %s, 0.5
  ret float %r
}
