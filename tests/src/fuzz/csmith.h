// What Csmith's programs need, for OpenCL C and for freestanding C.
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647
#define INT64_MAX 9223372036854775807L
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#define INT_MAX INT32_MAX

#ifdef __OPENCL_C_VERSION__
#define ADDRESS(variable) ((generic __typeof_unqual__(variable) *)&variable)
#else
#define ADDRESS(variable) &variable
#endif

#define STATIC static
#define FUNC_NAME(name) safe_##name
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#define UNSAFE_FLOAT
#include <safe_math.h>

static uint64_t crc32_context;

#define main csmith_main
#define printf(...) 0
#define platform_main_begin()
#define platform_main_end(...)
#define crc32_gentab()
#define transparent_crc(value, ...) (crc32_context = (crc32_context ^ (uint64_t)(value)) * 1099511628211UL + 1)

int main(void);

// Gives the checksum of all the program's variables.
uint64_t checksum(void) {
  main();
  return crc32_context;
}
