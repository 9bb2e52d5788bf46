; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_kernel_attributes %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_kernel_attributes %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=OpExecutionMode
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:     OpCapability KernelAttributesINTEL
; ON-DAG: OpExecutionMode %[[#]] MaxWorkgroupSizeINTEL 8 4 1
; ON-DAG: OpExecutionMode %[[#]] MaxWorkDimINTEL 2
; ON-DAG: OpExecutionMode %[[#]] NoGlobalOffsetINTEL
; OFF:    OpEntryPoint

define spir_kernel void @k()
    !max_work_group_size !{i32 8, i32 4} !max_global_work_dim !{i32 2} !no_global_work_offset !{} {
  ret void
}
