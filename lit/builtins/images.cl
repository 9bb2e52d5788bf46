// Image operands, constant samplers and queries.
// RUN: clang -cl-std=CL3.0 --target=spirv64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: spirv-llc %t.bc -o - | FileCheck %s
// RUN: spirv-llc %t.bc -filetype=obj -o - | spirv-val -
// RUN: spirv-llc -mtriple=spirv64v1.2 %t.bc -o - | FileCheck %s --check-prefix=OLD --implicit-check-not=Extend

#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable

// CHECK: %[[#SAMPLER:]] = OpConstantSampler %[[#]] RepeatMirrored 1 Linear
constant sampler_t sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

// CHECK: %[[#PAIR:]] = OpSampledImage %[[#]] %[[#]] %[[#SAMPLER]]
// CHECK: OpImageSampleExplicitLod %[[#]] %[[#PAIR]] %[[#]] Lod|ZeroExtend
// OLD: OpImageSampleExplicitLod
uint4 sample(read_only image2d_t image, float2 at) { return read_imageui(image, sampler, at); }

// CHECK: OpVectorShuffle {{.*}} 0 1 2{{$}}
// CHECK: OpImageSampleExplicitLod {{.*}} Grad
float4 gradient(read_only image3d_t image, float4 at, float4 d) { return read_imagef(image, sampler, at, d, d); }

// CHECK: %[[#TEXEL:]] = OpImageSampleExplicitLod
// CHECK: OpCompositeExtract %[[#]] %[[#TEXEL]] 0
float depth(read_only image2d_depth_t image, float2 at) { return read_imagef(image, sampler, at); }

// CHECK: OpImageRead {{.*}} Sample|SignExtend
int4 multisampled(read_only image2d_msaa_t image, int2 at) { return read_imagei(image, at, 3); }

// CHECK: OpImageQuerySize %
int width(read_only image1d_buffer_t image) { return get_image_width(image); }

// CHECK: %[[#SIZE:]] = OpImageQuerySizeLod
// CHECK: OpCompositeExtract %[[#]] %[[#SIZE]] 2
size_t layers(read_only image2d_array_t image) { return get_image_array_size(image); }
