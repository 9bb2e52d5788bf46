// These two lines stand in for CUDA's headers.
#define __global__ __attribute__((global))
#include <__clang_cuda_builtin_vars.h>

extern "C" __global__ void saxpy(float a, const float *x, float *y) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i];
}
