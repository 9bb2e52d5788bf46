; String literals outside constant memory are copied there, unless the extension makes that needless.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space %s -o - \
; RUN:   | FileCheck %s --check-prefix=RELAXED --implicit-check-not=UniformConstant

@format = private addrspace(1) constant [6 x i8] c"%s %d\00"
@yes = private addrspace(1) constant [4 x i8] c"yes\00"
@no = private addrspace(1) constant [3 x i8] c"no\00"

; CHECK-COUNT-3: OpVariable %[[#]] UniformConstant
; CHECK: printf
; RELAXED: OpExtension "SPV_EXT_relaxed_printf_string_address_space"
; RELAXED: printf
define spir_kernel void @print(i32 %i) {
  %is_set = icmp ne i32 %i, 0
  %word = select i1 %is_set, ptr addrspace(1) @yes, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @no, i64 1)
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @format to ptr addrspace(4)), ptr addrspace(1) %word, i32 %i)
  ret void
}

declare i32 @printf(ptr addrspace(4), ...)
