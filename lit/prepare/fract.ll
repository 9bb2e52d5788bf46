; RUN: split-file %s %t
; DEFINE: %{on} = spirv-llc -mtriple=spirv64 --prepare=none,+fract
; RUN: %{on} %t/fires.ll -o - | FileCheck %s
; RUN: %{on} %t/fires.ll -filetype=obj -o - | spirv-val -
; RUN: %{on} %t/stays.ll -o %t/stays.spvt
; RUN: %{on} --prepare=none %t/stays.ll -o - | diff - %t/stays.spvt

;--- fires.ll
; CHECK: %[[#X:]] = OpFunctionParameter
; CHECK-NEXT: OpLabel
; CHECK-NEXT: %[[#FLOOR:]] = OpVariable
; CHECK-NEXT: %[[#R:]] = OpExtInst {{.*}} fract %[[#X]] %[[#FLOOR]]
; CHECK-NEXT: OpReturnValue %[[#R]]
define float @flags_exclude_everything(float %x) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub float %x, %floor
  %min = call nnan nsz float @llvm.minnum(float %sub, float 0x3FEFFFFFE0000000)
  ret float %min
}

; CHECK: %[[#R:]] = OpExtInst {{.*}} fract
; CHECK-NEXT: OpFAdd %[[#]] %[[#R]]
; CHECK-NEXT: OpReturnValue
define float @nan_select_and_signed_zero(float %x) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub ninf float %x, %floor
  %min = call float @llvm.minnum(float %sub, float 0x3FEFFFFFE0000000)
  %nan = fcmp uno float %x, 0.0
  %r = select i1 %nan, float %x, float %min
  ret float %r
}

; CHECK: OpExtInst {{.*}} fract
; CHECK-NEXT: OpFAdd
; CHECK-NEXT: OpReturnValue
define float @both_selects(float %x) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub float %x, %floor
  %min = call float @llvm.minnum(float %sub, float 0x3FEFFFFFE0000000)
  %number = fcmp ord float %x, %x
  %inner = select i1 %number, float %min, float %x
  %abs = call float @llvm.fabs(float %x)
  %infinite = fcmp oeq float %abs, 0x7FF0000000000000
  %r = select i1 %infinite, float 0.0, float %inner
  ret float %r
}

; CHECK: OpExtInst {{.*}} fract
; CHECK-NEXT: OpReturnValue
define <2 x double> @vector(<2 x double> %x) {
  %floor = call <2 x double> @llvm.floor(<2 x double> %x)
  %sub = fsub fast <2 x double> %x, %floor
  %min = call <2 x double> @llvm.minnum(<2 x double> splat (double 0x3FEFFFFFFFFFFFFF), <2 x double> %sub)
  ret <2 x double> %min
}

;--- stays.ll
define float @nan_would_differ(float %x) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub ninf float %x, %floor
  %min = call float @llvm.minnum(float %sub, float 0x3FEFFFFFE0000000)
  ret float %min
}

define float @infinity_would_differ(float %x) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub float %x, %floor
  %min = call ninf float @llvm.minnum(float %sub, float 0x3FEFFFFFE0000000)
  %nan = fcmp uno float %x, 0.0
  %r = select i1 %nan, float %x, float %min
  ret float %r
}

define float @select_tests_something_else(float %x, float %y) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub ninf float %x, %floor
  %min = call float @llvm.minnum(float %sub, float 0x3FEFFFFFE0000000)
  %nan = fcmp uno float %x, %y
  %r = select i1 %nan, float %x, float %min
  ret float %r
}

define float @limit_is_one_bit_off(float %x) {
  %floor = call float @llvm.floor(float %x)
  %sub = fsub fast float %x, %floor
  %min = call float @llvm.minnum(float %sub, float 0x3FEFFFFFC0000000)
  ret float %min
}
