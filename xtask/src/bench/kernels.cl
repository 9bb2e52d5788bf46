// The kernels whose run time is measured. Each stresses one thing that a back end can do well or badly.

// Without the last parameter, clspv pads its push constants beyond what its reflection says.
#define KERNEL(name) kernel void name(global float *out, global const uint *in, uint n, uint unused)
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

// A group computes an 8 by 8 tile of the product of two matrices with 64 terms in each sum.
KERNEL(matrix_product) {
  local float left[8][8], right[8][8];
  uint x = get_local_id(0) % 8, y = get_local_id(0) / 8;
  uint column = get_group_id(0) % 32 * 8 + x, row = get_group_id(0) / 32 * 8 + y;
  float sum = 0;
  for (uint tile = 0; tile < 64; tile += 8) {
    left[y][x] = unit(in[row * 64 + tile + x]);
    right[y][x] = unit(in[(tile + y) * 256 + column]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < 8; k++)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * 256 + column] = sum;
}

// The two halves of the local array swap their roles in each step.
KERNEL(scan) {
  local uint halves[128];
  local uint *from = halves, *to = halves + 64;
  uint lane = get_local_id(0);
  from[lane] = in[ID] >> 8;
  for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[lane] = from[lane] + (lane >= reach ? from[lane - reach] : 0);
    local uint *written = to;
    to = from;
    from = written;
  }
  out[ID] = from[lane] & 0xfff;
}

KERNEL(histogram) {
  local uint bins[64];
  global const uchar *bytes = (global const uchar *)in;
  bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = 0; k < 16; k++)
    atomic_inc(&bins[bytes[(ID + k * 4099) & (4 * n - 1)] >> 2]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = bins[get_local_id(0)];
}

// A median by insertion: the indices depend on the data, so the array cannot be split into registers.
KERNEL(private_array) {
  uint sorted[9];
  for (uint k = 0; k < 9; k++) {
    uint next = in[(ID + k) & (n - 1)], place = k;
    for (; place > 0 && sorted[place - 1] > next; place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = next;
  }
  out[ID] = sorted[4] >> 20;
}

typedef struct {
  uint2 position;
  uint next;
  ushort weight;
  uchar kind, shift;
} Record;

KERNEL(structures) {
  global const Record *records = (global const Record *)in;
  uint at = ID, sum = 0;
  for (uint k = 0; k < 16; k++) {
    Record record = records[at & (n / 4 - 1)];
    sum += (record.kind & 1 ? record.position.x : record.position.y) >> (record.shift & 7);
    sum += record.weight;
    at = (record.next >> 12) + k;
  }
  out[ID] = sum & 0xfff;
}

KERNEL(vector_loads) {
  global const uint4 *quads = (global const uint4 *)in;
  uint4 sum = 0;
  for (uint k = 0; k < 16; k++)
    sum += quads[(ID + k * 64) & (n / 4 - 1)] ^ sum.yzwx;
  out[ID] = (sum.x + sum.y + sum.z + sum.w) & 0xfff;
}

KERNEL(math_functions) {
  float x = unit(in[ID]) + 0.5f;
  out[ID] = exp(x) + log(x + 1) + sin(x) + pow(x, 2.5f);
}
