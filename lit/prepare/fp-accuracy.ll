; RUN: spirv-llc -mtriple=spirv64 -O0 --fp-accuracy=ieee %s -o - | FileCheck %s
; RUN: spirv-llc -mtriple=spirv64 -O2 --fp-accuracy=ieee %s -o - | FileCheck %s
; RUN: spirv-llc -mtriple=spirv64 --fp-accuracy=ieee %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=DEFAULT
; DEFAULT-NOT: Float64

; CHECK: OpCapability Float64
; CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK-DAG: %[[#DOUBLE:]] = OpTypeFloat 64

; CHECK: %[[#QUOTIENT:]] = OpFDiv %[[#DOUBLE]]
; CHECK-NEXT: OpFConvert %[[#FLOAT]] %[[#QUOTIENT]]
; CHECK: %[[#ROOT:]] = OpExtInst %[[#DOUBLE]] %[[#]] sqrt
; CHECK-NEXT: OpFConvert %[[#FLOAT]] %[[#ROOT]]
define float @no_bound(float %a, float %b) {
  %q = fdiv float %a, %b
  %r = call float @llvm.sqrt(float %q)
  ret float %r
}

; CHECK: OpFDiv %[[#DOUBLE]]
; CHECK: OpExtInst %[[#DOUBLE]] %[[#]] sqrt
define float @tighter_than_opencl(float %a, float %b) {
  %q = fdiv float %a, %b, !fpmath !{float 2.0}
  %r = call float @llvm.sqrt(float %q), !fpmath !{float 2.5}
  ret float %r
}

; CHECK: OpFDiv %[[#FLOAT]]
; CHECK-NEXT: OpExtInst %[[#FLOAT]] %[[#]] sqrt
; CHECK-NEXT: OpFDiv %[[#FLOAT]]
define float @as_loose_as_opencl(float %a, float %b) {
  %q = fdiv float %a, %b, !fpmath !{float 2.5}
  %s = call float @llvm.sqrt(float %q), !fpmath !{float 3.0}
  %r = fdiv afn float %s, %b
  ret float %r
}
