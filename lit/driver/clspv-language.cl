// What OpenCL's drivers accept, and clang's defaults do not give.
// RUN: spirv-llc clspv %s -cl-arm-integer-dot-product --validate -o - | spirv-dis - | FileCheck %s
// RUN: spirv-llc clspv %s -cl-arm-integer-dot-product -cl-opt-disable --validate -o - | spirv-dis - | FileCheck %s
// RUN: spirv-llc clspv %s -cl-arm-integer-dot-product -cl-std=CL3.0 --output-format=bc -o %t.bc
// RUN: spirv-llc clspv %t.bc --validate -o - | spirv-dis - | FileCheck %s
// CHECK: OpFunctionCall %float %only_inline

#if !cl_khr_integer_dot_product || !cl_arm_integer_dot_product_int8
#error the device has dot products
#endif

#define FOUR(x) native_sin(native_cos(native_exp(native_log(x))))
#define SIXTEEN(x) FOUR(FOUR(FOUR(FOUR(x))))

// In C99 this is no definition, and clang finds it too long to inline.
inline float only_inline(float x) { return SIXTEEN(SIXTEEN(SIXTEEN(x))); }

kernel void k(global float *p, char4 c) { p[0] = only_inline(p[1]) + only_inline(dot(c, c)); }
