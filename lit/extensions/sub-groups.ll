; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:          OpSubgroupBlockReadINTEL
; ON:          OpSubgroupShuffleXorINTEL
; ON:          OpGroupNonUniformRotateKHR
; ON:          OpSubgroupBlockWriteINTEL
; ON:          OpGroupLogicalOrKHR
; OFF-COUNT-2: = OpGroupNonUniformShuffle
; OFF:         OpStore
; OFF:         OpGroupUMax

define spir_kernel void @k(ptr addrspace(1) %p) {
  %read = call i32 @__spirv_SubgroupBlockReadINTEL(ptr addrspace(1) %p)
  %swapped = call i32 @__spirv_SubgroupShuffleXorINTEL(i32 %read, i32 1)
  %rotated = call i32 @__spirv_GroupNonUniformRotateKHR(i32 3, i32 %swapped, i32 2)
  call void @__spirv_SubgroupBlockWriteINTEL(ptr addrspace(1) %p, i32 %rotated)
  call i1 @__spirv_GroupLogicalOrKHR(i32 2, i32 0, i1 true)
  ret void
}

declare i32 @__spirv_SubgroupBlockReadINTEL(ptr addrspace(1))
declare i32 @__spirv_SubgroupShuffleXorINTEL(i32, i32)
declare i32 @__spirv_GroupNonUniformRotateKHR(i32, i32, i32)
declare void @__spirv_SubgroupBlockWriteINTEL(ptr addrspace(1), i32)
declare i1 @__spirv_GroupLogicalOrKHR(i32, i32, i1)
