// clang's HIP driver finds the program on PATH under the translator's name.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sh -c 'ln -s "$(command -v spirv-llc)" llvm-spirv; ln -s llvm-spirv llvm-spirv-22'
// RUN: sh -c 'PATH=%t:$PATH clang -x hip --offload=spirv64 -nogpulib -nogpuinc --offload-device-only \
// RUN:   --no-gpu-bundle-output -O2 -c %s -o k.spv'
// RUN: spirv-val --target-env spv1.1 k.spv
// RUN: spirv-dis k.spv | FileCheck %s

// CHECK-NOT: Generator: Khronos LLVM/SPIR-V Translator
// CHECK:     OpEntryPoint Kernel %{{.*}} "scale"
// CHECK:     OpFMul

extern "C" __attribute__((global)) void scale(float *values, float factor, int index) {
    values[index] *= factor;
}
