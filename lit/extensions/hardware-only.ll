; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=all %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=all %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; Instructions for which core SPIR-V has no substitute. One run names every extension that is missing.
; ON:      OpReadClockKHR
; ON:      OpGroupIMulKHR
; ON:      OpConvertHandleToImageINTEL
; ON:      OpSubgroupImageMediaBlockReadINTEL
; ON:      OpSubgroup2DBlockLoadINTEL
; ON:      OpSubgroupMatrixMultiplyAccumulateINTEL
; OFF-DAG: requires the extension SPV_KHR_shader_clock
; OFF-DAG: requires the extension SPV_KHR_uniform_group_instructions
; OFF-DAG: requires the extension SPV_INTEL_bindless_images
; OFF-DAG: requires the extension SPV_INTEL_media_block_io
; OFF-DAG: requires the extension SPV_INTEL_2d_block_io
; OFF-DAG: requires the extension SPV_INTEL_subgroup_matrix_multiply_accumulate

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)

define spir_kernel void @k(i64 %handle, ptr addrspace(1) %p, <2 x i32> %at, <8 x i32> %b) {
  %block = alloca [8 x i32]
  call i64 @__spirv_ReadClockKHR(i32 3)
  call i32 @__spirv_GroupIMulKHR(i32 2, i32 0, i32 3)
  %image = call %image @__spirv_ConvertHandleToImageINTEL(i64 %handle)
  call i32 @__spirv_SubgroupImageMediaBlockReadINTEL(%image %image, <2 x i32> %at, i32 1, i32 1)
  call void @__spirv_Subgroup2DBlockLoadINTEL(i32 4, i32 16, i32 8, i32 1, ptr addrspace(1) %p,
    i32 64, i32 64, i32 64, <2 x i32> %at, ptr %block)
  call i32 @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32 32, i32 1, <8 x i32> %b, i32 0, i32 48)
  ret void
}

declare i64 @__spirv_ReadClockKHR(i32)
declare i32 @__spirv_GroupIMulKHR(i32, i32, i32)
declare %image @__spirv_ConvertHandleToImageINTEL(i64)
declare i32 @__spirv_SubgroupImageMediaBlockReadINTEL(%image, <2 x i32>, i32, i32)
declare void @__spirv_Subgroup2DBlockLoadINTEL(i32, i32, i32, i32, ptr addrspace(1), i32, i32, i32, <2 x i32>, ptr)
declare i32 @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32, i32, <8 x i32>, i32, i32)
