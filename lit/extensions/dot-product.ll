; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_integer_dot_product %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_integer_dot_product %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:  OpSDot {{.*}} PackedVectorFormat4x8Bit
; ON:  OpUDotAccSat
; OFF: OpSConvert
; OFF: OpIMul
; OFF: u_add_sat

define spir_func i64 @f(i32 %packed, <2 x i16> %pair, i64 %sum) {
  call i32 @__spirv_SDotKHR_Rint(i32 %packed, i32 %packed, i32 0)
  %total = call i64 @__spirv_UDotAccSatKHR_Rulong(<2 x i16> %pair, <2 x i16> %pair, i64 %sum)
  ret i64 %total
}

declare i32 @__spirv_SDotKHR_Rint(i32, i32, i32)
declare i64 @__spirv_UDotAccSatKHR_Rulong(<2 x i16>, <2 x i16>, i64)
