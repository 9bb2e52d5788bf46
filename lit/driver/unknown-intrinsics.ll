; RUN: not spirv-llc %s -o - 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: not spirv-llc %s -o - --spv-allow-unknown-intrinsics=llvm.other 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: spirv-llc %s -o - --spv-allow-unknown-intrinsics=llvm.other,llvm.vendor | FileCheck %s
; RUN: spirv-llc llvm-spirv %s -o - --spirv-allow-unknown-intrinsics | spirv-val -

; REFUSED: error: the intrinsic llvm.vendor.lane
; CHECK:   OpDecorate %[[#LANE:]] LinkageAttributes "llvm.vendor.lane" Import
; CHECK:   OpFunctionCall %[[#]] %[[#LANE]]

target triple = "spirv64"

declare i32 @llvm.vendor.lane()

define i32 @lane() {
  %lane = call i32 @llvm.vendor.lane()
  ret i32 %lane
}
