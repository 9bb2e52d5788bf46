// The options that clvk passes for particular drivers.
// RUN: spirv-llc clspv %s -spv-version=1.6 --validate -filetype=asm -o - | FileCheck %s --check-prefix=PLAIN \
// RUN:   --implicit-check-not=FlushToZero --implicit-check-not=ChannelOrder --implicit-check-not=' Fma '
// PLAIN: OpUMulExtended

// RUN: spirv-llc clspv %s -spv-version=1.6 -hack-mul-extended -hack-convert-to-float -hack-image1d-buffer-bgra \
// RUN:   --use-native-builtins=fma,isnan, -denorm-flush-to-zero=32 --fatal-warnings --validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=MulExtended
// CHECK:     OpExecutionMode %{{.*}} DenormFlushToZero 32
// CHECK:     %[[TEXEL:[0-9]+]] = OpImageFetch
// CHECK:     %[[IS_BGRA:[0-9]+]] = OpIEqual %bool %{{.*}} %uint_6
// CHECK:     %[[LANES:[0-9]+]] = {{.*}} %v4bool %[[IS_BGRA]]
// CHECK:     %[[SWAPPED:[0-9]+]] = OpVectorShuffle %v4float %[[TEXEL]] %[[TEXEL]] 2 1 0 3
// CHECK:     OpSelect %v4float %[[LANES]] %[[SWAPPED]] %[[TEXEL]]
// CHECK:     OpExtInst %v4float %{{.*}} Fma
// CHECK:     OpVectorShuffle {{.*}} 2 1 0 3
// CHECK:     OpImageWrite

// RUN: spirv-llc clspv %s -cl-native-math --fatal-warnings --validate -o - | spirv-dis - | FileCheck %s --check-prefix=NATIVE
// NATIVE: OpExtInst %float %{{.*}} Exp
// NATIVE: OpExtInst %v4float %{{.*}} Fma

/// Vulkan's bound for `Exp` is looser than that of OpenCL's relaxed `exp`.
// RUN: spirv-llc clspv %s -cl-fast-relaxed-math -o - | spirv-dis - | FileCheck %s --check-prefix=RELAXED --implicit-check-not=' Exp '
// RELAXED: OpExtInst %float %{{.*}} Sin

kernel void k(global uint *p, image1d_buffer_t in, write_only image1d_buffer_t out) {
  p[0] = mul_hi(p[1], p[2]);
#ifdef __FAST_RELAXED_MATH__
  p[3] = exp(sin((float)p[3]));
#endif
  float4 texel = read_imagef(in, 0);
  write_imagef(out, 0, fma(texel, texel, texel));
}
