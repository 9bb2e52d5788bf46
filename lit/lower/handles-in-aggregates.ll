; A sampler has no zero, so neither has a structure that holds one. Its other members do.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#SAMPLER:]] = OpUndef
; CHECK-DAG: %[[#ZERO:]] = OpConstant{{(Null)?}} %[[#]]
; CHECK-DAG: OpConstantComposite %[[#]] %[[#SAMPLER]] %[[#ZERO]]
%pair = type { target("spirv.Sampler"), i32 }

define spir_func %pair @zero() {
  ret %pair zeroinitializer
}

define spir_func i32 @frozen(%pair %pair) {
  %number = extractvalue %pair %pair, 1
  %frozen = freeze i32 %number
  ret i32 %frozen
}
