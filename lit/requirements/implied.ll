; GenericPointer implies Addresses, and Int64Atomics Int64. Kernel stays although Vector16 implies it: PoCL
; looks for it.
; RUN: spirv-llc -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpCapability
; RUN: spirv-llc -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: OpCapability Linkage
; CHECK: OpCapability Kernel
; CHECK: OpCapability Vector16
; CHECK: OpCapability Int64Atomics
; CHECK: OpCapability GenericPointer
; CHECK: OpCapability Int8

define spir_func <8 x i8> @f(ptr addrspace(4) %p, <8 x i8> %v) {
  %old = atomicrmw add ptr addrspace(4) %p, i64 1 monotonic
  ret <8 x i8> %v
}
