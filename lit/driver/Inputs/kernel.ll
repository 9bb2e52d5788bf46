target triple = "spirv64-unknown-unknown"

; The load has no alignment, so it takes one from the data layout.
define spir_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %value = load i64, ptr addrspace(1) %from
  store i64 %value, ptr addrspace(1) %to
  ret void
}
