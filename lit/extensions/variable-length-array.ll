; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_variable_length_array %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_variable_length_array %s -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s --check-prefix=OFF

; ON:  %[[#COUNT:]] = OpFunctionParameter
; ON:  %[[#SAVED:]] = OpSaveMemoryINTEL
; ON:  %[[#ARRAY:]] = OpVariableLengthArrayINTEL %[[#]] %[[#COUNT]]
; ON:  OpStore %[[#ARRAY]]
; ON:  OpRestoreMemoryINTEL %[[#SAVED]]
; OFF: error: {{.*}} requires the extension SPV_INTEL_variable_length_array

define spir_kernel void @k(i64 %count) {
  %saved = call ptr @llvm.stacksave()
  %array = alloca float, i64 %count
  store volatile float 1.0, ptr %array
  call void @llvm.stackrestore(ptr %saved)
  ret void
}
