// Builtins that touch memory or ask where they run. Each work-item fills its own row of `out`.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define ROW global int *row = out + 128 * get_global_linear_id()
#define PUT(value) (*row++ = (value))

kernel void work_items(global int *out, global const int *in) {
  ROW;
  PUT(get_work_dim());
  PUT(get_local_linear_id());
  for (uint d = in[0] & 0; d < 3; d++) {
    PUT(get_global_id(d)), PUT(get_local_id(d)), PUT(get_group_id(d)), PUT(get_global_offset(d));
    PUT(get_global_size(d)), PUT(get_local_size(d)), PUT(get_enqueued_local_size(d)), PUT(get_num_groups(d));
  }
  uint far = 3 + (in[0] & 1);
  PUT(get_global_id(far)), PUT(get_global_size(far)), PUT(get_local_size(7)), PUT(get_group_id(7));
}

constant short table[12] = {1, -2, 3, -4, 5, -6, 7, -8, 9, -10, 11, -12};

kernel void vectors(global int *out, global const int *in) {
  ROW;
  size_t i = get_global_linear_id();
  vstore3(vload3(i, in + 1), 1, row);
  vstore8(convert_int8(vload8(i, (global const char *)in + 3)), 1, row);
  vstore4(convert_int4(vload4(i % 3, table)), 4, row);
  float4 f = convert_float4(vload4(i, in)) / 1e5f;
  global half *h = (global half *)(row + 32);
  vstore_half(f.x, 0, h), vstore_half_rtz(f.x, 1, h), vstore_half_rtp(f.x, 2, h), vstore_half_rtn(f.x, 3, h);
  vstore_half4_rte(f, 1, h), vstore_half3_rtp(f.xyz, 3, h), vstorea_half3_rtz(f.xyz, 4, h), vstorea_half4(f, 5, h);
  vstore_half_rtn((double)f.y, 24, h);
  global float *back = (global float *)(row + 64);
  back[0] = vload_half(2, h);
  vstore3(vload_half3(3, h), 1, back), vstore3(vloada_half3(4, h), 2, back);
}

kernel void copies(global int *out, global const int *in) {
  local int2 pairs[16];
  local short spaced[8];
  global int *first = out + 128 * 8 * (get_group_id(0) + get_num_groups(0) * get_group_id(1));
  prefetch(in, 16);
  event_t events[2];
  events[0] = async_work_group_copy(pairs, (global const int2 *)in, 16, 0);
  events[1] = async_work_group_strided_copy(spaced, (global const short *)in, 8, 3, 0);
  wait_group_events(2, events);
  size_t i = get_local_linear_id();
  pairs[i].x ^= spaced[7 - i];
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  events[0] = async_work_group_copy((global int2 *)first, pairs, 16, 0);
  events[0] = async_work_group_strided_copy((global short *)(first + 32), spaced, 8, 2, events[0]);
  wait_group_events(1, events);
}

// The last 512 words of `out` are shared, and only operations that commute touch them.
kernel void legacy_atomics(global int *out, global const int *in) {
  ROW;
  int v = in[get_global_linear_id()];
  global int *s = out + 128 * 32;
  global uint *u = (global uint *)s + 16;
  global long *l = (global long *)s + 16;
  atomic_add(s, v), atomic_sub(s + 1, v), atomic_inc(s + 2), atomic_dec(s + 3), atomic_xor(s + 4, v);
  atomic_min(s + 5, v), atomic_max(s + 6, v), atomic_or(s + 7, v & 0x1234567), atomic_max(u, v);
  atom_add(l, (long)v << 20), atom_min(l + 1, v), atom_max((global ulong *)l + 2, v);
  global int *own = row + 64;
  PUT(atomic_xchg(own, v)), PUT(atomic_cmpxchg(own, 5, 6)), PUT(atomic_cmpxchg(own, v, -7));
  PUT(atomic_and(own, v)), PUT(atomic_min((global uint *)own, 9u)), PUT(atomic_xchg((global float *)own + 1, 2.5f));
  local uint count;
  count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  mem_fence(CLK_LOCAL_MEM_FENCE), read_mem_fence(CLK_GLOBAL_MEM_FENCE), write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  PUT(count);
}

kernel void c11_atomics(global int *out, global const int *in) {
  ROW;
  int v = in[get_global_linear_id()];
  global atomic_int *s = (global atomic_int *)(out + 128 * 32);
  memory_order order = v & 1 ? memory_order_relaxed : memory_order_acq_rel;
  atomic_fetch_add(s, v), atomic_fetch_sub_explicit(s + 1, v, order);
  atomic_fetch_min_explicit(s + 2, v, memory_order_relaxed, memory_scope_device);
  atomic_fetch_max((global atomic_uint *)s + 3, (uint)v), atomic_fetch_xor((global atomic_long *)s + 2, (long)v);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  global atomic_int *own = (global atomic_int *)(row + 64);
  atomic_init(own, v), PUT(atomic_load(own));
  atomic_store_explicit(own, 3, memory_order_release), PUT(atomic_exchange(own, 4));
  int expected = 9;
  PUT(atomic_compare_exchange_strong(own, &expected, 5)), PUT(expected);
  PUT(atomic_compare_exchange_strong_explicit(own, &expected, v, memory_order_acq_rel, memory_order_acquire));
  global atomic_float *real = (global atomic_float *)own + 1;
  float guess = -0.0f;
  PUT(atomic_compare_exchange_strong(real, &guess, 1.5f)), PUT(as_int(guess));
  PUT(atomic_compare_exchange_strong(real, &guess, 1.5f)), PUT(as_int(atomic_load(real)));
  global atomic_flag *flag = (global atomic_flag *)own + 2;
  PUT(atomic_flag_test_and_set(flag)), PUT(atomic_flag_test_and_set(flag));
  atomic_flag_clear(flag);
}

kernel void float_atomics(global int *out, global const int *in) {
  float v = in[get_global_linear_id()] >> 20;
  global atomic_float *f = (global atomic_float *)out;
  global atomic_double *d = (global atomic_double *)out + 8;
  atomic_fetch_add(f, v), atomic_fetch_sub(f + 1, v), atomic_fetch_min(f + 2, v), atomic_fetch_max(f + 3, v);
  atomic_fetch_add_explicit(d, (double)v, memory_order_relaxed), atomic_fetch_min(d + 1, (double)v);
}

kernel void printing(global int *out, global const int *in) {
  if (get_global_linear_id() == 0) {
    out[0] = printf("%d %#x %.2f %s %c|", in[0], in[1], in[2] / 1e6f, "text", 'c');
    printf("%v4hld %.1v2hlf %ld\n", vload4(0, in), (float2)(1.5f, -2.0f), (long)in[3] << 16);
  }
}
