; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK:     OpMemoryModel Physical64 OpenCL
; CHECK-NOT: LocalSize 2
; CHECK:     OpExecutionMode %[[#]] LocalSize 8 4 1
; CHECK:     OpExecutionMode %[[#]] SubgroupSize 16
; CHECK:     OpSource OpenCL_C 300000
; CHECK-DAG: OpName %[[#P:]] "p"
; CHECK-DAG: OpName %[[#ROUNDED:]] "rounded"
; CHECK-DAG: OpDecorate %[[#P]] Restrict
; CHECK-DAG: OpDecorate %[[#ROUNDED]] FPRoundingMode RTZ
; CHECK-DAG: OpDecorate %[[#V:]] LinkageAttributes "linked_name" Export
; CHECK-DAG: OpDecorate %[[#V]] Alignment 64
; CHECK-DAG: OpDecorate %[[#V]] UserSemantic "note"

@v = internal addrspace(1) global i32 0, align 4,
  !spirv.Decorations !{!{i32 41, !"linked_name", i32 0}, !{i32 44, i32 64}, !{i32 5635, !"note"}}

; Restrict means nothing on a number, and is dropped there.
define spir_kernel void @k(ptr addrspace(1) %p, double %x) !reqd_work_group_size !{i32 2, i32 2, i32 2}
    !spirv.ParameterDecorations !{!{!{i32 19}}, !{!{i32 19}}} {
  %rounded = fptrunc double %x to float, !spirv.Decorations !{!{i32 39, i32 1}}
  ret void
}

!spirv.ExecutionMode = !{!0, !1}
!spirv.MemoryModel = !{!2}
!spirv.Source = !{!3}
!0 = !{ptr @k, i32 17, i32 8, i32 4, i32 1}
!1 = !{ptr @k, i32 35, i32 16}
!2 = !{i32 2, i32 2}
!3 = !{i32 3, i32 300000}
