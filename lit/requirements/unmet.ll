; One run reports every unmet need, where it arises and the flag that would allow it.
; RUN: not spirv-llc -O0 -mtriple=spirv32 --target-env=opencl1.2embedded %s -o - 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: spirv-llc -O0 -mtriple=spirv32 --target-env=opencl2.0 %s -filetype=obj -o - | spirv-val --target-env opencl2.0 -

; CHECK: error: {{.*}}a 64-bit integer requires the capability Int64, which opencl1.2embedded lacks
; CHECK: %long = zext i32 %x to i64
; CHECK: pass --target-env=opencl1.2{{$}}
define spir_func i32 @wide(i32 %x) {
  %long = zext i32 %x to i64
  %square = mul i64 %long, %long
  %short = trunc i64 %square to i32
  ret i32 %short
}

; CHECK: error: {{.*}}the storage class Generic requires the capability GenericPointer, which opencl1.2embedded lacks
; CHECK: %generic = addrspacecast
; CHECK: pass --target-env=opencl2.0{{$}}
define spir_kernel void @anywhere(ptr addrspace(1) %p) {
  %generic = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %generic
  ret void
}
