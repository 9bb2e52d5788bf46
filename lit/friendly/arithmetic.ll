; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK: OpLabel
; CHECK: OpFMod
; CHECK: OpFMod
; CHECK: OpFMod
define spir_func void @remainders(float %x, <2 x half> %y, double %z) {
  call float @_Z12__spirv_FModff(float %x, float %x)
  call <2 x half> @_Z12__spirv_FModDv2_DhS_(<2 x half> %y, <2 x half> %y)
  call double @llvm.spv.fmod.f64(double %z, double %z)
  ret void
}

; Booleans may be declared as integers.
; CHECK: OpLabel
; CHECK: %[[#NAN:]] = OpIsNan
; CHECK: OpSelect %[[#]] %[[#NAN]]
; CHECK: %[[#LANES:]] = OpINotEqual
; CHECK: OpAny %[[#]] %[[#LANES]]
; CHECK: OpFOrdNotEqual
define spir_func void @relations(<4 x float> %x) {
  %nan = call <4 x i8> @_Z13__spirv_IsNanIDv4_aDv4_fET_T0_(<4 x float> %x)
  call i1 @_Z11__spirv_AnyDv4_a(<4 x i8> %nan)
  call <4 x i1> @__spirv_LessOrGreater(<4 x float> %x, <4 x float> %x)
  ret void
}

; CHECK: OpLabel
; CHECK: %[[#SUM:]] = OpIAddCarry
; CHECK: OpStore %[[#]] %[[#SUM]]
; CHECK: OpUMulExtended
define spir_func void @pairs(ptr addrspace(4) %out, i32 %x) {
  call void @_Z17__spirv_IAddCarryii(ptr addrspace(4) sret({ i32, i32 }) %out, i32 %x, i32 %x)
  call { i32, i32 } @__spirv_UMulExtended(i32 %x, i32 %x)
  ret void
}

; The name gives the sign, whatever the mangling says.
; CHECK: OpLabel
; CHECK: u_max
; CHECK: fclamp
; CHECK: vloadn %[[#]] %[[#]] 4
; CHECK: vstore_halfn_r %[[#]] %[[#]] %[[#]] RTP
; CHECK: sincos
define spir_func void @extended(i32 %n, float %x, ptr addrspace(1) %p) {
  call i32 @_Z17__spirv_ocl_u_maxii(i32 %n, i32 %n)
  call float @__spirv_ocl_fclamp(float %x, float 0.0, float 1.0)
  %four = call <4 x float> @__spirv_ocl_vloadn_Rfloat4(i64 1, ptr addrspace(1) %p, i32 4)
  call void @__spirv_ocl_vstore_halfn_r(<4 x float> %four, i64 0, ptr addrspace(1) %p, i32 2)
  call float @__spirv_ocl_sincos(float %x, ptr addrspace(1) %p)
  ret void
}

declare float @_Z12__spirv_FModff(float, float)
declare <2 x half> @_Z12__spirv_FModDv2_DhS_(<2 x half>, <2 x half>)
declare double @llvm.spv.fmod.f64(double, double)
declare <4 x i8> @_Z13__spirv_IsNanIDv4_aDv4_fET_T0_(<4 x float>)
declare i1 @_Z11__spirv_AnyDv4_a(<4 x i8>)
declare <4 x i1> @__spirv_LessOrGreater(<4 x float>, <4 x float>)
declare void @_Z17__spirv_IAddCarryii(ptr addrspace(4) sret({ i32, i32 }), i32, i32)
declare { i32, i32 } @__spirv_UMulExtended(i32, i32)
declare i32 @_Z17__spirv_ocl_u_maxii(i32, i32)
declare float @__spirv_ocl_fclamp(float, float, float)
declare <4 x float> @__spirv_ocl_vloadn_Rfloat4(i64, ptr addrspace(1), i32)
declare void @__spirv_ocl_vstore_halfn_r(<4 x float>, i64, ptr addrspace(1), i32)
declare float @__spirv_ocl_sincos(float, ptr addrspace(1))
