; An atomic operation without an instruction is a compare-exchange loop on a whole word.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#WORKGROUP:]] = OpConstant %[[#I32]] 2{{$}}
; CHECK-DAG: %[[#ACQUIRE:]] = OpConstant %[[#I32]] 770
; CHECK: OpAtomicUMax %[[#I32]] %[[#]] %[[#WORKGROUP]] %[[#ACQUIRE]]
; CHECK: OpMemoryBarrier %[[#WORKGROUP]] %[[#ACQUIRE]]
; CHECK: OpAtomicLoad %[[#I32]]
; CHECK: OpAtomicCompareExchange %[[#I32]]
; CHECK: OpBranchConditional
; CHECK: OpFAdd
; CHECK: OpAtomicCompareExchange %[[#I32]]
define spir_kernel void @k(ptr addrspace(1) %p) {
  %1 = atomicrmw umax ptr addrspace(1) %p, i32 1 syncscope("workgroup") acquire
  fence syncscope("workgroup") acquire
  %2 = atomicrmw add ptr addrspace(1) %p, i8 1 monotonic
  %3 = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
  ret void
}
