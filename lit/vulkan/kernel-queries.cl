// What a host needs for CL_KERNEL_ATTRIBUTES and CL_KERNEL_LOCAL_MEM_SIZE.
// RUN: spirv-llc clspv %s --validate -o %t.spv --reflection=%t.json
// RUN: FileCheck %s < %t.json

// CHECK: "attributes": "reqd_work_group_size(2,3,4) work_group_size_hint(5,6,7) vec_type_hint(uchar16)"
kernel __attribute__((vec_type_hint(uchar16), work_group_size_hint(5, 6, 7), reqd_work_group_size(2, 3, 4)))
void all_three(void) {}

// CHECK: "attributes": "vec_type_hint(long)"
kernel __attribute__((vec_type_hint(long))) void signed_scalar(void) {}

// CHECK: "attributes": "vec_type_hint(float3)"
kernel __attribute__((vec_type_hint(float3))) void floats(void) {}

// CHECK:      "attributes": ""
// CHECK:      "kind": "workgroup_variable",
// CHECK-NEXT: "size": 28
// CHECK-NOT:  "workgroup_variable"
kernel void shares(global int *p, local int *given) {
  local int own[7];
  own[p[0]] = given[p[1]];
  barrier(CLK_LOCAL_MEM_FENCE);
  p[2] = own[p[3]];
}
