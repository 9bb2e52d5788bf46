; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; RUN: spirv-llc -O0 -mtriple=spirv64v1.2 %s -o - | not grep Extend

; CHECK: OpImageRead {{.*}} ZeroExtend
; CHECK: OpImageWrite {{.*}} SignExtend
; CHECK: OpImageQuerySizeLod
; CHECK: OpSampledImage
; CHECK: %[[#COPY:]] = OpCopyObject
; CHECK: OpStore %[[#]] %[[#COPY]]
; CHECK: OpLabel
; A sampled image is made again in the block that uses it.
; CHECK: %[[#PAIR:]] = OpSampledImage
; CHECK: OpImageSampleExplicitLod %[[#]] %[[#PAIR]] %[[#]] Lod

%in = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%out = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1)
%pair = type target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)

define spir_kernel void @k(%in %in, %out %out, target("spirv.Sampler") %sampler, <2 x i32> %at) {
  %slot = alloca %pair
  %texel = call <4 x i32> @__spirv_ImageRead_Ruint4(%in %in, <2 x i32> %at)
  call void @_Z18__spirv_ImageWrite14ocl_image2d_woDv2_iDv4_i(%out %out, <2 x i32> %at, <4 x i32> %texel)
  call <2 x i64> @__spirv_ImageQuerySize(%in %in)
  %pair = call %pair @__spirv_SampledImage(%in %in, target("spirv.Sampler") %sampler)
  store volatile %pair %pair, ptr %slot
  br label %later
later:
  call <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(%pair %pair, <2 x i32> %at, i32 2, float 0.0)
  ret void
}

declare <4 x i32> @__spirv_ImageRead_Ruint4(%in, <2 x i32>)
declare void @_Z18__spirv_ImageWrite14ocl_image2d_woDv2_iDv4_i(%out, <2 x i32>, <4 x i32>)
declare <2 x i64> @__spirv_ImageQuerySize(%in)
declare %pair @__spirv_SampledImage(%in, target("spirv.Sampler"))
declare <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(%pair, <2 x i32>, i32, float)
