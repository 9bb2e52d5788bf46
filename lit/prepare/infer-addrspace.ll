; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+infer-addrspace
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
@counter = addrspace(1) global i32 0

; CHECK: OpFunction
; CHECK-NOT: Generic
; CHECK: OpPhi
; CHECK-NOT: Generic
; CHECK: OpFunctionEnd
define void @fill(ptr addrspace(1) %first, ptr addrspace(1) %last) {
entry:
  %begin = addrspacecast ptr addrspace(1) %first to ptr addrspace(4)
  %end = addrspacecast ptr addrspace(1) %last to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %begin, %entry ], [ %next, %loop ]
  store i32 1, ptr addrspace(4) %p
  %next = getelementptr i32, ptr addrspace(4) %p, i64 1
  %done = icmp eq ptr addrspace(4) %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-NOT: Generic
; CHECK: OpAtomicIAdd
; CHECK-NOT: Generic
; CHECK: OpFunctionEnd
define ptr addrspace(3) @there_and_back(i1 %c, ptr addrspace(3) %local) {
  %generic = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %generic, ptr addrspace(4) null
  %old = atomicrmw add ptr addrspace(4) %p, i32 1 monotonic
  %r = addrspacecast ptr addrspace(4) %p to ptr addrspace(3)
  ret ptr addrspace(3) %r
}

; CHECK: OpLabel
; CHECK-NEXT: OpReturnValue
define i1 @a_variable_is_not_null() {
  %variable = alloca i32
  %generic = addrspacecast ptr %variable to ptr addrspace(4)
  %r = icmp eq ptr addrspace(4) %generic, null
  ret i1 %r
}

; CHECK: %[[#GLOBAL:]] = OpFunctionParameter
; CHECK: OpPtrCastToGeneric
; CHECK: OpStore %[[#GLOBAL]]
define ptr addrspace(4) @cast_stays_for_other_uses(ptr addrspace(1) %global) {
  %generic = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  store i8 1, ptr addrspace(4) %generic
  ret ptr addrspace(4) %generic
}

;--- stays.ll
define i32 @two_origins(i1 %c, ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %a = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

define void @other_origin_in_a_later_round(i1 %again, ptr addrspace(1) %global, ptr addrspace(4) %any) {
entry:
  %first = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %first, %entry ], [ %any, %loop ]
  store i8 1, ptr addrspace(4) %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
