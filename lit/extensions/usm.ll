; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_usm_storage_classes %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_usm_storage_classes %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=DeviceOnly
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON-DAG: OpTypePointer DeviceOnlyINTEL
; ON-DAG: OpTypePointer HostOnlyINTEL
; ON:     OpPtrCastToCrossWorkgroupINTEL
; OFF:    OpTypePointer CrossWorkgroup

define spir_kernel void @k(ptr addrspace(5) %device, ptr addrspace(6) %host) {
  %global = addrspacecast ptr addrspace(5) %device to ptr addrspace(1)
  %value = load i32, ptr addrspace(1) %global
  store i32 %value, ptr addrspace(6) %host
  ret void
}

; Device memory is global memory, so these two may overlap.
; ON-NOT: OpCopyMemorySized
; ON:     OpFunctionCall
define spir_kernel void @move(ptr addrspace(5) %device, ptr addrspace(1) %global, i64 %size) {
  call void @llvm.memmove(ptr addrspace(1) %global, ptr addrspace(5) %device, i64 %size, i1 false)
  ret void
}
