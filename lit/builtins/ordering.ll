; Scopes and memory semantics of barriers and atomics.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64v1.0 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#INT:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#ZERO:]] = OpConstantNull %[[#INT]]
; CHECK-DAG: %[[#DEVICE:]] = OpConstant %[[#INT]] 1{{$}}
; CHECK-DAG: %[[#GROUP:]] = OpConstant %[[#INT]] 2{{$}}
; CHECK-DAG: %[[#SUB_GROUP:]] = OpConstant %[[#INT]] 3{{$}}
; CHECK-DAG: %[[#LOCAL_SEQ_CST:]] = OpConstant %[[#INT]] 272
; CHECK-DAG: %[[#GLOBAL_ACQUIRE:]] = OpConstant %[[#INT]] 514
; CHECK-DAG: %[[#GLOBAL_SEQ_CST:]] = OpConstant %[[#INT]] 528
; CHECK-DAG: %[[#IMAGE_RELEASE:]] = OpConstant %[[#INT]] 2052

; CHECK: OpControlBarrier %[[#GROUP]] %[[#GROUP]] %[[#LOCAL_SEQ_CST]]
; CHECK: OpControlBarrier %[[#SUB_GROUP]] %[[#DEVICE]] %[[#GLOBAL_SEQ_CST]]
; CHECK: OpMemoryBarrier %[[#GROUP]] %[[#GLOBAL_ACQUIRE]]
; CHECK: OpMemoryBarrier %[[#SUB_GROUP]] %[[#IMAGE_RELEASE]]
define void @barriers() {
  call void @_Z7barrierj(i32 1)
  call void @_Z17sub_group_barrierj12memory_scope(i32 2, i32 2)
  call void @_Z14read_mem_fencej(i32 2)
  call void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 4, i32 3, i32 4)
  ret void
}

; CHECK: OpAtomicUMin %[[#INT]] %[[#]] %[[#DEVICE]] %[[#ZERO]]
; CHECK: OpAtomicSMax %[[#INT]] %[[#]] %[[#DEVICE]] %[[#GLOBAL_SEQ_CST]]
; A load has nothing to release.
; CHECK: OpAtomicLoad %[[#INT]] %[[#]] %[[#GROUP]] %[[#GLOBAL_ACQUIRE]]
; The expected value is written back only after a failure.
; CHECK: %[[#FOUND:]] = OpAtomicCompareExchange
; CHECK: OpBranchConditional
; CHECK: OpStore %[[#]] %[[#FOUND]]
define void @atomics(ptr addrspace(1) %p, ptr %expected, i32 %v) {
  call i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1) %p, i32 %v)
  call i32 @_Z16atomic_fetch_maxPU3AS1VU7_Atomicii(ptr addrspace(1) %p, i32 %v)
  call i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order12memory_scope(ptr addrspace(1) %p, i32 4, i32 1)
  call i1 @_Z28atomic_compare_exchange_weakPU3AS1VU7_AtomiciPii(ptr addrspace(1) %p, ptr %expected, i32 %v)
  ret void
}

; CHECK: OpSelect
; CHECK: OpAtomicStore
define void @chosen_at_run_time(ptr addrspace(1) %p, i32 %order, i32 %scope) {
  call void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1) %p, i32 7, i32 %order, i32 %scope)
  ret void
}

declare void @_Z7barrierj(i32)
declare void @_Z17sub_group_barrierj12memory_scope(i32, i32)
declare void @_Z14read_mem_fencej(i32)
declare void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32, i32, i32)
declare i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1), i32)
declare i32 @_Z16atomic_fetch_maxPU3AS1VU7_Atomicii(ptr addrspace(1), i32)
declare i32 @_Z20atomic_load_explicitPU3AS1VU7_Atomici12memory_order12memory_scope(ptr addrspace(1), i32, i32)
declare i1 @_Z28atomic_compare_exchange_weakPU3AS1VU7_AtomiciPii(ptr addrspace(1), ptr, i32)
declare void @_Z21atomic_store_explicitPU3AS1VU7_Atomicii12memory_order12memory_scope(ptr addrspace(1), i32, i32, i32)
