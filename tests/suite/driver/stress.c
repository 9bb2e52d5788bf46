/* Calls the C library from several threads, with good and bad input, and checks that the heap stays flat. */
#include <assert.h>
#include <malloc.h>
#include <pthread.h>
#include <spirv_llc.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 4, CALLS_PER_ROUND = 5, NESTING = 100000 };

static const char KERNEL[] = "define spir_kernel void @k(ptr addrspace(1) %p) {\n"
                             "  store i32 1, ptr addrspace(1) %p\n"
                             "  ret void\n"
                             "}";
static const char *const OPTIONS[] = {"-mtriple=spirv64", "-O0", "--no-such-option"};
static spirv_llc_result *expected;

static void expect_error(spirv_llc_result *result, const char *words) {
    assert(!spirv_llc_result_output(result) && spirv_llc_result_size(result) == 0);
    assert(strstr(spirv_llc_result_log(result), words));
    spirv_llc_result_free(result);
}

static spirv_llc_result *compile(const char *ir) { return spirv_llc_compile(ir, strlen(ir), OPTIONS, 2); }

static void *work(void *rounds) {
    for (int round = 0; round < *(int *)rounds; round++) {
        spirv_llc_result *result = compile(KERNEL);
        size_t size = spirv_llc_result_size(result);
        assert(size == spirv_llc_result_size(expected));
        assert(memcmp(spirv_llc_result_output(result), spirv_llc_result_output(expected), size) == 0);
        spirv_llc_result_free(result);

        expect_error(compile("define"), "<input>:1:7: error: expected type");
        expect_error(compile("define void @f() { %a = add i8 %a, 1 ret void }\n"
                             "!llvm.module.flags = !{!0} !0 = !{i32 2, !\"Debug Info Version\", i32 3}"),
                     "invalid LLVM IR");
        expect_error(compile("define void @f(ptr %p) { indirectbr ptr %p, [] }"), "in function 'f'");
        expect_error(compile("BC\xc0\xde...."), "the bitcode is damaged");
    }
    return NULL;
}

static size_t heap_after(int calls) {
    int rounds = calls / THREADS / CALLS_PER_ROUND;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert(pthread_create(&threads[i], NULL, work, &rounds) == 0);
    for (int i = 0; i < THREADS; i++)
        assert(pthread_join(threads[i], NULL) == 0);
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

int main(void) {
    expected = compile(KERNEL);
    assert(*(const uint32_t *)spirv_llc_result_output(expected) == 0x07230203);
    assert(*spirv_llc_result_log(expected) == '\0');

    spirv_llc_result *text = spirv_llc_compile_to_text(KERNEL, strlen(KERNEL), OPTIONS, 2);
    assert(strlen(spirv_llc_result_output(text)) == spirv_llc_result_size(text));
    assert(strstr(spirv_llc_result_output(text), "OpStore"));
    spirv_llc_result_free(text);

    static char deep[NESTING + 1];
    expect_error(compile(memset(deep, '{', NESTING)), "exceeds the limit");
    expect_error(spirv_llc_compile(KERNEL, strlen(KERNEL), OPTIONS, 3), "unknown option");
    expect_error(spirv_llc_compile(NULL, 0, NULL, 0), "no target triple");
    expect_error(spirv_llc_compile(NULL, 1, NULL, 0), "NULL");
    spirv_llc_result_free(NULL);

    /* The smallest leak in one call of a round would be four times this slack. */
    size_t warm = heap_after(200), slack = 16000;
    assert(heap_after(10000) < warm + slack);
    spirv_llc_result_free(expected);
    puts(spirv_llc_version());
    return 0;
}
