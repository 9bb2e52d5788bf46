// From -O1, what can be known of a pointer shows in its accesses.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O2 -c -emit-llvm %s -o %t.bc
// RUN: spirv-llc --target-env=vulkan1.3 --validate %t.bc -o - | FileCheck %s --implicit-check-not=ConstantData \
// RUN:   --implicit-check-not=SubgroupLocalInvocationId
// RUN: spirv-llc --target-env=vulkan1.3 --validate -O0 %t.bc -o - | FileCheck %s --check-prefix=KEPT
// RUN: spirv-llc --target-env=vulkan1.1 --validate %t.bc -filetype=null

// CHECK:      OpName %[[#SHARED:]] "shared"
// CHECK-NOT:  "weigh"
// CHECK-NOT:  "shared"
// CHECK:      OpMemberDecorate %[[#BLOCK:]] 0 NonWritable
// CHECK-NEXT: OpMemberDecorate %[[#BLOCK]] 0 Restrict
// CHECK-DAG:  %[[#WORD:]] = OpTypeInt 32 0
// CHECK-DAG:  %[[#READ_ONLY:]] = OpTypePointer PhysicalStorageBuffer %[[#BLOCK]]
// KEPT:       "weigh"
// KEPT:       ConstantData

__attribute__((noinline)) static uint weigh(const uint *p, uint k) { return p[k & 7] * k; }
__attribute__((noinline)) static void shared(global uint *out, uint k) { out[k] = k; }
constant uchar table[16] = {12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2};

// Each call of `weigh` knows its memory, so none tests an address.
// CHECK:     OpConvertUToPtr %[[#READ_ONLY]]
// CHECK-NOT: OpULessThan
// CHECK:     OpFunctionCall %[[#]] %[[#SHARED]]
kernel void spaces(global uint *out, global const uint *restrict in, uint k) {
  uint own[8] = {k, 1, 2, 3, 4, 5, 6, in[0]};
  shared(out, weigh(own, k) + weigh(in, k));
}

// CHECK: OpVectorExtractDynamic
// CHECK: OpFunctionCall %[[#]] %[[#SHARED]]
kernel void tables(global uint *out, uint k) { shared(out, table[k]); }

// CHECK: OpUDiv %[[#WORD]]
kernel void ids(global uint *out, uint width) { out[get_global_id(0) / width] = 1; }

// CHECK: OpUGreaterThan
// CHECK: OpUMod %[[#WORD]]
kernel void any_width(global uint *out, int width) { out[get_global_id(0) % width] = 1; }
