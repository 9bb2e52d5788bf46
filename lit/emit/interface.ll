; From 1.4 a kernel lists every variable that it reaches, and before that only its inputs.
; RUN: spirv-llc -mtriple=spirv32v1.4 %s -o - | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: spirv-llc -mtriple=spirv32v1.3 %s -o - | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: spirv-llc -mtriple=spirv32v1.4 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv32v1.3 %s -filetype=obj -o - | spirv-val -

; NEW:       OpEntryPoint Kernel %[[#]] "busy" %[[#TARGET:]] %[[#POINTER:]] %[[#INPUT:]]{{$}}
; OLD:       OpEntryPoint Kernel %[[#]] "busy" %[[#INPUT:]]{{$}}
; CHECK:     OpEntryPoint Kernel %[[#]] "idle"{{$}}
; NEW-DAG:   OpName %[[#TARGET]] "target"
; NEW-DAG:   OpName %[[#POINTER]] "pointer"
; CHECK-DAG: OpDecorate %[[#INPUT]] BuiltIn WorkDim

@target = internal addrspace(1) global i32 0
@pointer = internal addrspace(1) global ptr addrspace(1) @target
@exported = addrspace(1) global i32 0

declare spir_func i32 @_Z12get_work_dimv()

define internal spir_func void @callee() {
  %p = load ptr addrspace(1), ptr addrspace(1) @pointer
  %n = call spir_func i32 @_Z12get_work_dimv()
  store i32 %n, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @busy() {
  call spir_func void @callee()
  ret void
}

define spir_kernel void @idle() {
  ret void
}
