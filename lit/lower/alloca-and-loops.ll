; An alloca is one variable, unless its address can reach a later round of a loop.
; RUN: split-file %s %t
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/fixed.ll -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %t/kept.ll -o - 2>&1 | FileCheck %s

; CHECK: error: {{.*}}SPV_INTEL_variable_length_array

;--- fixed.ll
declare void @keep(ptr)

define internal void @fill(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @f(i1 %again) {
  br label %header
header:
  br i1 %again, label %body, label %exit
body:
  %scratch = alloca i32
  call void @fill(ptr %scratch)
  call void @llvm.masked.store(<1 x i32> splat (i32 1), ptr align 4 %scratch, <1 x i1> splat (i1 true))
  br label %header
exit:
  %after = alloca i32
  call void @keep(ptr %after)
  ret void
}

;--- kept.ll
define internal ptr @same(ptr %p) {
  ret ptr %p
}

define void @f(i1 %again) {
entry:
  br label %loop
loop:
  %earlier = phi ptr [ null, %entry ], [ %kept, %loop ]
  %fresh = alloca i32
  %kept = call ptr @same(ptr %fresh)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
