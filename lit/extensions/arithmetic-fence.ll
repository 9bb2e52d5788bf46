; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_EXT_arithmetic_fence %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_EXT_arithmetic_fence %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:  OpArithmeticFenceEXT
; OFF: OpStore {{.*}} Volatile
; OFF: OpLoad {{.*}} Volatile

define spir_func float @f(float %x) {
  %fenced = call float @llvm.arithmetic.fence(float %x)
  ret float %fenced
}
