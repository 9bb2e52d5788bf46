; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON-DAG: %[[#BFLOAT:]] = OpTypeFloat 16 {{.+}}
; ON-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; ON:     vloadn
; ON:     OpDot %[[#BFLOAT]]
; ON:     OpFNegate %[[#FLOAT]]
; ON:     %[[#ROOT:]] = OpExtInst %[[#FLOAT]] %[[#]] sqrt
; ON:     OpFConvert %[[#BFLOAT]] %[[#ROOT]]
; OFF:    error: this use of bfloat requires the extension SPV_KHR_bfloat16

define spir_func bfloat @f(ptr addrspace(1) %p) {
  %pair = call <2 x bfloat> @__spirv_ocl_vloadn(i64 0, ptr addrspace(1) %p, i32 2)
  %dot = call bfloat @__spirv_Dot(<2 x bfloat> %pair, <2 x bfloat> %pair)
  %negated = fneg bfloat %dot
  %root = call bfloat @__spirv_ocl_sqrt(bfloat %negated)
  ret bfloat %root
}

declare <2 x bfloat> @__spirv_ocl_vloadn(i64, ptr addrspace(1), i32)
declare bfloat @__spirv_Dot(<2 x bfloat>, <2 x bfloat>)
declare bfloat @__spirv_ocl_sqrt(bfloat)
