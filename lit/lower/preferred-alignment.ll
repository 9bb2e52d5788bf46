; Optimisers assume the preferred alignment of a variable that states none, and raise its accesses to that.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=Alignment
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpName %[[#LARGE:]] "large"
; CHECK-DAG: OpName %[[#STRUCTURE:]] "structure"
; CHECK-DAG: OpName %[[#STATED:]] "stated"
; CHECK-DAG: OpDecorate %[[#LARGE]] Alignment 16
; CHECK-DAG: OpDecorate %[[#STRUCTURE]] Alignment 8
; CHECK-DAG: OpDecorate %[[#STATED]] Alignment 1
@large = addrspace(1) global [17 x i8] zeroinitializer
@small = addrspace(1) global [16 x i8] zeroinitializer
@structure = addrspace(1) global [2 x { i8 }] zeroinitializer
@stated = addrspace(1) global [17 x i8] zeroinitializer, align 1
