; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_memory_access_aliasing %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_memory_access_aliasing %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=Alias
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:     %[[#DOMAIN:]] = OpAliasDomainDeclINTEL
; ON-DAG: %[[#READ:]] = OpAliasScopeDeclINTEL %[[#DOMAIN]]
; ON-DAG: %[[#READS:]] = OpAliasScopeListDeclINTEL %[[#READ]]
; ON-DAG: %[[#WRITE:]] = OpAliasScopeDeclINTEL %[[#DOMAIN]]
; ON-DAG: %[[#WRITES:]] = OpAliasScopeListDeclINTEL %[[#WRITE]]
; ON:     OpLoad {{.*}} Aligned|AliasScopeINTELMask 4 %[[#READS]]
; ON:     OpStore {{.*}} Aligned|AliasScopeINTELMask|NoAliasINTELMask 4 %[[#WRITES]] %[[#READS]]
; OFF:    OpStore

define spir_kernel void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %value = load i32, ptr addrspace(1) %from, !alias.scope !{!1}
  store i32 %value, ptr addrspace(1) %to, !alias.scope !{!2}, !noalias !{!1}
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
