; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_optnone %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_optnone %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=OptNone
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_EXT_optnone %s -o - | FileCheck %s --check-prefix=EXT

; ON:  OpExtension "SPV_INTEL_optnone"
; ON:  OpFunction %[[#]] DontInline|OptNone
; EXT: OpExtension "SPV_EXT_optnone"
; OFF: OpFunction %[[#]] DontInline %

define spir_func void @f() noinline optnone {
  ret void
}
