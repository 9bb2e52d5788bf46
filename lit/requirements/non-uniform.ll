; The group operation, and not the opcode, picks the capability.
; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s --implicit-check-not="OpCapability Group"
; RUN: spirv-llc -mtriple=spirv32 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv32 --target-env=opencl3.0 %s -filetype=obj -o - | spirv-dis - | FileCheck %s --check-prefix=RAISED
; RUN: not spirv-llc -mtriple=spirv32v1.2 %s -o - 2>&1 | FileCheck %s --check-prefix=OLD

; CHECK: OpCapability GroupNonUniformClustered

; RAISED: Version: 1.3

; OLD: error: {{.*}}OpGroupNonUniformIAdd requires SPIR-V 1.3
; OLD: -mtriple=spirv32v1.3

declare spir_func i32 @_Z30sub_group_clustered_reduce_addij(i32, i32)

define spir_func i32 @f(i32 %x) {
  %sum = call spir_func i32 @_Z30sub_group_clustered_reduce_addij(i32 %x, i32 4)
  ret i32 %sum
}
