; Every pointer of a module has one width, so offsets computed for another would be wrong.
; RUN: not spirv-llc -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s

; CHECK: error: a data layout in which address space 3 has pointers of another size

target datalayout = "e-p1:64:64-p3:32:32-i64:64"

define ptr addrspace(1) @field(ptr addrspace(1) %p) {
  %q = getelementptr { ptr addrspace(3), i32 }, ptr addrspace(1) %p, i32 0, i32 1
  ret ptr addrspace(1) %q
}
