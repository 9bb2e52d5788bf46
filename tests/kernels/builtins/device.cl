// Kernels that enqueue others. The host sees the results once the children have finished too.

kernel void enqueue_blocks(global int *out, global const int *in) {
  if (get_global_linear_id() != 0)
    return;
  int seed = in[0];
  size_t offset[2] = {1, 2}, size[2] = {4, 2}, group[2] = {2, 1};
  clk_event_t filled;
  out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(offset, size, group), 0, 0,
                          &filled, ^{
                            out[16 * get_global_id(1) + get_global_id(0)] = seed + get_local_id(0);
                          });
  out[1] = is_valid_event(filled);
  out[2] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4, 4), 1, &filled, 0,
                          ^(local void *first, local void *second) {
                            local int *a = first, *b = second;
                            size_t i = get_local_id(0);
                            a[i] = out[33 + i], b[i] = i;
                            barrier(CLK_LOCAL_MEM_FENCE);
                            out[64 + i] = a[3 - i] + b[i ^ 1];
                          }, 16u, 32u);
  release_event(filled);
  out[3] = get_kernel_work_group_size(^{ out[4] = 1; }) > 0;
}
