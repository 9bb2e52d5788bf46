; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_expect_assume %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_expect_assume %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON-COUNT-2: OpAssumeTrueKHR
; ON-COUNT-2: OpExpectKHR
; OFF:        OpFunctionParameter
; OFF:        %[[#X:]] = OpFunctionParameter
; OFF:        OpReturnValue %[[#X]]

define spir_func i32 @f(i1 %holds, i32 %x) {
  call void @llvm.assume(i1 %holds)
  call void @__spirv_AssumeTrueKHR(i1 %holds)
  %first = call i32 @llvm.expect(i32 %x, i32 1)
  %second = call i32 @__spirv_ExpectKHR(i32 %first, i32 1)
  ret i32 %second
}

declare void @__spirv_AssumeTrueKHR(i1)
declare i32 @__spirv_ExpectKHR(i32, i32)
