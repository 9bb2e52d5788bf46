; A function is the user's if the module defines it, if it is in a namespace, if it takes a class, or if
; it has a plain name that C does not reserve.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --implicit-check-not="OpExtInst %"
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: LinkageAttributes "_ZN4mine3sinEf" Import
; CHECK-DAG: LinkageAttributes "_Z6lengthP4Vec3" Import
; CHECK-DAG: LinkageAttributes "_Z3maxIiET_S0_S0_" Import
; CHECK-DAG: LinkageAttributes "step" Import
; CHECK-DAG: LinkageAttributes "_Z13convert_colorf" Import
; CHECK-COUNT-6: OpFunctionCall

define float @_Z3cosf(float %x) {
  ret float %x
}

define void @calls(ptr %p) {
  call float @_Z3cosf(float 1.0)
  call float @_ZN4mine3sinEf(float 1.0)
  call float @_Z6lengthP4Vec3(ptr %p)
  call i32 @_Z3maxIiET_S0_S0_(i32 1, i32 2)
  call float @step(float 1.0, float 2.0)
  call i32 @_Z13convert_colorf(float 1.0)
  ret void
}

declare float @_ZN4mine3sinEf(float)
declare float @_Z6lengthP4Vec3(ptr)
declare i32 @_Z3maxIiET_S0_S0_(i32, i32)
declare float @step(float, float)
declare i32 @_Z13convert_colorf(float)
