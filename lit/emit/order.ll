; Types, constants, variables, declarations, definitions; and each thing after what it refers to.
; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s
; RUN: spirv-llc -mtriple=spirv32 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv32 --spv-dump-deps %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=GRAPH

; CHECK-DAG:  OpName %[[#TABLE:]] "table"
; CHECK-DAG:  OpName %[[#LATE:]] "late"
; CHECK-DAG:  OpDecorate %[[#LATE]] LinkageAttributes "late" Import
; CHECK:      %[[#FLOAT:]] = OpTypeFloat 32
; CHECK:      %[[#INT:]] = OpTypeInt 32 0
; CHECK:      %[[#TWO:]] = OpConstant %[[#INT]] 2
; CHECK-NEXT: %[[#ARRAY:]] = OpTypeArray %[[#INT]] %[[#TWO]]
; CHECK:      %[[#SEVEN:]] = OpConstant %[[#INT]] 7
; CHECK:      %[[#FIRST:]] = OpConstantComposite %[[#ARRAY]] %[[#SEVEN]] %[[#TWO]]
; CHECK-NEXT: %[[#TABLE]] = OpVariable %[[#]] CrossWorkgroup %[[#FIRST]]
; CHECK-NEXT: %[[#LATE]] = OpFunction %[[#INT]]
; CHECK:      OpFunctionCall %[[#INT]] %[[#LATE]]

; GRAPH:     digraph dependencies {
; GRAPH-DAG: n[[#CALLER:]] [label="OpFunction f"];
; GRAPH-DAG: n[[#CALLEE:]] [label="OpFunction late"];
; GRAPH:     n[[#CALLER]] -> n[[#CALLEE]];

@table = addrspace(1) global [2 x i32] [i32 7, i32 2]

define spir_func i32 @f(float %x) {
  %y = call spir_func i32 @late(float %x)
  ret i32 %y
}

declare spir_func i32 @late(float)
