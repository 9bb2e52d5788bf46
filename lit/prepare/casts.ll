; RUN: spirv-llc -mtriple=spirv64 -O1 %s -o - | FileCheck %s --implicit-check-not=OpBitcast
; RUN: spirv-llc -mtriple=spirv64 -O1 %s -filetype=obj -o - | spirv-val -

; CHECK-DAG: %[[#I32:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#I64:]] = OpTypeInt 64 0
; CHECK-DAG: %[[#WORDS:]] = OpTypePointer CrossWorkgroup %[[#I32]]
; CHECK-DAG: %[[#SLOT:]] = OpTypePointer Function %[[#WORDS]]
; CHECK-DAG: %[[#THREE:]] = OpConstant %[[#I64]] 3{{$}}
; CHECK-DAG: %[[#MINUS_ONE:]] = OpConstant %[[#I64]] 18446744073709551615

; CHECK: OpLabel
; CHECK-NEXT: %[[#CAST:]] = OpBitcast %[[#WORDS]]
; CHECK: OpStore %[[#CAST]]
; CHECK: OpStore %[[#CAST]]
define spir_func void @one_cast_for_all_blocks(ptr addrspace(1) %p, i1 %c) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr addrspace(1) %p
  ret void
right:
  store i32 2, ptr addrspace(1) %p
  ret void
}

; CHECK: %[[#BASE:]] = OpBitcast %[[#WORDS]]
; CHECK-NEXT: OpInBoundsPtrAccessChain %[[#WORDS]] %[[#BASE]] %[[#THREE]]
; CHECK: OpPtrAccessChain %[[#WORDS]] %[[#BASE]] %[[#MINUS_ONE]]
; CHECK: OpPhi %[[#WORDS]]
define spir_func i32 @whole_steps(ptr addrspace(1) %p, i1 %c) {
entry:
  %later = getelementptr inbounds i8, ptr addrspace(1) %p, i64 12
  br i1 %c, label %other, label %join
other:
  %earlier = getelementptr i8, ptr addrspace(1) %p, i32 -4
  br label %join
join:
  %q = phi ptr addrspace(1) [ %later, %entry ], [ %earlier, %other ]
  %r = load i32, ptr addrspace(1) %q
  ret i32 %r
}

; CHECK: %[[#ODD:]] = OpPtrAccessChain
; CHECK-NEXT: OpBitcast %[[#WORDS]] %[[#ODD]]
define spir_func i32 @half_a_step(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 6
  %r = load i32, ptr addrspace(1) %q, align 2
  ret i32 %r
}

; CHECK: OpVariable %[[#SLOT]]
; CHECK: OpBitcast %[[#WORDS]]
; CHECK-COUNT-2: OpLoad %[[#WORDS]]
define spir_func void @variable(ptr addrspace(1) %p) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %p, ptr %slot
  %first = load ptr addrspace(1), ptr %slot
  store i32 1, ptr addrspace(1) %first
  %second = load ptr addrspace(1), ptr %slot
  store i32 2, ptr addrspace(1) %second
  ret void
}

; CHECK: %[[#ESCAPES:]] = OpVariable %[[#SLOT]]
; CHECK-NEXT: OpBitcast %[[#]] %[[#ESCAPES]]
; CHECK-COUNT-2: OpLoad %[[#WORDS]] %[[#ESCAPES]]
define spir_func void @variable_escapes() {
  %slot = alloca ptr addrspace(1)
  call spir_func void @initialise(ptr %slot)
  %first = load ptr addrspace(1), ptr %slot
  store i32 1, ptr addrspace(1) %first
  %second = load ptr addrspace(1), ptr %slot
  store i32 2, ptr addrspace(1) %second
  ret void
}

; CHECK: OpPtrCastToGeneric
; CHECK-NEXT: %[[#BYTES:]] = OpBitcast
; CHECK-NEXT: OpGenericPtrMemSemantics %[[#I32]] %[[#BYTES]]
define spir_func i32 @fence_of_bytes() {
  %slot = alloca i32
  %word = addrspacecast ptr %slot to ptr addrspace(4)
  %fence = call spir_func i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %word)
  ret i32 %fence
}

declare spir_func void @initialise(ptr)
declare spir_func i32 @_Z9get_fencePU3AS4v(ptr addrspace(4))
