; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_ALTERA_arbitrary_precision_fixed_point,+SPV_ALTERA_arbitrary_precision_integers %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_ALTERA_arbitrary_precision_fixed_point,+SPV_ALTERA_arbitrary_precision_integers %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON-DAG: %[[#I13:]] = OpTypeInt 13 0
; ON-DAG: %[[#I5:]] = OpTypeInt 5 0
; ON:     %[[#X:]] = OpUConvert %[[#I13]]
; ON:     %[[#ROOT:]] = OpFixedSqrt{{[A-Z]+}} %[[#I5]] %[[#X]] 1 2 3 0 0
; ON:     OpUConvert %[[#]] %[[#ROOT]]
; OFF:    error: this use of i13 requires the extension SPV_ALTERA_arbitrary_precision_integers

define spir_func i5 @f(i13 %x) {
  %root = call i5 @__spirv_FixedSqrtINTEL(i13 %x, i1 true, i32 2, i32 3, i32 0, i32 0)
  ret i5 %root
}

declare i5 @__spirv_FixedSqrtINTEL(i13, i1, i32, i32, i32, i32)
