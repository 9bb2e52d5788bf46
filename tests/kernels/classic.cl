kernel void vector_add(global float *sum, global const float *a, global const float *b, uint count) {
  size_t i = get_global_id(0);
  if (i < count)
    sum[i] = a[i] + b[i];
}

#define TILE 8

kernel void matrix_product(global int *c, global const int *a, global const int *b, int n) {
  local int a_tile[TILE][TILE], b_tile[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_global_id(0), row = get_global_id(1);
  int sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void group_sums(global ulong *sums, global const uint *values, local ulong *partial) {
  size_t i = get_local_id(0);
  partial[i] = values[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < stride)
      partial[i] += partial[i + stride];
  }
  if (i == 0)
    sums[get_group_id(0)] = partial[0];
}

#define BINS 16

kernel void histogram(global uint *bins, global const uchar *values) {
  local uint group_bins[BINS];
  size_t i = get_local_id(0);
  if (i < BINS)
    group_bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&group_bins[values[get_global_id(0)] % BINS]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < BINS)
    atomic_add(&bins[i], group_bins[i]);
}

constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel void blur(write_only image2d_t out, read_only image2d_t in) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++)
      sum += weights[x] * weights[y] * read_imagef(in, clamped, at + (int2)(x - 1, y - 1));
  write_imagef(out, at, sum);
}
