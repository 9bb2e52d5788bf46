; DEFINE: %{ext} = --spirv-ext=+SPV_KHR_no_integer_wrap_decoration
; RUN: spirv-llc -mtriple=spirv32 --spirv-ext=all %s -o - | FileCheck %s --implicit-check-not=OpExtension
; RUN: spirv-llc -mtriple=spirv32v1.4 %{ext} %s -o - | FileCheck %s --implicit-check-not=OpExtension
; RUN: spirv-llc -mtriple=spirv32 %{ext} %s -o - | FileCheck %s --check-prefixes=CHECK,EXT
; RUN: spirv-llc -mtriple=spirv32v1.3 %{ext} %s -o - | FileCheck %s --check-prefixes=CHECK,EXT
; RUN: spirv-llc -mtriple=spirv32v1.3 %s -o - | not grep Wrap
; RUN: spirv-llc -mtriple=spirv32v1.3 --spirv-ext=all %s -filetype=obj -o - | spirv-val -

; EXT:        OpExtension "SPV_KHR_no_integer_wrap_decoration"
; CHECK:      OpDecorate %[[#ADD:]] NoSignedWrap
; CHECK-NEXT: OpDecorate %[[#SHIFT:]] NoSignedWrap
; CHECK-NEXT: OpDecorate %[[#SHIFT]] NoUnsignedWrap
; CHECK-NOT:  OpDecorate
; CHECK:      %[[#ADD]] = OpIAdd
; CHECK:      %[[#SHIFT]] = OpShiftLeftLogical

define spir_func i16 @f(i32 %x) {
  %add = add nsw i32 %x, 1
  %shift = shl nuw nsw i32 %add, 2
  %short = trunc nuw nsw i32 %shift to i16
  ret i16 %short
}
