; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_bit_instructions,+SPV_INTEL_ternary_bitwise_function %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_bit_instructions,+SPV_INTEL_ternary_bitwise_function %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:          OpBitFieldInsert
; ON:          OpBitFieldUExtract
; ON:          OpBitReverse
; ON:          OpBitwiseFunctionINTEL
; OFF-COUNT-8: bitselect

define spir_func i32 @f(i32 %x, i32 %y) {
  %inserted = call i32 @__spirv_BitFieldInsert(i32 %x, i32 %y, i32 4, i32 8)
  %field = call i32 @__spirv_BitFieldUExtract(i32 %inserted, i32 2, i32 12)
  %reversed = call i32 @__spirv_BitReverse(i32 %field)
  %majority = call i32 @__spirv_BitwiseFunctionINTEL(i32 %x, i32 %y, i32 %reversed, i32 232)
  ret i32 %majority
}

declare i32 @__spirv_BitFieldInsert(i32, i32, i32, i32)
declare i32 @__spirv_BitFieldUExtract(i32, i32, i32)
declare i32 @__spirv_BitReverse(i32)
declare i32 @__spirv_BitwiseFunctionINTEL(i32, i32, i32, i32)
