; No validator accepts the instructions of these extensions.
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_predicated_io,+SPV_ALTERA_blocking_pipes,+SPV_INTEL_joint_matrix \
; RUN:   %s -o - | FileCheck %s --implicit-check-not=OpExtension --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: OpBranchConditional
; CHECK: OpLoad
; CHECK: OpPhi
; CHECK: OpBranchConditional
; CHECK: OpStore {{.*}} Aligned 4
; CHECK: OpBranch %[[#]]
; CHECK: OpBranch %[[#RETRY:]]
; CHECK: OpReadPipe
; CHECK: OpBranchConditional %[[#]] %[[#RETRY]]

define spir_func void @f(ptr addrspace(4) %p, i1 %active, target("spirv.Pipe", 0) %pipe) {
  %value = call i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(4) %p, i1 %active, i32 7)
  call void @__spirv_PredicatedStoreINTEL(ptr addrspace(4) %p, i32 %value, i1 %active, i32 2, i32 4)
  call void @__spirv_ReadPipeBlockingINTEL(target("spirv.Pipe", 0) %pipe, ptr addrspace(4) %p, i32 4, i32 4)
  call void @__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(4) %p, i32 8, i32 8, i32 0, i32 0, i64 8)
  ret void
}

declare i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(4), i1, i32)
declare void @__spirv_PredicatedStoreINTEL(ptr addrspace(4), i32, i1, i32, i32)
declare void @__spirv_ReadPipeBlockingINTEL(target("spirv.Pipe", 0), ptr addrspace(4), i32, i32)
declare void @__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(4), i32, i32, i32, i32, i64)
