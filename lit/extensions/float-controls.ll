; RUN: spirv-llc -O0 -mtriple=spirv64v1.3 --spirv-ext=+SPV_KHR_float_controls %s -o - | FileCheck %s --check-prefixes=ON,CHECK
; RUN: spirv-llc -O0 -mtriple=spirv64v1.3 --spirv-ext=+SPV_KHR_float_controls %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.4 %s -o - | FileCheck %s --implicit-check-not=OpExtension
; RUN: not spirv-llc -O0 -mtriple=spirv64v1.3 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:    OpExtension "SPV_KHR_float_controls"
; CHECK: OpExecutionMode %[[#]] DenormPreserve 32
; CHECK: OpExecutionMode %[[#]] DenormFlushToZero 16
; OFF:   DenormPreserve requires SPIR-V 1.4 or the extension SPV_KHR_float_controls

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0, !1}
!0 = !{ptr @k, i32 4459, i32 32}
!1 = !{ptr @k, i32 4460, i32 16}
