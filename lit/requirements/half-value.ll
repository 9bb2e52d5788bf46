; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s --implicit-check-not=Float16
; RUN: spirv-llc -mtriple=spirv32 %s -filetype=obj -o - | spirv-val -

; CHECK: OpCapability Float16{{$}}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load <2 x half>, ptr addrspace(1) %p
  %y = fadd <2 x half> %x, %x
  store <2 x half> %y, ptr addrspace(1) %p
  ret void
}
