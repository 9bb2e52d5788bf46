; An odd integer keeps its spare bits clear, loses its wrap flags, and touches only its own bytes.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-NOT: NoSignedWrap
; CHECK-DAG: %[[#I8:]] = OpTypeInt 8 0
; CHECK-DAG: %[[#I16:]] = OpTypeInt 16 0
; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#MASK:]] = OpConstant %[[#I32]] 16777215

; CHECK: %[[#PRODUCT:]] = OpIMul %[[#I32]]
; CHECK-NEXT: OpBitwiseAnd %[[#I32]] %[[#PRODUCT]] %[[#MASK]]
define spir_func i24 @multiply(i24 %a, i24 %b) {
  %r = mul nsw i24 %a, %b
  ret i24 %r
}

; CHECK: OpShiftLeftLogical
; CHECK-NEXT: OpShiftRightArithmetic
; CHECK-NEXT: OpConvertSToF
define spir_func float @signed(i24 %a) {
  %r = sitofp i24 %a to float
  ret float %r
}

; CHECK: OpLoad %[[#I16]] %[[#]] Aligned 4
; CHECK: OpLoad %[[#I8]] %[[#]] Aligned 2
; CHECK-NOT: OpLoad
define spir_func i24 @load(ptr addrspace(1) %p) {
  %r = load i24, ptr addrspace(1) %p, align 4
  ret i24 %r
}
