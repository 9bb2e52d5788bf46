// RUN: clang -cl-std=CL2.0 --target=spirv64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: spirv-llc %t.bc -o - | FileCheck %s --implicit-check-not=OpExtension
// RUN: spirv-llc %t.bc -filetype=obj -o - | spirv-val -
// RUN: clang -cl-std=CL2.0 --target=spirv32 -O0 -c -emit-llvm %s -o - | spirv-llc -filetype=obj -o - | spirv-val -

// CHECK-DAG: OpEntryPoint Kernel %[[#FIRST:]] "__parent_block_invoke_kernel"
// CHECK-DAG: OpEntryPoint Kernel %[[#SECOND:]] "__parent_block_invoke_2_kernel"
// CHECK-DAG: %[[#OFFSET:]] = OpConstant %[[#]] 100
// CHECK-DAG: %[[#GLOBAL:]] = OpConstant %[[#]] 200
// CHECK-DAG: %[[#LOCAL:]] = OpConstant %[[#]] 50

// CHECK: OpBuildNDRange %[[#]] %[[#GLOBAL]] %[[#LOCAL]] %[[#OFFSET]]
// CHECK: OpGetDefaultQueue
// CHECK: OpEnqueueKernel {{(%[0-9]+ ){7} *}}%[[#FIRST]] %[[#]] %[[#]] %[[#]]{{$}}
// CHECK: OpEnqueueKernel {{(%[0-9]+ ){7} *}}%[[#SECOND]] %[[#]] %[[#]] %[[#]] %[[#]] %[[#]]{{$}}
// CHECK: OpEnqueueMarker
// CHECK: OpReleaseEvent
// CHECK: OpGetKernelNDrangeSubGroupCount
kernel void parent(global int *out, queue_t queue, int value) {
  ndrange_t range = ndrange_1D(100, 200, 50);
  clk_event_t done, marker;
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, range, ^{ out[0] = value; });
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, range, 0, 0, &done, ^(local void *a, local void *b) {}, 4u, 8u);
  enqueue_marker(queue, 1, &done, &marker);
  release_event(marker);
  out[1] = get_kernel_sub_group_count_for_ndrange(range, ^{});
}
