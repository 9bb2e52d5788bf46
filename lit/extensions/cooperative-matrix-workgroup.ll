; A matrix that is spread over a work-group needs that group's size.
; RUN: not spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_KHR_cooperative_matrix %s -o - 2>&1 | FileCheck %s

; CHECK:     error: a cooperative matrix with Workgroup scope requires a work-group size for every kernel
; CHECK:     'free'
; CHECK-NOT: error
define spir_kernel void @fixed() !reqd_work_group_size !{i32 64, i32 1, i32 1} {
  %slot = alloca target("spirv.CooperativeMatrixKHR", float, 2, 8, 8, 0)
  ret void
}

define spir_kernel void @free() {
  ret void
}
