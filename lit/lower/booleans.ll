; i1 is a Boolean as a value, and a byte in memory and as a kernel argument.
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv32v1.0 %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.6 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#I8:]] = OpTypeInt 8 0
; CHECK-DAG: %[[#TRUE:]] = OpConstant %[[#I8]] 1
; CHECK: OpFunctionParameter %[[#I8]]
; CHECK: %[[#FLAG:]] = OpINotEqual
; CHECK: %[[#SUM:]] = OpLogicalNotEqual %[[#]] %[[#FLAG]]
; CHECK: OpSelect %[[#I8]] %[[#SUM]] %[[#TRUE]]
; CHECK: OpStore
define spir_kernel void @k(i1 %flag, ptr addrspace(1) %p) {
  %sum = add i1 %flag, true
  store i1 %sum, ptr addrspace(1) %p
  ret void
}

; A vector of them is packed: eight lanes are one byte.
; CHECK: OpFunction
; CHECK: OpLoad %[[#I8]]
; CHECK-NOT: OpLoad
define spir_func <8 x i1> @packed(ptr addrspace(1) %p) {
  %r = load <8 x i1>, ptr addrspace(1) %p
  ret <8 x i1> %r
}
