; Saturating arithmetic is one extended instruction at a native width, and stays at -O0 although unused.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK: OpLabel
; CHECK-NEXT: s_add_sat
; CHECK-NEXT: u_add_sat
; CHECK-NEXT: s_sub_sat
; CHECK-NEXT: u_sub_sat
; CHECK-NOT: _sat
; CHECK: OpSelect
define spir_func i24 @f(i8 %a, <3 x i64> %v, i24 %odd) {
  %1 = call i8 @llvm.sadd.sat(i8 %a, i8 %a)
  %2 = call i8 @llvm.uadd.sat(i8 %a, i8 %a)
  %3 = call <3 x i64> @llvm.ssub.sat(<3 x i64> %v, <3 x i64> %v)
  %4 = call <3 x i64> @llvm.usub.sat(<3 x i64> %v, <3 x i64> %v)
  %5 = call i24 @llvm.sadd.sat(i24 %odd, i24 5)
  ret i24 %5
}
