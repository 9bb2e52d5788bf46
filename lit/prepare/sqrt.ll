; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+sqrt
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK: OpExtInst {{.*}} native_sqrt
; CHECK-NEXT: OpReturnValue
define <4 x float> @approximate(<4 x float> %x) {
  %r = call afn <4 x float> @llvm.sqrt(<4 x float> %x)
  ret <4 x float> %r
}

; CHECK: OpExtInst {{.*}} native_sqrt
define float @unsafe_function(float %x) "unsafe-fp-math"="true" {
  %r = call float @llvm.sqrt(float %x)
  ret float %r
}

; CHECK: OpExtInst {{.*}} half_sqrt
define float @loose_bound(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.sqrt(float %x), !fpmath !{float 8192.0}
  ret float %r
}

; CHECK: OpExtInst {{.*}} half_sqrt
define float @mode_of_every_type(float %x) "denormal-fp-math"="preserve-sign" {
  %r = call float @llvm.sqrt(float %x), !fpmath !{float 8192.0}
  ret float %r
}

;--- stays.ll
define float @every_flag_but_afn(float %x) {
  %r = call nnan ninf nsz arcp contract reassoc float @llvm.sqrt(float %x)
  ret float %r
}

define float @one_ulp_short(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.sqrt(float %x), !fpmath !{float 8191.0}
  ret float %r
}

define float @keeps_denormals(float %x) {
  %r = call float @llvm.sqrt(float %x), !fpmath !{float 8192.0}
  ret float %r
}

define float @keeps_denormal_operands(float %x) "denormal-fp-math-f32"="preserve-sign,ieee" {
  %r = call float @llvm.sqrt(float %x), !fpmath !{float 8192.0}
  ret float %r
}

define float @float_mode_wins(float %x) "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee" {
  %r = call float @llvm.sqrt(float %x), !fpmath !{float 8192.0}
  ret float %r
}

define double @no_native_double(double %x) {
  %r = call fast double @llvm.sqrt(double %x)
  ret double %r
}
