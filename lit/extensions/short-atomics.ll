; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_16bit_atomics %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_16bit_atomics %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:  %[[#SHORT:]] = OpTypeInt 16 0
; ON:  OpAtomicIAdd %[[#SHORT]]
; OFF: %[[#INT:]] = OpTypeInt 32 0
; OFF: OpAtomicCompareExchange %[[#INT]]

define spir_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i16 1 monotonic
  ret void
}
