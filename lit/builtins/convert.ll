; Conversions, and vector loads and stores.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: OpDecorate %[[#NARROW:]] SaturatedConversion
; CHECK-DAG: OpDecorate %[[#UP:]] FPRoundingMode RTP
; CHECK-DAG: OpDecorate %[[#DOWN:]] FPRoundingMode RTN

; CHECK:      %[[#NARROW]] = OpSConvert
; CHECK-NEXT: OpSatConvertSToU
; CHECK-NEXT: OpSatConvertUToS
; CHECK-NEXT: OpUConvert
; CHECK-NEXT: OpSConvert
; CHECK-NEXT: %[[#UP]] = OpConvertFToU
; CHECK-NEXT: %[[#DOWN]] = OpConvertSToF
; CHECK-NEXT: OpReturn
define void @conversions(i32 %i, float %f) {
  call i8 @_Z16convert_char_sati(i32 %i)
  call i32 @_Z16convert_uint_sati(i32 %i)
  call i32 @_Z15convert_int_satj(i32 %i)
  call i64 @_Z16convert_long_satj(i32 %i)
  call i64 @_Z13convert_ulongi(i32 %i)
  call i32 @_Z16convert_uint_rtpf(float %f)
  call float @_Z17convert_float_rtni(i32 %i)
  call i32 @_Z12convert_uinti(i32 %i)
  call float @_Z17convert_float_rtzf(float %f)
  ret void
}

; CHECK: vloadn %[[#]] %[[#]] 3{{$}}
; CHECK: vstoren
; CHECK: vloada_halfn %[[#]] %[[#]] 3{{$}}
; CHECK: vstore_half_r %[[#]] %[[#]] %[[#]] RTZ
define void @vectors(i64 %i, ptr addrspace(1) %p, float %f) {
  %v = call <3 x i16> @_Z6vload3mPU3AS1Ks(i64 %i, ptr addrspace(1) %p)
  call void @_Z7vstore3Dv3_smPU3AS1s(<3 x i16> %v, i64 %i, ptr addrspace(1) %p)
  call <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64 %i, ptr addrspace(1) %p)
  call void @_Z15vstore_half_rtzfmPU3AS1Dh(float %f, i64 %i, ptr addrspace(1) %p)
  ret void
}

declare i8 @_Z16convert_char_sati(i32)
declare i32 @_Z16convert_uint_sati(i32)
declare i32 @_Z15convert_int_satj(i32)
declare i64 @_Z16convert_long_satj(i32)
declare i64 @_Z13convert_ulongi(i32)
declare i32 @_Z16convert_uint_rtpf(float)
declare float @_Z17convert_float_rtni(i32)
declare i32 @_Z12convert_uinti(i32)
declare float @_Z17convert_float_rtzf(float)
declare <3 x i16> @_Z6vload3mPU3AS1Ks(i64, ptr addrspace(1))
declare void @_Z7vstore3Dv3_smPU3AS1s(<3 x i16>, i64, ptr addrspace(1))
declare <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64, ptr addrspace(1))
declare void @_Z15vstore_half_rtzfmPU3AS1Dh(float, i64, ptr addrspace(1))
