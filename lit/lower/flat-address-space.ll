; Address space 0 becomes Generic once the address of a global escapes into it.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#I8:]] = OpTypeInt 8 0
; CHECK-DAG: %[[#GENERIC:]] = OpTypePointer Generic %[[#I8]]
; CHECK: OpVariable %[[#]] CrossWorkgroup
; CHECK: OpFunction %[[#GENERIC]]
; CHECK: OpVariable %[[#]] Function
; CHECK-COUNT-2: OpPtrCastToGeneric
@g = global i32 1

define spir_func ptr @f(i1 %c) {
  %own = alloca i32
  %r = select i1 %c, ptr %own, ptr @g
  ret ptr %r
}
