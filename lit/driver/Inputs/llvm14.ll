; llvm14.bc is this file through the llvm-as of LLVM 14, which still has typed pointers.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @count_zeros(i32 addrspace(1)* %p) {
  %next = getelementptr i32, i32 addrspace(1)* %p, i64 1
  %value = load i32, i32 addrspace(1)* %next, align 4
  %zeros = call i32 @llvm.ctlz.i32(i32 %value, i1 false)
  store i32 %zeros, i32 addrspace(1)* %p, align 4
  ret void
}

declare i32 @llvm.ctlz.i32(i32, i1)
