; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_NV_shader_atomic_fp16_vector %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_NV_shader_atomic_fp16_vector %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension

; ON:  OpAtomicCompareExchange
; OFF: OpAtomicCompareExchange

define spir_kernel void @k(ptr addrspace(1) %p, <2 x half> %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, <2 x half> %x monotonic
  ret void
}
