; The bound of a division passes to the instruction that replaces it.
; DEFINE: %{compile} = spirv-llc -mtriple=spirv64 --prepare=+fdiv --spirv-ext=+SPV_INTEL_fp_max_error %s -o -
; RUN: %{compile} | FileCheck %s
; RUN: %{compile} -filetype=obj | spirv-val -

; CHECK: OpDecorate %[[#R:]] FPMaxErrorDecorationINTEL
; CHECK-NOT: FPMaxErrorDecorationINTEL
; CHECK: %[[#R]] = OpExtInst %[[#]] %[[#]] rsqrt
define float @f(float %x) {
  %s = call contract float @llvm.sqrt(float %x), !fpmath !{float 3.0}
  %r = fdiv contract float 1.0, %s, !fpmath !{float 2.5}
  ret float %r
}
