; What a freeze depends on has a defined result.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-NOT: NoSignedWrap
; CHECK-NOT: OpUndef
; CHECK: %[[#LIMIT:]] = OpConstant %[[#]] 31
; CHECK: %[[#AMOUNT:]] = OpBitwiseAnd %[[#]] %[[#]] %[[#LIMIT]]
; CHECK-NEXT: OpShiftLeftLogical %[[#]] %[[#]] %[[#AMOUNT]]
; CHECK: OpConvertFToS
; CHECK-NEXT: OpStore {{.*}} Volatile
; CHECK-NEXT: OpLoad {{.*}} Volatile
define spir_func i32 @f(i32 %a, float %x) {
  %shifted = shl nsw i32 %a, %a
  %whole = fptosi float %x to i32
  %1 = add nsw i32 %shifted, %whole
  %2 = xor i32 %1, undef
  %r = freeze i32 %2
  ret i32 %r
}
