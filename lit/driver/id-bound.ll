; The limit on ids is the consumer's to state, and is exact.
; RUN: spirv-llc -mtriple=spirv64 --max-id-bound=6 --validate %s -o - | FileCheck %s
; RUN: not spirv-llc -mtriple=spirv64 --max-id-bound=5 %s -o - 2>&1 | FileCheck %s --check-prefix=OVER

; CHECK: %5 = OpLabel
; OVER: error: the module's id bound, 6, exceeds the limit of 5
; OVER: raise --max-id-bound

define spir_func void @f() {
  ret void
}
