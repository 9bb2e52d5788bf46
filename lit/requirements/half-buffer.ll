; Halves that stay in memory need Float16Buffer, which every OpenCL device has, and not Float16.
; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s --implicit-check-not=Float16
; RUN: spirv-llc -mtriple=spirv32 %s -filetype=obj -o - | spirv-val -

; CHECK: OpCapability Float16Buffer

declare spir_func float @_Z10vload_halfjPU3AS1KDh(i32, ptr addrspace(1))

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %second = getelementptr half, ptr addrspace(1) %in, i32 1
  %x = call spir_func float @_Z10vload_halfjPU3AS1KDh(i32 0, ptr addrspace(1) %second)
  store float %x, ptr addrspace(1) %out
  ret void
}
