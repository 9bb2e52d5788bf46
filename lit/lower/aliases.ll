; Each exported name of a function is a function that calls it.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpDecorate %[[#BODY:]] LinkageAttributes "body" Export
; CHECK-DAG: OpDecorate %[[#OTHER:]] LinkageAttributes "other" Export
; CHECK-NOT: "hidden"
; CHECK:      %[[#OTHER]] = OpFunction
; CHECK-NEXT: %[[#X:]] = OpFunctionParameter
; CHECK-NEXT: OpLabel
; CHECK-NEXT: %[[#RESULT:]] = OpFunctionCall %[[#]] %[[#BODY]] %[[#X]]
; CHECK-NEXT: OpReturnValue %[[#RESULT]]
@other = alias i32 (i32), ptr @hidden
@hidden = internal alias i32 (i32), ptr @body

define spir_func i32 @body(i32 %x) {
  ret i32 %x
}
