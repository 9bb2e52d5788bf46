; RUN: spirv-llc -mtriple=spirv64 --spirv-ext=+SPV_KHR_bfloat16 %s -o - | FileCheck %s
; RUN: spirv-llc -mtriple=spirv64 --spirv-ext=+SPV_KHR_bfloat16 %s -filetype=obj -o - | spirv-val -

; CHECK: OpDecorate %[[#]] LinkageAttributes "a\"b\\c é" Export
@"a\22b\\c é" = addrspace(1) global [2 x i64] [i64 -1, i64 4294967296]
; CHECK-DAG: OpConstant %[[#]] 18446744073709551615
; CHECK-DAG: OpConstant %[[#]] 4294967296

@floats = addrspace(1) global [5 x float] [float -0.0, float 0x3FB99999A0000000, float 0x36A0000000000000,
                                           float 0xFFF0000000000000, float 0x7FF0000020000000]
; CHECK-DAG: OpConstant %[[#]] -0{{$}}
; CHECK-DAG: OpConstant %[[#]] 0.10000000149011612
; CHECK-DAG: OpConstant %[[#]] 1.4012984643248171e-45
; CHECK-DAG: OpConstant %[[#]] -0x1p+128
; CHECK-DAG: OpConstant %[[#]] 0x1.000002p+128

@doubles = addrspace(1) global [3 x double] [double 1.0e100, double 0x1, double 0x7FF8000000000001]
; CHECK-DAG: OpConstant %[[#]] 1e+100
; CHECK-DAG: OpConstant %[[#]] 4.9406564584124654e-324
; CHECK-DAG: OpConstant %[[#]] 0x1.8000000000001p+1024

@halves = addrspace(1) global [4 x half] [half 1.5, half 0xH0001, half 0xH7BFF, half 0xHFE01]
; CHECK-DAG: OpConstant %[[#]] 1.5{{$}}
; CHECK-DAG: OpConstant %[[#]] 5.9604644775390625e-08
; CHECK-DAG: OpConstant %[[#]] 65504
; CHECK-DAG: OpConstant %[[#]] -0x1.804p+16

@bfloats = addrspace(1) global [3 x bfloat] [bfloat 3.0, bfloat 0xR0001, bfloat 0xR7FC1]
; CHECK-DAG: OpTypeFloat 16 BFloat16KHR{{$}}
; CHECK-DAG: OpConstant %[[#]] 9.1835496157991212e-41
; CHECK-DAG: OpConstant %[[#]] 0x1.82p+128

define spir_func void @f(i64 %x, ptr addrspace(1) %p) {
; CHECK: OpSwitch %[[#]] %[[#]] 18446744073709551614 %[[#]] 1 %[[#]]{{$}}
  switch i64 %x, label %done [i64 -2, label %store
                              i64 1, label %store]
store:
; CHECK: OpStore %[[#]] %[[#]] Volatile|Aligned 16
  store volatile i64 %x, ptr addrspace(1) %p, align 16
  br label %done
done:
  ret void
}
