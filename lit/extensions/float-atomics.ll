; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add,+SPV_EXT_shader_atomic_float_min_max %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add,+SPV_EXT_shader_atomic_float_min_max %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON-DAG:      OpCapability AtomicFloat32AddEXT
; ON-DAG:      OpCapability AtomicFloat16AddEXT
; ON-DAG:      OpCapability AtomicFloat64MinMaxEXT
; ON-COUNT-2:  OpAtomicFAddEXT
; ON:          OpAtomicFMinEXT
; ON:          OpAtomicFMaxEXT
; OFF-COUNT-4: OpAtomicCompareExchange

define spir_kernel void @k(ptr addrspace(1) %p) {
  call float @__spirv_AtomicFAddEXT(ptr addrspace(1) %p, i32 1, i32 0, float 1.0)
  call half @__spirv_AtomicFAddEXT.1(ptr addrspace(1) %p, i32 1, i32 0, half 1.0)
  call double @__spirv_AtomicFMinEXT(ptr addrspace(1) %p, i32 1, i32 0, double 1.0)
  call double @__spirv_AtomicFMaxEXT(ptr addrspace(1) %p, i32 1, i32 0, double 1.0)
  ret void
}

declare float @__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, float)
declare half @__spirv_AtomicFAddEXT.1(ptr addrspace(1), i32, i32, half)
declare double @__spirv_AtomicFMinEXT(ptr addrspace(1), i32, i32, double)
declare double @__spirv_AtomicFMaxEXT(ptr addrspace(1), i32, i32, double)
