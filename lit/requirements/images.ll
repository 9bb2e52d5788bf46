; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s --implicit-check-not=OpCapability
; RUN: spirv-llc -mtriple=spirv32 --target-env=opencl2.0 %s -filetype=obj -o - | spirv-val --target-env opencl2.0 -
; RUN: not spirv-llc -mtriple=spirv32 --target-env=opencl1.2 %s -o - 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: not spirv-llc -mtriple=spirv32 --no-image-support %s -o - 2>&1 | FileCheck %s --check-prefix=NONE

; CHECK: OpCapability Addresses
; CHECK: OpCapability Kernel
; CHECK: OpCapability ImageReadWrite
; CHECK: OpCapability Sampled1D
; CHECK: OpCapability SampledBuffer

; OLD: error: {{.*}}an image that is read and written requires the capability ImageReadWrite, which opencl1.2 lacks
; OLD: --target-env=opencl2.0

; NONE: error: {{.*}}an image requires the capability ImageBasic, which a device without images lacks
; NONE: leave out --no-image-support

define spir_kernel void @k(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %line,
                           target("spirv.Image", void, 5, 0, 0, 0, 0, 0, 1) %buffer,
                           target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 2) %layers) {
  ret void
}
