// RUN: rm -rf %t && mkdir -p %t/include && cd %t && ln -s %compiler clspv
// RUN: echo '#define FROM_HEADER 1' > include/header.h

/// The options are those that clvk passes. None of them gives a warning.
// RUN: ./clspv %s -DWHOLE -D SCALE=1234 -Iinclude -cl-std=CL3.0 -inline-entry-points -cl-single-precision-constant \
// RUN:   -cl-kernel-arg-info -rounding-mode-rte=16,32 -fp64=0 -rewrite-packed-structs -std430-ubo-layout \
// RUN:   -decorate-nonuniform -arch=spir -cl-arm-integer-dot-product -spv-version=1.6 -max-pushconstant-size=256 \
// RUN:   -max-ubo-size=65536 -global-offset -long-vector -module-constants-in-storage-buffer -denorm-preserve=32 \
// RUN:   -enable-feature-macros=__opencl_c_generic_address_space,__opencl_c_int64 -enable-printf \
// RUN:   -printf-buffer-size=1024 -cl-arm-non-uniform-work-group-size -Werror --fatal-warnings --validate --reflection=k.json
// RUN: spirv-dis a.spv | FileCheck %s --implicit-check-not=StorageBuffer8BitAccess
// CHECK:     Version: 1.6
// CHECK:     OpMemoryModel Logical GLSL450
// CHECK-DAG: RoundingModeRTE 32
// CHECK-DAG: DenormPreserve 32
// CHECK-DAG: OpConstant %float 1234

// RUN: FileCheck %s --check-prefix=JSON < k.json
// JSON:      "pointer_bits": 32,
// JSON:      "storageBuffer8BitAccess"
// JSON:      "name": "in",
// JSON-NEXT: "type_name": "float*",
// JSON-NEXT: "address_qualifier": 4507,
// JSON-NEXT: "access_qualifier": 4515,
// JSON-NEXT: "type_qualifier": 3
// JSON:      "kind": "pod_push_constant",
// JSON-NEXT: "offset": 24,
// JSON:      "kind": "global_size",
// JSON-NEXT: "offset": 0,
// JSON-NEXT: "size": 12
// JSON:      "kind": "region_offset",
// JSON-NEXT: "offset": 12,

/// Compiling, making a library and linking are separate runs.
// RUN: ./clspv %s -DKERNEL -arch=spir64 --output-format=bc -o kernel.bc
// RUN: ./clspv %s -DHELPER -DSCALE=1234 -arch=spir64 --output-format=bc -o helper.bc
// RUN: ./clspv kernel.bc helper.bc -x ir --output-format=bc -o library
// RUN: llvm-dis library -o - | FileCheck %s --check-prefix=LIBRARY
// RUN: ./clspv library -x ir -physical-storage-buffers -spv-version=1.5 -cl-std=CL2.0 -cl-uniform-work-group-size \
// RUN:   --validate -filetype=asm -o - | FileCheck %s --check-prefix=LINKED --implicit-check-not=RegionOffset
// LIBRARY-DAG: define {{.*}} @scale(
// LIBRARY-DAG: define {{.*}} @helper(
// LINKED:      OpMemoryModel PhysicalStorageBuffer64 GLSL450

// RUN: not ./clspv %s -DKERNEL -o bad.spv 2>&1 | FileCheck %s --check-prefix=UNDEFINED
// UNDEFINED: error: {{.*}}'helper'
// RUN: not ./clspv %s -DHELPER -o bad.spv 2>&1 | FileCheck %s --check-prefix=CLANG
// CLANG: clspv.cl:{{[0-9]+:[0-9]+}}: error: use of undeclared identifier 'SCALE'
// RUN: not env PATH=%t/include %t/clspv %s -o bad.spv 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING:      error: this needs clang, but there is no clang-22 or clang
// MISSING-NEXT: help: install clang-22, or set SPIRV_LLC_CLANG
// RUN: not ./clspv %s -max-pushconstant-size=64 -o bad.spv 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: expected at least 128
// RUN: not ls bad.spv

// RUN: spirv-llc clspv -DKERNEL -DHELPER -DSCALE=2 -pod-ubo < %s 2>&1 | FileCheck %s --check-prefix=VAIN
// VAIN: warning: -pod-ubo has no effect

#ifdef WHOLE
#include "header.h"
#define KERNEL
#define HELPER
#if !FROM_HEADER || VULKAN != 100 || __OPENCL_VERSION__ != 300 || !defined(__opencl_c_generic_address_space)
#error a macro is missing
#endif
#if defined(cl_khr_fp64) || defined(__opencl_c_pipes)
#error the device lacks this
#endif
#endif

float helper(float x);

#ifdef HELPER
float helper(float x) { return x * SCALE; }
#endif

#ifdef KERNEL
kernel void scale(global const float *restrict in, global char *out, uint n) {
  out[get_global_id(0)] = helper(in[get_global_size(0) - n]);
}
#endif
