; In older bitcode images and events are pointers, and samplers integers. Their types come from kernel
; metadata and manglings, through calls, variables and phis.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64v1.0 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#SOURCE:]] = OpTypeImage %[[#]] 2D 0 0 0 0 Unknown ReadOnly
; CHECK-DAG: %[[#TARGET:]] = OpTypeImage %[[#]] 2D 0 0 0 0 Unknown WriteOnly
; CHECK-DAG: %[[#UNUSED:]] = OpTypeImage %[[#]] 3D 0 0 0 0 Unknown ReadWrite
; CHECK-DAG: %[[#SAMPLER:]] = OpTypeSampler
; CHECK-DAG: %[[#EVENT:]] = OpTypeEvent
; CHECK-DAG: %[[#PIPE:]] = OpTypePipe WriteOnly
; CHECK-DAG: %[[#CLAMP:]] = OpConstantSampler %[[#SAMPLER]] Clamp 0 Nearest
; CHECK-DAG: %[[#REPEAT:]] = OpConstantSampler %[[#SAMPLER]] Repeat 1 Linear
; CHECK-DAG: %[[#NO_EVENT:]] = OpConstantNull %[[#EVENT]]

@repeat = internal addrspace(2) constant i32 39

; CHECK:      OpFunctionParameter %[[#SOURCE]]
; CHECK-NEXT: OpFunctionParameter %[[#SAMPLER]]
; CHECK:      OpLoad %[[#SOURCE]]
; CHECK:      OpLoad %[[#SAMPLER]]
define internal spir_func <4 x float> @fetch(ptr addrspace(1) %image, i32 %sampler) {
  %image.addr = alloca ptr addrspace(1)
  %sampler.addr = alloca i32
  store ptr addrspace(1) %image, ptr %image.addr
  store i32 %sampler, ptr %sampler.addr
  %i = load ptr addrspace(1), ptr %image.addr
  %s = load i32, ptr %sampler.addr
  %texel = call <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(ptr addrspace(1) %i, i32 %s, <2 x float> zeroinitializer)
  ret <4 x float> %texel
}

; CHECK:      %[[#FROM:]] = OpFunctionParameter %[[#SOURCE]]
; CHECK-NEXT: OpFunctionParameter %[[#TARGET]]
; CHECK:      OpFunctionCall %[[#]] %[[#]] %[[#FROM]] %[[#CLAMP]]
; CHECK:      OpFunctionCall %[[#]] %[[#]] %[[#FROM]] %[[#REPEAT]]
define spir_kernel void @from_manglings(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  call <4 x float> @fetch(ptr addrspace(1) %from, i32 20)
  %repeat = load i32, ptr addrspace(2) @repeat
  %texel = call <4 x float> @fetch(ptr addrspace(1) %from, i32 %repeat)
  call void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1) %to, <2 x i32> zeroinitializer, <4 x float> %texel)
  ret void
}

; CHECK:      OpFunctionParameter %[[#UNUSED]]
; CHECK-NEXT: OpFunctionParameter %[[#SAMPLER]]
; CHECK-NEXT: OpFunctionParameter %[[#PIPE]]
define spir_kernel void @from_metadata(ptr addrspace(1) %image, i32 %sampler, ptr addrspace(1) %pipe)
    !kernel_arg_type !0 !kernel_arg_access_qual !1 !kernel_arg_type_qual !2 {
  ret void
}

; CHECK: OpPhi %[[#EVENT]] %[[#NO_EVENT]]
; CHECK: OpGroupWaitEvents
define spir_kernel void @events(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %n) {
entry:
  %list = alloca ptr
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %event, %loop ]
  %event = call ptr @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 4, ptr %previous)
  %again = icmp eq i32 %n, 0
  br i1 %again, label %loop, label %exit
exit:
  store ptr %event, ptr %list
  call void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %list)
  ret void
}

!0 = !{!"image3d_t", !"sampler_t", !"int"}
!1 = !{!"read_write", !"none", !"write_only"}
!2 = !{!"", !"", !"pipe"}

declare <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_f(ptr addrspace(1), i32, <2 x float>)
declare void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1), <2 x i32>, <4 x float>)
declare ptr @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
declare void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
