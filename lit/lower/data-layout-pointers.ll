; What a data layout says about pointers.
; RUN: split-file %s %t
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/stack.ll -o - | FileCheck %s --implicit-check-not=CrossWorkgroup
; RUN: spirv-llc -O0 -mtriple=spirv64 %t/stack.ll -filetype=obj -o - | spirv-val -
; RUN: not spirv-llc -mtriple=spirv64 %t/index.ll -o - 2>&1 | FileCheck %s --check-prefix=INDEX

;--- stack.ll
; CHECK: OpPtrCastToGeneric
target datalayout = "e-i64:64-A5"
declare void @use(ptr addrspace(5))
define void @f() {
  %own = alloca i32, addrspace(5)
  call void @use(ptr addrspace(5) %own)
  ret void
}

;--- index.ll
; INDEX: error: a data layout in which address space 1 has indices that are narrower than its pointers
target datalayout = "e-p1:64:64:64:32"
define void @f(ptr addrspace(1) %p) {
  ret void
}
