; PoCL gives a wrong address from a Constant variable that leads to a writable one.
; RUN: spirv-llc -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=" Constant{{$}}"
; RUN: spirv-llc -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpName %[[#TEXT:]] "text"
; CHECK-DAG: OpName %[[#NAMES:]] "names"
; CHECK-DAG: OpDecorate %[[#TEXT]] Constant
; CHECK-DAG: OpDecorate %[[#NAMES]] Constant

@counter = addrspace(1) global i32 0
@direct = addrspace(1) constant { i8, ptr addrspace(1) } { i8 1, ptr addrspace(1) @counter }
@indirect = addrspace(1) constant ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @direct, i64 8)

@text = addrspace(1) constant [2 x i8] c"a\00"
@names = addrspace(1) constant [1 x ptr addrspace(1)] [ptr addrspace(1) @text]
