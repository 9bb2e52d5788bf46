; RUN: spirv-llc -mtriple=spirv64 -O0 %s -o - | FileCheck %s --check-prefix=KEPT
; RUN: spirv-llc -mtriple=spirv64 -O0 --prepare=all %s -o - | FileCheck %s --check-prefix=KEPT
; RUN: spirv-llc -mtriple=spirv64 -O1 %s -o - | FileCheck %s --implicit-check-not=dead_
; RUN: spirv-llc -mtriple=spirv64 -O1 %s -filetype=obj -o - | spirv-val -

; KEPT-DAG: OpName %[[#]] "dead_variable"
; KEPT-DAG: OpName %[[#]] "dead_function"
; KEPT-DAG: OpPhi
; KEPT-DAG: OpIMul
; CHECK-DAG: "exported_variable" Export
; CHECK-DAG: "exported_function" Export
@dead_variable = internal addrspace(1) global i32 1
@exported_variable = addrspace(1) global i32 2

define internal i32 @dead_function() {
  %r = load i32, ptr addrspace(1) @dead_variable
  ret i32 %r
}

declare spir_func float @_Z5fractfPf(float, ptr)
declare spir_func i32 @unknown()

; CHECK: OpLabel
; CHECK-NEXT: OpBranch
; CHECK-NEXT: OpLabel
; CHECK-NEXT: OpLoad {{.*}} Volatile
; CHECK-NOT: {{OpLoad|OpIMul|OpIAdd}}
; CHECK: OpAtomicIAdd
; CHECK: OpExtInst {{.*}} fract
; CHECK-NEXT: OpFunctionCall
define void @exported_function(i1 %again, ptr %p) {
entry:
  %variable = alloca i32
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %volatile = load volatile i8, ptr %p
  %next = add i32 %count, 1
  %plain = load i32, ptr addrspace(1) @dead_variable
  %product = mul i32 %plain, %count
  %old = atomicrmw add ptr addrspace(1) @exported_variable, i32 1 monotonic
  %fraction = call spir_func float @_Z5fractfPf(float 1.5, ptr %p)
  %result = call spir_func i32 @unknown()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
