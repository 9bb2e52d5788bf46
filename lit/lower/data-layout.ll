; The module's own data layout holds: here a driver would put the i128 at offset 8, so the structure is padded.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK: OpDecorate %[[#PAIR:]] CPacked
; CHECK-DAG: %[[#I8:]] = OpTypeInt 8 0
; CHECK-DAG: %[[#GAP:]] = OpConstant %[[#]] 15
; CHECK-DAG: %[[#PADDING:]] = OpTypeArray %[[#I8]] %[[#GAP]]
; CHECK: %[[#PAIR]] = OpTypeStruct %[[#I8]] %[[#PADDING]] %[[#]]{{$}}
target datalayout = "e-i64:64-i128:128"

define spir_func ptr @f(ptr %p) {
  %r = getelementptr { i8, i128 }, ptr %p, i32 0, i32 1
  ret ptr %r
}
