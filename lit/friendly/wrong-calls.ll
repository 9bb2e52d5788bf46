; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s

; CHECK: `__spirv_FMod` is declared with a wrong signature: found (int, int) -> int
declare i32 @__spirv_FMod(i32, i32)
define void @FMod() {
  call i32 @__spirv_FMod(i32 1, i32 2)
  ret void
}

; CHECK: `__spirv_ocl_s_max` is declared with a wrong signature: it takes integers
declare float @__spirv_ocl_s_max(float, float)
define void @ocl_s_max() {
  call float @__spirv_ocl_s_max(float 1.0, float 2.0)
  ret void
}

; CHECK: `__spirv_ConvertFToS` is declared with a wrong signature: the result and argument must have
declare <2 x i32> @__spirv_ConvertFToS(float)
define void @ConvertFToS() {
  call <2 x i32> @__spirv_ConvertFToS(float 1.0)
  ret void
}

; CHECK: `__spirv_Load` is declared with a wrong signature: it has too few arguments
declare i32 @__spirv_Load(ptr, i32)
define void @Load() {
  call i32 @__spirv_Load(ptr null, i32 2)
  ret void
}

; CHECK: `__spirv_Store` is called with a wrong argument: an alignment must be
declare void @__spirv_Store(ptr, i32, i32, i32)
define void @Store() {
  call void @__spirv_Store(ptr null, i32 0, i32 2, i32 3)
  ret void
}

; CHECK: `__spirv_GroupIAdd` is called with a wrong argument: its GroupOperation operand must be a constant
declare i32 @__spirv_GroupIAdd(i32, i32, i32)
define void @GroupIAdd(i32 %n) {
  call i32 @__spirv_GroupIAdd(i32 2, i32 %n, i32 1)
  ret void
}

; CHECK: `__spirv_GroupAny` is called with a wrong argument: the scope of execution must be
declare i1 @__spirv_GroupAny(i32, i1)
define void @GroupAny() {
  call i1 @__spirv_GroupAny(i32 1, i1 true)
  ret void
}

; CHECK: `__spirv_MemoryBarrier` is called with a wrong argument: 77 is no Scope
declare void @__spirv_MemoryBarrier(i32, i32)
define void @MemoryBarrier() {
  call void @__spirv_MemoryBarrier(i32 77, i32 0)
  ret void
}

; CHECK: `__spirv_AtomicIAdd` is called with a wrong argument: memory semantics may have only one order
declare i32 @__spirv_AtomicIAdd(ptr, i32, i32, i32)
define void @AtomicIAdd() {
  call i32 @__spirv_AtomicIAdd(ptr null, i32 1, i32 6, i32 1)
  ret void
}

; CHECK: `__spirv_SpecConstant` is called with a wrong argument: the id and the default value must be
declare i32 @__spirv_SpecConstant(i32, i32)
define void @SpecConstant(i32 %n) {
  call i32 @__spirv_SpecConstant(i32 0, i32 %n)
  ret void
}

; CHECK: a call that stands for OpKill in a kernel cannot be expressed
declare void @__spirv_Kill()
define void @Kill() {
  call void @__spirv_Kill()
  ret void
}
