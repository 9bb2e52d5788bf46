// Literal samplers, arguments, data and the buffer of `printf` each take a set. What describes an image stays among the
// push constants when the values move to a uniform buffer.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O2 -c -emit-llvm %s -o %t.bc
// RUN: spirv-llc --target-env=vulkan1.1 --validate %t.bc -filetype=null --reflection=%t.json
// RUN: tr -d ' \n' < %t.json | FileCheck %s

// CHECK-DAG: "kind":"literal_sampler","set":0,"binding":0,"mask":18
// CHECK-DAG: "kind":"sampled_image","set":1,"binding":3
// CHECK-DAG: "channel_order":{"offset":0,"size":4}
// CHECK-DAG: "kind":"storage_buffer","set":1,"binding":0
// CHECK-DAG: "kind":"pod_uniform","set":1,"binding":1
// CHECK-DAG: "kind":"constants_storage_buffer","set":2,"binding":0
// CHECK-DAG: "kind":"printf_storage_buffer","set":3,"binding":0
constant int table[] = {1, 2, 4, 8, 3};
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t image, global int4 *out, long16 large) {
  *out = read_imagei(image, edge, (int2)(large.s0)) + table[large.sf];
  printf("%d", get_image_channel_order(image));
}
