; A kernel declares nothing that it does not use, whatever is enabled.
; RUN: spirv-llc -mtriple=spirv32 --spirv-ext=all %s -o - | FileCheck %s --match-full-lines
; RUN: spirv-llc -mtriple=spirv32 --spirv-ext=all %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv32 --target-env=opencl1.2embedded --no-image-support %s -filetype=obj -o - | spirv-val --target-env opencl1.2embedded -

; CHECK-NOT:  {{.+}}
; CHECK:      OpCapability Addresses
; CHECK-NEXT: OpCapability Kernel
; CHECK-NEXT: %1 = OpExtInstImport "OpenCL.std"
; CHECK-NEXT: OpMemoryModel Physical32 OpenCL
; CHECK-NOT:  {{.*unused.*}}

@unused_import = external addrspace(1) global i64
@unused_variable = internal addrspace(1) global double 1.0

declare spir_func i16 @unused_function(i8)

define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}
