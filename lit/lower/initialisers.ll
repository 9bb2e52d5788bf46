; Initialisers hold members in memory form, and addresses as specialisation constants.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpName %[[#WORDS:]] "words"
; CHECK-DAG: %[[#I8:]] = OpTypeInt 8 0
; CHECK-DAG: OpConstant %[[#I8]] 13
; CHECK-DAG: %[[#BYTES:]] = OpSpecConstantOp %[[#]] Bitcast %[[#WORDS]]
; CHECK-DAG: %[[#WRAPPED:]] = OpSpecConstantOp %[[#]] Bitcast %[[#BYTES]]
; CHECK-DAG: %[[#THIRD:]] = OpSpecConstantOp %[[#]] PtrAccessChain %[[#WRAPPED]]
; CHECK-DAG: OpSpecConstantComposite %[[#]] %[[#THIRD]]
@record = addrspace(1) constant { ptr addrspace(1), <4 x i1>, [0 x i32] } {
  ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @other_name, i32 2),
  <4 x i1> <i1 1, i1 0, i1 1, i1 1>,
  [0 x i32] zeroinitializer }
@words = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@other_name = alias [4 x i32], ptr addrspace(1) @words
