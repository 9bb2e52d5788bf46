; RUN: spirv-llc -mtriple=spirv32v1.2 --spirv-ext=KHR --print-requirements %s -o /dev/null 2>&1 | FileCheck %s
; RUN: spirv-llc -mtriple=spirv32v1.2 --spirv-ext=KHR %s -filetype=obj -o - | spirv-val -

; CHECK: SPIR-V 1.2: set by the target
; CHECK: capability Addresses: required by the AddressingModel Physical32
; CHECK: capability Linkage: required by a module without a kernel
; CHECK: capability Float64: required by the type double
; CHECK: %real = sitofp
; CHECK: extension SPV_KHR_no_integer_wrap_decoration: required by the decoration NoSignedWrap
; CHECK: %sum = add nsw

define spir_func i32 @f(i32 %x) {
  %sum = add nsw i32 %x, 1
  %real = sitofp i32 %sum to double
  %back = fptosi double %real to i32
  ret i32 %back
}
