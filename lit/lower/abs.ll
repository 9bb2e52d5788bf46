; The least integer is its own absolute value, unless the call says that it is poison.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: %[[#LEAST:]] = OpConstant %[[#]] 2147483648
; CHECK: %[[#X:]] = OpFunctionParameter
; CHECK: s_abs %[[#X]]
; CHECK-NEXT: %[[#MAGNITUDE:]] = OpExtInst {{.*}} s_abs %[[#X]]
; CHECK-NEXT: %[[#IS_LEAST:]] = OpIEqual %[[#]] %[[#X]] %[[#LEAST]]
; CHECK-NEXT: OpSelect %[[#]] %[[#IS_LEAST]] %[[#X]] %[[#MAGNITUDE]]
define spir_func void @f(i32 %x) {
  %1 = call i32 @llvm.abs(i32 %x, i1 true)
  %2 = call i32 @llvm.abs(i32 %x, i1 false)
  ret void
}
