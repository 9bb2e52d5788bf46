; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_global_variable_host_access %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_global_variable_host_access %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:  OpCapability GlobalVariableHostAccessINTEL
; ON:  OpDecorate %[[#]] HostAccessINTEL ReadWriteINTEL "counter_on_host"
; OFF: error: {{.*}}HostAccessINTEL requires the extension SPV_INTEL_global_variable_host_access

@counter = addrspace(1) global i32 7, !spirv.Decorations !{!{i32 6188, i32 3, !"counter_on_host"}}
