; Constant memory becomes global memory once a pointer to it must be generic.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-NOT: UniformConstant
; CHECK: OpVariable %[[#]] CrossWorkgroup
@table = addrspace(2) constant i32 1

define spir_func ptr addrspace(4) @f() {
  ret ptr addrspace(4) addrspacecast (ptr addrspace(2) @table to ptr addrspace(4))
}
