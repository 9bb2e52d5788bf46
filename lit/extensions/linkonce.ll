; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_linkonce_odr %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_linkonce_odr %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:  LinkageAttributes "inline_function" LinkOnceODR
; ON:  LinkageAttributes "inline_variable" LinkOnceODR
; OFF: LinkageAttributes "inline_function" Export
; OFF: LinkageAttributes "inline_variable" Export

@inline_variable = linkonce_odr addrspace(1) global i32 1

define linkonce_odr spir_func void @inline_function() {
  ret void
}
