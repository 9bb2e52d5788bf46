; A linked spir_func has a type that its declaration alone decides, and keeps its attributes.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: LinkageAttributes "exported" Export
; CHECK-DAG: LinkageAttributes "imported" Import
; CHECK-DAG: FuncParamAttr ByVal
; CHECK-DAG: FuncParamAttr NoWrite
; CHECK-DAG: FuncParamAttr Sext
; CHECK: %[[#]] = OpFunction %[[#]] None %[[#SHARED:]]
; CHECK: %[[#]] = OpFunction %[[#]] DontInline %[[#SHARED]]
declare spir_func void @imported(ptr addrspace(1), ptr byval({ float }), i8)

define spir_func void @exported(ptr addrspace(1) readonly %p, ptr byval({ float }) %s, i8 signext %c) noinline {
  %x = load float, ptr addrspace(1) %p
  call spir_func void @imported(ptr addrspace(1) %p, ptr byval({ float }) %s, i8 %c)
  ret void
}
