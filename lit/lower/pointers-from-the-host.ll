; A plain pointer that comes from the host, or from global memory, does not point to the stack.
; An atomic operation through it must stay one.
; RUN: split-file %s %t
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/member.ll -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/byval.ll -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/loaded.ll -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/exchanged.ll -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/round-trip.ll -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/byval.ll -filetype=obj -o - | spirv-val -

; CHECK: OpAtomicIAdd

;--- member.ll
define spir_kernel void @k({ ptr, i64 } %slice) {
  %p = extractvalue { ptr, i64 } %slice, 0
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

;--- byval.ll
define spir_kernel void @k(ptr byval({ ptr, i64 }) %slice) {
  %p = load ptr, ptr %slice
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

;--- loaded.ll
define spir_kernel void @k(ptr %table) {
  %p = load ptr, ptr %table
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

;--- exchanged.ll
define spir_kernel void @k(ptr addrspace(1) %table) {
  %p = atomicrmw xchg ptr addrspace(1) %table, ptr null seq_cst
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}

;--- round-trip.ll
define spir_kernel void @k(ptr addrspace(1) %global) {
  %generic = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  %p = addrspacecast ptr addrspace(4) %generic to ptr
  atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}
