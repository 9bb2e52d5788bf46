// A function is not inlined where its copies would take much stack or much code.
// RUN: clang --target=spirv64 -O1 -c -emit-llvm %s -o - | spirv-llc --target-env=vulkan1.3 --validate \
// RUN:   | FileCheck %s --implicit-check-not='"small"'

// CHECK-DAG: "has_array"
// CHECK-DAG: "has_cases"

#define HELPER __attribute__((noinline)) static

HELPER void small(int *p, int k) { p[k] += k; }

HELPER void has_array(int *p, int k) {
  int own[48] = {0};
  own[k] = p[k];
  *p = own[*p];
}

#define FOUR(n) case n##1: case n##3: case n##5: case n##7:
#define SIXTEEN(n) FOUR(n##1) FOUR(n##3) FOUR(n##5) FOUR(n##7)
#define MANY(n) SIXTEEN(n##1) SIXTEEN(n##3) SIXTEEN(n##5) SIXTEEN(n##7)
#define MORE(n) MANY(n##1) MANY(n##3) MANY(n##5) MANY(n##7)
#define MOST(n) MORE(n##1) MORE(n##3) MORE(n##5) MORE(n##7)
HELPER void has_cases(int *p, int k) {
  switch (k) { MOST(1) MOST(3) MOST(5) MOST(7) *p = 1; }
}

kernel void test(global int *out, int k) {
  int words[4] = {k};
  small(words, k), has_array(words, k), has_array(words, *out), has_cases(words, *out);
  *out = words[k];
}
