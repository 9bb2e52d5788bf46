; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_fp_max_error %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_fp_max_error %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:  OpDecorate %[[#SINE:]] FPMaxErrorDecorationINTEL
; ON:  %[[#SINE]] = OpExtInst %[[#]] %[[#]] sin
; OFF: error: a required accuracy requires the extension SPV_INTEL_fp_max_error

define spir_func float @f(float %x) {
  %sine = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="0.5"
  ret float %sine
}

declare float @llvm.fpbuiltin.sin.f32(float)
