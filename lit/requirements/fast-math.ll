; RUN: spirv-llc -mtriple=spirv32 %s -o - | FileCheck %s --check-prefixes=CHECK,CORE --implicit-check-not=FPFastMathMode
; RUN: spirv-llc -mtriple=spirv32v1.6 %s -o - | FileCheck %s --check-prefixes=CHECK,CORE,WIDE --implicit-check-not=FPFastMathMode
; RUN: spirv-llc -mtriple=spirv32 --spirv-ext=+SPV_KHR_float_controls2 %s -o - | FileCheck %s --check-prefixes=CHECK,EXT,WIDE --implicit-check-not=FPFastMathMode
; RUN: spirv-llc -mtriple=spirv32v1.0 --spirv-ext=+SPV_KHR_float_controls2 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv32v1.6 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv32 --spirv-ext=+SPV_KHR_float_controls2 %s -filetype=obj -o - | spirv-val -

; EXT:   OpCapability FloatControls2
; CHECK: OpDecorate %[[#SOME:]] FPFastMathMode NotInf|AllowRecip{{$}}
; CORE:  OpDecorate %[[#ALL:]] FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast{{$}}
; EXT:   OpDecorate %[[#ALL:]] FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform{{$}}
; CORE:  OpDecorate %[[#REASSOC:]] FPFastMathMode NSZ{{$}}
; EXT:   OpDecorate %[[#REASSOC:]] FPFastMathMode NSZ|AllowReassoc{{$}}
; WIDE:  OpDecorate %[[#]] FPFastMathMode NotNaN{{$}}

define spir_func i1 @f(float %x, float %y) {
; CHECK: %[[#SOME]] = OpFDiv
  %some = fdiv ninf arcp float %x, %y
; CHECK: %[[#ALL]] = OpFMul
  %all = fmul fast float %x, %y
; CHECK: %[[#REASSOC]] = OpFSub
  %reassoc = fsub reassoc nsz float %all, %y
  ; The division must round on its own, so the sum may not contract with it.
  %sum = fadd contract float %some, %reassoc
  %less = fcmp nnan olt float %sum, %x
  ret i1 %less
}
