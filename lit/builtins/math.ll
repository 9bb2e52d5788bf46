; The mangling chooses between the signed, unsigned and floating-point instruction, and scalars are
; widened where OpenCL C lets them stand for vectors.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: spirv-llc -O0 -mtriple=spirv64v1.0 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#INT:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#INT2:]] = OpTypeVector %[[#INT]] 2
; CHECK-DAG: %[[#TO_INT2:]] = OpTypePointer CrossWorkgroup %[[#INT2]]
; CHECK-DAG: %[[#ONE:]] = OpConstant %[[#INT]] 1{{$}}
; CHECK-DAG: %[[#MINUS_ONE:]] = OpConstant %[[#INT]] 4294967295
; CHECK-DAG: %[[#ALL_SET:]] = OpConstantComposite %[[#INT2]] %[[#MINUS_ONE]] %[[#MINUS_ONE]]

; CHECK: s_max
; CHECK: u_max
; CHECK: fmax
; CHECK: %[[#SPLAT:]] = OpCompositeConstruct %[[#INT2]]
; CHECK: u_min %[[#]] %[[#SPLAT]]
; CHECK: s_upsample
; CHECK: frexp
; CHECK: OpDot
; CHECK: OpFMul
define void @by_type(i32 %i, float %f, <2 x i32> %is, <2 x float> %fs, ptr addrspace(1) %p) {
  call i32 @_Z3maxii(i32 %i, i32 %i)
  call i32 @_Z3maxjj(i32 %i, i32 %i)
  call float @_Z3maxff(float %f, float %f)
  call <2 x i32> @_Z3minDv2_jj(<2 x i32> %is, i32 %i)
  call i64 @_Z8upsampleij(i32 %i, i32 %i)
  call <2 x float> @_Z5frexpDv2_fPU3AS1Dv2_i(<2 x float> %fs, ptr addrspace(1) %p)
  call float @_Z3dotDv2_fS_(<2 x float> %fs, <2 x float> %fs)
  call float @_Z3dotff(float %f, float %f)
  ret void
}

; CHECK: %[[#SCALAR:]] = OpIsNan
; CHECK: OpSelect %[[#INT]] %[[#SCALAR]] %[[#ONE]]
; CHECK: %[[#VECTOR:]] = OpIsNan
; CHECK: OpSelect %[[#INT2]] %[[#VECTOR]] %[[#ALL_SET]]
; CHECK: OpSLessThan
; CHECK: OpAny
define void @truth(float %f, <2 x float> %fs, <2 x i32> %is) {
  call i32 @_Z5isnanf(float %f)
  call <2 x i32> @_Z5isnanDv2_f(<2 x float> %fs)
  call i32 @_Z3anyDv2_i(<2 x i32> %is)
  ret void
}

; CHECK: OpExtInst {{.*}} erf %
; CHECK: OpExtInst {{.*}} erf %
; CHECK: OpExtInst {{.*}} rint
; CHECK: %[[#ROUNDED:]] = OpExtInst {{.*}} round
; CHECK: OpConvertFToS %[[#]] %[[#ROUNDED]]
; CHECK: %[[#SINE:]] = OpExtInst {{.*}} sincos
; CHECK: OpStore %[[#]] %[[#SINE]]
define void @libm(float %f, double %d, ptr %p, ptr %q) {
  call float @erff(float %f)
  call double @erf(double %d)
  call float @nearbyintf(float %f)
  call i64 @lround(double %d)
  call void @sincosf(float %f, ptr %p, ptr %q)
  ret void
}

declare i32 @_Z3maxii(i32, i32)
declare i32 @_Z3maxjj(i32, i32)
declare float @_Z3maxff(float, float)
declare <2 x i32> @_Z3minDv2_jj(<2 x i32>, i32)
declare i64 @_Z8upsampleij(i32, i32)
declare <2 x float> @_Z5frexpDv2_fPU3AS1Dv2_i(<2 x float>, ptr addrspace(1))
declare float @_Z3dotDv2_fS_(<2 x float>, <2 x float>)
declare float @_Z3dotff(float, float)
declare i32 @_Z5isnanf(float)
declare <2 x i32> @_Z5isnanDv2_f(<2 x float>)
declare i32 @_Z3anyDv2_i(<2 x i32>)
declare float @erff(float)
declare double @erf(double)
declare float @nearbyintf(float)
declare i64 @lround(double)
declare void @sincosf(float, ptr, ptr)
