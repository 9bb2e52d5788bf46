; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_function_pointers %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_function_pointers %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; A library cannot know all the functions that it may be handed.
; ON:  OpFunctionPointerCallINTEL
; OFF: error: a call through this function pointer requires the extension SPV_INTEL_function_pointers

@default = addrspace(1) global ptr @apply

define spir_func void @apply(ptr %callback) {
  call spir_func void %callback(ptr null)
  ret void
}
