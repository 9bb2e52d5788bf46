; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_split_barrier %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_split_barrier %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:  OpControlBarrierArriveINTEL
; ON:  OpControlBarrierWaitINTEL
; OFF: OpMemoryBarrier
; OFF: OpControlBarrier

define spir_kernel void @k() {
  call void @__spirv_ControlBarrierArriveINTEL(i32 2, i32 2, i32 260)
  call void @__spirv_ControlBarrierWaitINTEL(i32 2, i32 2, i32 258)
  ret void
}

declare void @__spirv_ControlBarrierArriveINTEL(i32, i32, i32)
declare void @__spirv_ControlBarrierWaitINTEL(i32, i32, i32)
