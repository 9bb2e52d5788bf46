; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+break-phis
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt
; RUN: %{on} --prepare-phi-threshold=63 %t/fires.ll -o - | FileCheck %s
; RUN: %{on} --prepare-phi-threshold=64 %t/fires.ll -o - | FileCheck %s --check-prefix=WHOLE
; WHOLE: OpPhi
; WHOLE-NEXT: OpReturnValue

;--- fires.ll
; CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK-DAG: %[[#I16:]] = OpTypeInt 16 0
; CHECK-DAG: %[[#PAIR:]] = OpTypeVector %[[#I16]] 2

; CHECK: %[[#X:]] = OpFunctionParameter %[[#FLOAT]]
; CHECK: %[[#Y:]] = OpFunctionParameter %[[#FLOAT]]
; CHECK-NOT: OpComposite
; CHECK: %[[#LOW:]] = OpPhi %[[#FLOAT]] {{.*}}%[[#X]]
; CHECK-NEXT: %[[#HIGH:]] = OpPhi %[[#FLOAT]] {{.*}}%[[#Y]]
; CHECK-NEXT: OpCompositeConstruct %[[#]] %[[#LOW]] %[[#HIGH]]
define <2 x float> @built_from_lanes(i1 %c, float %x, float %y) {
entry:
  br i1 %c, label %build, label %join
build:
  %low = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %low, float %y, i32 1
  br label %join
join:
  %r = phi <2 x float> [ zeroinitializer, %entry ], [ %both, %build ]
  ret <2 x float> %r
}

; CHECK-COUNT-4: OpPhi %[[#PAIR]]
; CHECK-NOT: OpPhi
define <8 x i16> @narrow_lanes_in_a_loop(<8 x i16> %first, i16 %n) {
entry:
  br label %loop
loop:
  %v = phi <8 x i16> [ %first, %entry ], [ %next, %loop ]
  %next = shufflevector <8 x i16> %v, <8 x i16> %first, <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>
  %head = extractelement <8 x i16> %v, i32 0
  %again = icmp ult i16 %head, %n
  br i1 %again, label %loop, label %exit
exit:
  ret <8 x i16> %v
}

;--- stays.ll
define <4 x i8> @at_the_threshold(i1 %c, i8 %x) {
entry:
  br i1 %c, label %build, label %join
build:
  %v = insertelement <4 x i8> zeroinitializer, i8 %x, i32 0
  br label %join
join:
  %r = phi <4 x i8> [ zeroinitializer, %entry ], [ %v, %build ]
  ret <4 x i8> %r
}

define <4 x float> @computed_as_a_whole(i1 %again, <4 x float> %step) {
entry:
  br label %loop
loop:
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %next, %loop ]
  %next = fadd <4 x float> %sum, %step
  br i1 %again, label %loop, label %exit
exit:
  ret <4 x float> %next
}
