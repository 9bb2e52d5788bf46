; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_global_variable_fpga_decorations %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_global_variable_fpga_decorations %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=RegisterMap
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:  OpCapability GlobalVariableFPGADecorationsINTEL
; ON:  OpDecorate %[[#]] ImplementInRegisterMapINTEL 1
; OFF: OpVariable

@status = addrspace(1) global i32 7, !spirv.Decorations !{!{i32 6191, i1 true}}
