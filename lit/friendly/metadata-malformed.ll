; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s

; CHECK-DAG: error: malformed metadata: 99999 is no Decoration
@unknown = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 99999}}
; CHECK-DAG: error: malformed metadata: Alignment has too few operands
@short = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 44}}
; CHECK-DAG: error: malformed metadata: an Alignment must be a power of two
@odd = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 44, i32 3}}
; CHECK-DAG: error: malformed metadata: a declaration must be imported, and a definition exported
@defined = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 41, !"name", i32 1}}

; CHECK-DAG: error: the decoration FPRoundingMode in this place cannot be expressed in SPIR-V
define spir_kernel void @k(float %x) {
  %sum = fadd float %x, %x, !spirv.Decorations !{!{i32 39, i32 1}}
  ret void
}

; CHECK-DAG: error: malformed metadata: an operand of LocalSize is no LiteralInteger
!spirv.ExecutionMode = !{!0, !1, !2}
!0 = !{ptr @k, i32 17, i32 1, !"two", i32 3}
; CHECK-DAG: error: malformed metadata: the operands of LocalSize are not valid
!1 = !{ptr @k, i32 17, i32 1, i32 0, i32 3}
; CHECK-DAG: error: a kernel with the execution mode OriginUpperLeft cannot be expressed
!2 = !{ptr @k, i32 7}
