// Work-group and sub-group functions. Each work-item fills its own row of `out`.

#define ROW global int *row = out + 128 * get_global_linear_id()
#define PUT(value) (*row++ = (value))
#define OPERANDS int v = in[get_global_linear_id()]; uint u = v; float f = v >> 20; long l = (long)v << 8
#define EACH(function) PUT(function(v)), PUT(function(u)), PUT(as_int(function(f))), PUT(function(l) >> 8)

kernel void work_groups(global int *out, global const int *in) {
  ROW;
  OPERANDS;
  PUT(!work_group_all(v > -2000000000)), PUT(!work_group_any(v > 2000000000));
  PUT(work_group_broadcast(v, 2, 1));
  EACH(work_group_reduce_min), EACH(work_group_scan_inclusive_max);
  PUT(work_group_reduce_add(u)), PUT(work_group_scan_exclusive_add(f));
}

__attribute__((intel_reqd_sub_group_size(4))) kernel void sub_groups(global int *out, global const int *in) {
  ROW;
  OPERANDS;
  PUT(get_sub_group_size()), PUT(get_max_sub_group_size()), PUT(get_num_sub_groups());
  PUT(get_sub_group_id()), PUT(get_sub_group_local_id());
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  PUT(!sub_group_all(v > -1500000000)), PUT(!sub_group_any(v > 1500000000)), PUT(sub_group_broadcast(v, 2));
  EACH(sub_group_reduce_max), EACH(sub_group_scan_inclusive_min);
  PUT(sub_group_scan_exclusive_add(u)), PUT(sub_group_reduce_add(f));
  PUT(sub_group_ballot(v > 0).x), PUT(sub_group_shuffle(v, u & 3)), PUT(sub_group_shuffle_xor(f, 1));
}

__attribute__((intel_reqd_sub_group_size(4))) kernel void intel_sub_groups(global int *out, global const int *in) {
  ROW;
  OPERANDS;
  PUT(intel_sub_group_shuffle(v, u & 3)), PUT(intel_sub_group_shuffle_xor(f, 3));
  PUT(intel_sub_group_shuffle_down(v, ~v, 3)), PUT(intel_sub_group_shuffle_up(v, ~v, 1));
  PUT(intel_sub_group_shuffle((int2)(1, v), 2).y);
  uint2 block = intel_sub_group_block_read2((global const uint *)in + 8);
  PUT(block.x), PUT(block.y);
  intel_sub_group_block_write2((global uint *)out + 128 * 32, ~block);
}

#ifdef NON_UNIFORM
__attribute__((intel_reqd_sub_group_size(4))) kernel void non_uniform(global int *out, global const int *in) {
  ROW;
  OPERANDS;
  uint lane = get_sub_group_local_id();
  uint4 ballot = sub_group_ballot(v > 0);
  PUT(!sub_group_inverse_ballot(ballot)), PUT(!sub_group_ballot_bit_extract(ballot, 1));
  PUT(sub_group_ballot_bit_count(ballot)), PUT(sub_group_ballot_inclusive_scan(ballot));
  PUT(sub_group_ballot_exclusive_scan(ballot));
  PUT(sub_group_ballot_find_lsb(ballot | 4)), PUT(sub_group_ballot_find_msb(ballot | 2));
  PUT(get_sub_group_eq_mask().x), PUT(get_sub_group_ge_mask().x), PUT(get_sub_group_gt_mask().x);
  PUT(get_sub_group_le_mask().x), PUT(get_sub_group_lt_mask().x);
  int up = sub_group_shuffle_up(v, 1), down = sub_group_shuffle_down(v, 1);
  PUT(lane > 0 ? up : 0), PUT(lane < 3 ? down : 0);
  PUT(sub_group_rotate(v, -1)), PUT(sub_group_clustered_rotate(f, 1, 2));
  PUT(sub_group_clustered_reduce_min(u, 2)), PUT(!sub_group_clustered_reduce_logical_or(v > 0, 2));
  PUT(sub_group_non_uniform_broadcast(v, 1)), PUT(sub_group_non_uniform_broadcast(v, in[0] & 3));
  if (lane != 0) {
    PUT(!sub_group_elect()), PUT(sub_group_broadcast_first(v));
    PUT(!sub_group_non_uniform_all(v > 0)), PUT(!sub_group_non_uniform_any(v > 0));
    PUT(!sub_group_non_uniform_all_equal(v >> 31));
    EACH(sub_group_non_uniform_reduce_min), EACH(sub_group_non_uniform_scan_inclusive_max);
    PUT(sub_group_non_uniform_scan_exclusive_mul(u)), PUT(sub_group_non_uniform_reduce_add((char)v));
    PUT(sub_group_non_uniform_reduce_and(v)), PUT(sub_group_non_uniform_reduce_or(v));
    PUT(sub_group_non_uniform_scan_inclusive_xor(v)), PUT(!sub_group_non_uniform_reduce_logical_xor(v > 0));
    PUT(!sub_group_non_uniform_reduce_logical_and(v > 0));
  }
}
#endif

int space_of(int *pointer) { return !!to_global(pointer) + 2 * !!to_local(pointer) + 4 * !!to_private(pointer); }

kernel void address_spaces(global int *out, global const int *in) {
  ROW;
  local int shared;
  int own, *generic_row = row;
  PUT(to_global(generic_row) == (global int *)generic_row), PUT(space_of(0));
  *to_local((int *)&shared) = 5, *to_private((int *)&own) = 6;
  PUT(shared), PUT(own);
}
