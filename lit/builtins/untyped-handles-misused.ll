; RUN: not spirv-llc -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s

; CHECK: using an image, sampler, event, queue or pipe as an address or number cannot be expressed in SPIR-V
; CHECK: getelementptr
define spir_kernel void @offset_image(ptr addrspace(1) %images) {
  %second = getelementptr i64, ptr addrspace(1) %images, i64 1
  call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %second)
  ret void
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
