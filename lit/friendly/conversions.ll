; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpDecorate %[[#BYTE:]] SaturatedConversion
; CHECK-DAG: OpDecorate %[[#BYTE]] FPRoundingMode RTN
; CHECK-NOT: OpDecorate {{.*}} FPRoundingMode
; CHECK:     %[[#BYTE]] = OpConvertFToU
; CHECK:     OpSatConvertSToU
; CHECK-NOT: OpSConvert
; CHECK:     OpGenericCastToPtrExplicit %[[#]] %[[#]] Workgroup
; CHECK:     OpGenericCastToPtrExplicit %[[#]] %[[#]] CrossWorkgroup

define spir_func void @f(float %x, i32 %n, ptr addrspace(4) %p) {
  call i8 @__spirv_ConvertFToU_Ruchar_sat_rtn(float %x)
  call i32 @__spirv_SatConvertSToU_Ruint_rte(i32 %n)
  call i32 @__spirv_SConvert_Rint(i32 %n)
  call ptr addrspace(3) @__spirv_GenericCastToPtrExplicit_ToLocal(ptr addrspace(4) %p, i32 4)
  call ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4) %p)
  ret void
}

declare i8 @__spirv_ConvertFToU_Ruchar_sat_rtn(float)
declare i32 @__spirv_SatConvertSToU_Ruint_rte(i32)
declare i32 @__spirv_SConvert_Rint(i32)
declare ptr addrspace(3) @__spirv_GenericCastToPtrExplicit_ToLocal(ptr addrspace(4), i32)
