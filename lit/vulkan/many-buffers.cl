// A kernel can have the 256 pointers that fit in OpenCL's least size of arguments.
// RUN: clang --target=spirv32 -O2 -c -emit-llvm -DLAST=last %s -o - | spirv-llc --target-env=vulkan1.1 --validate | FileCheck %s
// RUN: clang --target=spirv32 -O2 -c -emit-llvm '-DLAST=last, global int *more' %s -o - \
// RUN:   | not spirv-llc --target-env=vulkan1.1 2>&1 | FileCheck %s --check-prefix=MORE

// CHECK-DAG: Binding 0{{$}}
// CHECK-DAG: Binding 128{{$}}
// CHECK-DAG: Binding 255{{$}}
// MORE: error: the number of a kernel's buffers, 257, exceeds the limit of 256

#define THREE(p) global int *p##0, global int *p##1, global int *p##2
#define FOUR(p) THREE(p), global int *p##3
#define SIXTEEN(p) FOUR(p##0), FOUR(p##1), FOUR(p##2), FOUR(p##3)
#define SIXTY_FOUR(p) SIXTEEN(p##0), SIXTEEN(p##1), SIXTEEN(p##2), SIXTEEN(p##3)

kernel void many(SIXTY_FOUR(a), SIXTY_FOUR(b), SIXTY_FOUR(c), SIXTEEN(d), SIXTEEN(e), SIXTEEN(f), FOUR(g), FOUR(h),
                 FOUR(i), THREE(j), global int *LAST) {
  *(*a000 ? c000 : last) = 1;
}
