; A switch is one OpSwitch, and a phi has one input for a predecessor that reaches it twice.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-NOT: OpIEqual
; CHECK: %[[#ENTRY:]] = OpLabel
; CHECK-NEXT: OpSwitch %[[#]] %[[#OTHER:]] 1 %[[#DONE:]] 4294967296 %[[#]]{{$}}
; CHECK-NEXT: %[[#OTHER]] = OpLabel
; CHECK-NEXT: OpSwitch %[[#]] %[[#DONE]]{{$}}
; CHECK-NEXT: %[[#DONE]] = OpLabel
; CHECK-NEXT: OpPhi %[[#]] %[[#]] %[[#ENTRY]] %[[#]] %[[#OTHER]]{{$}}
define spir_func i32 @f(i64 %x) {
entry:
  switch i64 %x, label %other [ i64 1, label %done  i64 4294967296, label %done ]
dead:
  br label %done
done:
  %r = phi i32 [ 7, %entry ], [ 7, %entry ], [ 8, %other ], [ 9, %dead ]
  ret i32 %r
other:
  switch i64 %x, label %done []
}

; A wide selector is replaced by the number of its case.
; CHECK: OpSwitch %[[#]] %[[#]] 1 %[[#]]{{$}}
define spir_func i32 @wide(i100 %x) {
  switch i100 %x, label %no [ i100 -3, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}
