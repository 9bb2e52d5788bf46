; A builtin that is declared or called wrongly is refused with the reason.
; RUN: not spirv-llc -O0 -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s

; CHECK: the builtin `sin` is declared with a wrong signature: found (int) -> int, expected (T) -> T where T is a floating-point scalar or vector
define void @wrong_type() {
  call i32 @_Z3sini(i32 0)
  ret void
}

; CHECK: the builtin `get_global_id` is declared with a wrong signature: found () -> long, expected (int) -> size_t
define void @missing_argument() {
  call i64 @_Z13get_global_idv()
  ret void
}

; CHECK: the builtin `atomic_inc` is declared with a wrong signature: found (constant pointer) -> int, expected (non-constant pointer) -> T
define void @wrong_address_space(ptr addrspace(2) %p) {
  call i32 @_Z10atomic_incPU3AS2Vi(ptr addrspace(2) %p)
  ret void
}

; CHECK: the builtin `convert_int4` is declared with a wrong signature: it returns the type in its name
define void @wrong_result() {
  call <2 x i32> @_Z12convert_int4Dv2_f(<2 x float> zeroinitializer)
  ret void
}

; CHECK: the builtin `sub_group_clustered_reduce_add` is called with a wrong argument: the cluster size must be a constant power of two
define void @wrong_argument() {
  call i32 @_Z30sub_group_clustered_reduce_addij(i32 0, i32 3)
  ret void
}

declare i32 @_Z3sini(i32)
declare i64 @_Z13get_global_idv()
declare i32 @_Z10atomic_incPU3AS2Vi(ptr addrspace(2))
declare <2 x i32> @_Z12convert_int4Dv2_f(<2 x float>)
declare i32 @_Z30sub_group_clustered_reduce_addij(i32, i32)
