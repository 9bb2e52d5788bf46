// HIP without its headers, which would define the same few things.

#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))

DEVICE unsigned long __spirv_BuiltInGlobalInvocationId(int);
DEVICE void __spirv_ControlBarrier(int, int, int);
extern "C" DEVICE float erff(float);
extern "C" DEVICE int printf(const char *, ...);

DEVICE static unsigned id() { return __spirv_BuiltInGlobalInvocationId(0); }

KERNEL accumulate(float *totals, const float *values) {
    __hip_atomic_fetch_add(totals, values[id()], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    __hip_atomic_fetch_max(totals + 1, values[id()], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

KERNEL reverse(int *values) {
    __attribute__((shared)) int tile[8];
    tile[id()] = values[id()];
    __spirv_ControlBarrier(2, 2, 0x110);
    values[id()] = tile[7 - id()];
}

KERNEL error_function(float *values) { values[id()] = erff(values[id()]); }

KERNEL greet(int number) { printf("%s %d\n", "hello", number); }

struct Shape {
    int size;
    DEVICE virtual int area() const { return 0; }
    DEVICE int perimeter() const { return 4 * size; }
};

struct Square : Shape {
    DEVICE int area() const override { return size * size; }
};

struct Triangle : Shape {
    DEVICE int area() const override { return size * size / 2; }
};

KERNEL measure(int *sizes) {
    Square square;
    Triangle triangle;
    Shape *shape = id() % 2 ? static_cast<Shape *>(&triangle) : &square;
    shape->size = sizes[id()];
    int (Shape::*method)() const = id() < 4 ? &Shape::area : &Shape::perimeter;
    sizes[id()] = 1000 * shape->area() + (shape->*method)();
}
