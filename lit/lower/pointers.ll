; A pointer takes its pointee from its definition, and is cast once where a use needs another.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK-DAG: %[[#TO_INT:]] = OpTypePointer CrossWorkgroup %[[#I32]]
; CHECK-DAG: %[[#TO_FLOAT:]] = OpTypePointer CrossWorkgroup %[[#FLOAT]]
; CHECK: %[[#P:]] = OpFunctionParameter %[[#TO_INT]]
; CHECK: %[[#Q:]] = OpFunctionParameter %[[#TO_FLOAT]]
; CHECK: %[[#CAST:]] = OpBitcast %[[#TO_FLOAT]] %[[#P]]
; CHECK-NEXT: OpStore %[[#CAST]]
; CHECK-NEXT: OpStore %[[#CAST]]
; A phi's input is cast in the block that it comes from.
; CHECK: %[[#INPUT:]] = OpBitcast %[[#TO_INT]] %[[#Q]]
; CHECK-NEXT: OpBranch
; CHECK: OpPhi %[[#TO_INT]] %[[#P]] %[[#]] %[[#INPUT]]
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %n = load i32, ptr addrspace(1) %p
  %x = load float, ptr addrspace(1) %q
  store float %x, ptr addrspace(1) %p
  store float 1.0, ptr addrspace(1) %p
  %c = icmp eq i32 %n, 0
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %r = phi ptr addrspace(1) [ %p, %entry ], [ %q, %other ]
  %same = icmp eq ptr addrspace(1) %r, %q
  ret void
}
