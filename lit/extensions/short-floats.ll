; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_bfloat16_conversion,+SPV_INTEL_tensor_float32_conversion %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_bfloat16_conversion,+SPV_INTEL_tensor_float32_conversion %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:          OpConvertFToBF16INTEL
; ON:          OpConvertBF16ToFINTEL
; ON:          OpRoundFToTF32INTEL
; OFF-COUNT-2: OpIsNan

define spir_func <4 x float> @f(<4 x float> %x) {
  %bits = call <4 x i16> @__spirv_ConvertFToBF16INTEL(<4 x float> %x)
  %back = call <4 x float> @__spirv_ConvertBF16ToFINTEL(<4 x i16> %bits)
  %rounded = call <4 x float> @__spirv_RoundFToTF32INTEL(<4 x float> %back)
  ret <4 x float> %rounded
}

declare <4 x i16> @__spirv_ConvertFToBF16INTEL(<4 x float>)
declare <4 x float> @__spirv_ConvertBF16ToFINTEL(<4 x i16>)
declare <4 x float> @__spirv_RoundFToTF32INTEL(<4 x float>)
