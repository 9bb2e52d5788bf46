; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_int4,+SPV_KHR_cooperative_matrix %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_int4,+SPV_KHR_cooperative_matrix %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:  OpCapability Int4CooperativeMatrixINTEL
; ON:  %[[#NIBBLE:]] = OpTypeInt 4 0
; ON:  OpTypeCooperativeMatrixKHR %[[#NIBBLE]]
; OFF: error: this use of i4 requires the extension SPV_INTEL_int4

%matrix = type target("spirv.CooperativeMatrixKHR", i4, 3, 8, 8, 0)

define spir_func void @f(i4 %fill) {
  call %matrix @__spirv_CompositeConstruct(i4 %fill)
  ret void
}

declare %matrix @__spirv_CompositeConstruct(i4)
