// Plain C as a host programmer writes it: tables of pointers, bit-fields, wide integers, overflow checks.
typedef unsigned long u64;

static const char *const words[] = {"zero", "one", "two", "three"};

struct node {
  const struct node *next;
  const char *const *word;
  int weight;
};
static const struct node last = {0, words, 11}, middle = {&last, &words[1], -7};
static const struct node heads[3] = {{&middle, &words[3], 5}, {&last, &words[2], 2}, {0, words, 3}};

struct __attribute__((packed)) header {
  unsigned kind : 3;
  signed delta : 17;
  u64 length : 41;
  short tail[3];
};

static u64 calls;

static u64 hash(const char *text) {
  u64 sum = ++calls;
  while (*text)
    sum = sum * 31 + *text++;
  return sum;
}

__attribute__((noinline)) static struct header advance(struct header header, u64 step) {
  header.kind += step;
  header.delta -= step >> 50;
  header.length *= step | 1;
  header.tail[step % 3] = header.delta;
  return header;
}

static void sort(u64 *first, u64 *last) {
  for (u64 *next = first + 1; next < last; next++) {
    u64 value = *next, *place = next;
    while (place != first && place[-1] > value)
      place--;
    __builtin_memmove(place + 1, place, (next - place) * sizeof value);
    *place = value;
  }
}

void compute(u64 *out, const u64 *in) {
  const struct node *node = heads;
  struct header header = {1, -2, 3, {4, 5, 6}};
  for (int i = 0; i < 16; i++, node = node->next ? node->next : &heads[in[i - 1] % 3]) {
    header = advance(header, in[i]);
    out[0] += hash(*node->word) * node->weight + header.kind + header.delta + header.length + header.tail[1];
  }

  unsigned _BitInt(128) product = (unsigned _BitInt(128))in[1] * in[2];
  out[1] = product % (in[3] | 1);
  out[2] = (_BitInt(128))product / -(_BitInt(128))(in[4] >> 9 | 1) >> 13;
  long wrapped;
  out[3] = __builtin_mul_overflow((long)in[5] >> 30, in[6] >> 31, &wrapped) + 2 * wrapped;

  // An optimiser turns this into a closed form in 65 bits.
  for (u64 i = 0; i < in[7] % 1000; i++)
    out[4] += i * i;

  u64 sorted[8];
  __builtin_memcpy(sorted, in + 8, sizeof sorted);
  sort(sorted, sorted + 8);
  __builtin_memcpy(out + 8, sorted, sizeof sorted);
}
