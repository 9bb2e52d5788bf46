; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK:     OpDecorate %[[#COUNT:]] SpecId 7
; CHECK:     OpDecorate %[[#FLAG:]] SpecId 8
; CHECK-NOT: SpecId
; CHECK:     %[[#COUNT]] = OpSpecConstant %[[#]] 5000000000
; CHECK:     %[[#FLAG]] = OpSpecConstantTrue
; CHECK:     %[[#BYTE:]] = OpSpecConstantOp %[[#]] Select %[[#FLAG]]
; CHECK:     OpSpecConstantComposite %[[#]] %[[#COUNT]] %[[#BYTE]]

define spir_kernel void @k(ptr addrspace(1) %out) {
  %count = call i64 @_Z20__spirv_SpecConstantix(i32 7, i64 5000000000)
  store i64 %count, ptr addrspace(1) %out
  %again = call i64 @_Z20__spirv_SpecConstantix(i32 7, i64 5000000000)
  %flag = call i1 @_Z20__spirv_SpecConstantia(i32 8, i8 1)
  %both = call { i64, i1 } @__spirv_SpecConstantComposite(i64 %again, i1 %flag)
  store { i64, i1 } %both, ptr addrspace(1) %out
  ret void
}

declare i64 @_Z20__spirv_SpecConstantix(i32, i64)
declare i1 @_Z20__spirv_SpecConstantia(i32, i8)
declare { i64, i1 } @__spirv_SpecConstantComposite(i64, i1)
