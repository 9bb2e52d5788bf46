; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_inline_assembly %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_inline_assembly %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:     OpCapability AsmINTEL
; ON:     OpDecorate %[[#FENCE:]] SideEffectsINTEL
; ON-NOT: SideEffectsINTEL
; ON:     %[[#TARGET:]] = OpAsmTargetINTEL "spirv64-unknown-unknown"
; ON-DAG: %[[#ADD:]] = OpAsmINTEL %[[#INT:]] %[[#]] %[[#TARGET]] "add $0 $1 $2" "=r,r,r"
; ON-DAG: %[[#FENCE]] = OpAsmINTEL %[[#]] %[[#]] %[[#TARGET]] "" "~{memory}"
; ON:     %[[#X:]] = OpFunctionParameter
; ON:     %[[#SUM:]] = OpAsmCallINTEL %[[#INT]] %[[#ADD]] %[[#X]] %[[#X]]
; ON:     OpAsmCallINTEL %[[#INT]] %[[#ADD]] %[[#SUM]] %[[#X]]
; ON:     OpAsmCallINTEL %[[#]] %[[#FENCE]]
; OFF:     error: inline assembly requires the extension SPV_INTEL_inline_assembly
; OFF-NOT: error

target triple = "spirv64-unknown-unknown"

define spir_func i32 @triple(i32 %x) {
  %double = call i32 asm "add $0 $1 $2", "=r,r,r"(i32 %x, i32 %x)
  %triple = call i32 asm "add $0 $1 $2", "=r,r,r"(i32 %double, i32 %x)
  ret i32 %triple
}

define spir_func void @compiler_barrier() {
  call void asm sideeffect "", "~{memory}"()
  ret void
}
