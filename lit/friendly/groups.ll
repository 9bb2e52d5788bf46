; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: OpGroupFAdd %[[#]] %[[#]] {{InclusiveScan|1}}
; CHECK: OpGroupNonUniformUMax %[[#]] %[[#]] {{ClusteredReduce|3}} %[[#]] %[[#]]
; CHECK: OpGroupBroadcast
; CHECK: OpGroupNonUniformBroadcast
; Before SPIR-V 1.5 a broadcast wants a constant.
; CHECK: OpGroupNonUniformShuffle %
; CHECK: OpGroupNonUniformBallot %
; CHECK: OpGroupNonUniformBallotBitCount

define spir_kernel void @k(float %x, i32 %n, <2 x i64> %id) {
  call float @__spirv_GroupFAdd(i32 2, i32 1, float %x)
  call i32 @__spirv_GroupNonUniformUMax(i32 3, i32 3, i32 %n, i32 4)
  call float @__spirv_GroupBroadcast(i32 2, float %x, <2 x i64> %id)
  call float @__spirv_GroupNonUniformBroadcast(i32 3, float %x, i32 0)
  call float @__spirv_GroupNonUniformBroadcast(i32 3, float %x, i32 %n)
  %ballot = call <4 x i32> @__spirv_GroupNonUniformBallot(i32 3, i32 %n)
  call i32 @__spirv_GroupNonUniformBallotBitCount(i32 3, i32 0, <4 x i32> %ballot)
  ret void
}

declare float @__spirv_GroupFAdd(i32, i32, float)
declare i32 @__spirv_GroupNonUniformUMax(i32, i32, i32, i32)
declare float @__spirv_GroupBroadcast(i32, float, <2 x i64>)
declare float @__spirv_GroupNonUniformBroadcast(i32, float, i32)
declare <4 x i32> @__spirv_GroupNonUniformBallot(i32, i32)
declare i32 @__spirv_GroupNonUniformBallotBitCount(i32, i32, <4 x i32>)
