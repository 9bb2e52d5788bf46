; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=Import{{$}}
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; The global, the function and the intrinsic are one variable.
; CHECK:     OpEntryPoint Kernel %[[#]] "k" %[[#ID:]]{{$}}
; CHECK:     OpDecorate %[[#ID]] BuiltIn GlobalInvocationId
; CHECK:     %[[#COPY:]] = OpVariable %[[#]] Function
; CHECK:     %[[#ALL:]] = OpLoad %[[#]] %[[#ID]]
; CHECK-NEXT: OpCompositeExtract %[[#]] %[[#ALL]] 2
; CHECK:     OpCompositeExtract %[[#]] %[[#]] 1
; CHECK:     OpCompositeExtract %[[#]] %[[#]] 0
; CHECK:     OpCompositeExtract %[[#]] %[[#]] 1
; CHECK:     OpCompositeExtract %[[#]] %[[#]] 2
; CHECK:     OpStore %[[#COPY]]

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>

define spir_kernel void @k(i64 %dimension) {
  %generic = addrspacecast ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4)
  %third = getelementptr <3 x i64>, ptr addrspace(4) %generic, i64 0, i64 2
  %z = load i64, ptr addrspace(4) %third
  %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8)
  call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  call i64 @_Z28__spirv_GlobalInvocationId_yv()
  call i32 @llvm.spv.thread.id.i32(i32 2)
  %some = getelementptr i64, ptr addrspace(4) %generic, i64 %dimension
  %any = load i64, ptr addrspace(4) %some
  ret void
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)
declare i64 @_Z28__spirv_GlobalInvocationId_yv()
