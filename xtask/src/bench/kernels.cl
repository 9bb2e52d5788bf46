// The kernels whose run time is measured. Each stresses one thing that a back end can do well or badly.

#define KERNEL(name) kernel void name(global float *out, global const uint *in, uint n)
#define ID get_global_id(0)

float unit(uint bits) { return (bits >> 8) * 0x1p-24f; }

KERNEL(stencil) {
  float sum = 0;
  for (uint k = 0; k < 64; k++)
    sum += unit(in[(ID + k * 3) & (n - 1)]) * (k + 1);
  out[ID] = sum;
}

KERNEL(reduction) {
  local uint partial[64];
  size_t lane = get_local_id(0);
  uint sum = 0;
  for (uint round = 0; round < 8; round++) {
    partial[lane] = in[ID] >> (12 + round);
    for (size_t stride = 32; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lane < stride)
        partial[lane] += partial[lane + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += partial[0];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[ID] = sum & 0xfff;
}

KERNEL(gravity) {
  float4 here = (float4)(unit(in[ID]), unit(in[ID] << 8), unit(in[ID] << 16), 0), force = 0;
  for (uint k = 0; k < 32; k++) {
    float4 apart = here + unit(in[k]);
    float square = dot(apart, apart) + 1;
    force += apart / (square * sqrt(square));
  }
  out[ID] = force.x + force.y + force.z;
}

KERNEL(hash) {
  uint a = in[ID], b = n;
  for (uint k = 0; k < 64; k++) {
    a = rotate(a + b, 7u) ^ (b * 0x9e3779b9u);
    b += (a & 0xffff) * (k + 3);
  }
  out[ID] = (a ^ b) & 0xfff;
}

KERNEL(division) {
  ulong sum = 0;
  for (uint k = 0; k < 16; k++)
    sum += (ulong)in[ID] * 3 / (in[k] >> 20 | 1) + (in[ID] >> 9) % (k + n);
  out[ID] = sum & 0xfff;
}

constant uchar substitution[16] = {12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2};

KERNEL(narrow_integers) {
  ushort state = in[ID];
  for (ushort k = 0; k < 32; k++)
    state = (ushort)(state * 77 + k) >> 1 ^ substitution[state & 15] << 9;
  out[ID] = state & 0xfff;
}

__attribute__((noinline)) uint weigh(const uint *generic_pointer, uint k) { return generic_pointer[k & 7] * k; }

KERNEL(calls_and_pointers) {
  uint window[8], sum = 0;
  for (uint k = 0; k < 8; k++)
    window[k] = in[(ID + k) & (n - 1)];
  for (uint k = 0; k < 32; k++)
    sum += weigh(window, k + sum) + weigh(in, k);
  out[ID] = sum & 0xfff;
}
