; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_float_controls2 %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_float_controls2 %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:  OpExtension "SPV_INTEL_float_controls2"
; ON:  OpExecutionMode %[[#]] RoundingModeRTPINTEL 32
; ON:  OpExecutionMode %[[#]] FloatingPointModeIEEEINTEL 64
; OFF: error: {{.*}}RoundingModeRTPINTEL requires the extension SPV_INTEL_float_controls2

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0, !1}
!0 = !{ptr @k, i32 5620, i32 32}
!1 = !{ptr @k, i32 5623, i32 64}
