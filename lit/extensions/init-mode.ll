; spirv-val cannot read this decoration, so the module is not validated.
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_global_variable_fpga_decorations %s -o - \
; RUN:   | FileCheck %s --check-prefix=ON --implicit-check-not=InitModeINTEL
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:  OpName %[[#USED:]] "used"
; ON:  OpDecorate %[[#USED]] InitModeINTEL InitOnDeviceReset{{.*}}
; OFF: requires the extension SPV_INTEL_global_variable_fpga_decorations

@used = addrspace(1) global i32 7, !spirv.Decorations !{!{i32 6190, i32 1}}
@unused = addrspace(1) global i32 7, !spirv.Decorations !{!{i32 6190, i32 1}}

define spir_kernel void @k() {
  store i32 0, ptr addrspace(1) @used
  ret void
}
