; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: OpEntryPoint Kernel %[[#CHILD:]] "child"
; CHECK: OpGetDefaultQueue
; CHECK: OpBuildNDRange
; CHECK: OpEnqueueKernel {{.*}} %[[#CHILD]]
; CHECK: OpGetKernelWorkGroupSize %[[#]] %[[#CHILD]]
; CHECK: OpGetNumPipePackets

%queue = type target("spirv.Queue")

define spir_kernel void @child(ptr addrspace(4) %captures) {
  ret void
}

define spir_kernel void @parent(target("spirv.Pipe", 0) %pipe) {
  %range = alloca { i32, [3 x i64], [3 x i64], [3 x i64] }
  %captures = alloca i64
  %queue = call %queue @__spirv_GetDefaultQueue()
  call void @__spirv_BuildNDRange_1D(ptr %range, i64 64, i64 0, i64 0)
  call i32 @__spirv_EnqueueKernel(%queue %queue, i32 0, ptr %range, i32 0, ptr null, ptr null,
    ptr @child, ptr %captures, i32 8, i32 8)
  call i32 @__spirv_GetKernelWorkGroupSize(ptr @child, ptr %captures, i32 8, i32 8)
  call i32 @__spirv_GetNumPipePackets(target("spirv.Pipe", 0) %pipe, i32 4, i32 4)
  ret void
}

declare %queue @__spirv_GetDefaultQueue()
declare void @__spirv_BuildNDRange_1D(ptr, i64, i64, i64)
declare i32 @__spirv_EnqueueKernel(%queue, i32, ptr, i32, ptr, ptr, ptr, ptr, i32, i32)
declare i32 @__spirv_GetKernelWorkGroupSize(ptr, ptr, i32, i32)
declare i32 @__spirv_GetNumPipePackets(target("spirv.Pipe", 0), i32, i32)
