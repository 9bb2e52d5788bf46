; RUN: rm -rf %t && mkdir %t
; RUN: spirv-llc -O0 --target-env=vulkan1.3 %s -filetype=null --reflection=- | FileCheck %s --check-prefixes=CHECK,ADDRESS
; RUN: spirv-llc -O0 --target-env=vulkan1.1 %s -filetype=obj --validate -o %t/k.spv --reflection=%t/k.json
; RUN: FileCheck %s --check-prefixes=CHECK,BOUND < %t/k.json

; CHECK:        "version": 1,
; ADDRESS-NEXT: "target_env": "vulkan1.3",
; BOUND-NEXT:   "target_env": "vulkan1.1",
; CHECK-NEXT:   "pointer_bits": 64,
; CHECK-NEXT:   "features": [
; ADDRESS:      "bufferDeviceAddress"
; CHECK:        "name": "quoted\"name",
; CHECK:        "ordinal": 0,
; ADDRESS-NEXT: "kind": "pointer_push_constant",
; ADDRESS-NEXT: "offset": 8,
; ADDRESS-NEXT: "size": 8,
; BOUND-NEXT:   "kind": "storage_buffer",
; BOUND-NEXT:   "set": 0,
; BOUND-NEXT:   "binding": 0,
; CHECK-NEXT:   "name": "out"
; CHECK:        "ordinal": 1,
; CHECK-NEXT:   "kind": "pod_push_constant",
; CHECK:        "ordinal": 2,
; CHECK-NEXT:   "kind": "workgroup",
; CHECK-NEXT:   "spec_id": 3,
; CHECK-NEXT:   "element_size": 1,
; CHECK:        "name": "fixed",
; CHECK:        "arguments": [],
; CHECK-NEXT:   "required_workgroup_size": [
; CHECK-NEXT:   8,
; CHECK-NEXT:   2,
; CHECK-NEXT:   1
; CHECK:        "kind": "workgroup_size",
; CHECK-NEXT:   "spec_ids": [
; CHECK:        "resources": [
; ADDRESS:      "kind": "constants_pointer",
; BOUND:        "kind": "constants_storage_buffer",
; CHECK:        "data": "01000000ff000000"

;; A failure with either file leaves the other as it was.
; RUN: rm %t/k.spv && echo old > %t/k.json
; RUN: not spirv-llc --target-env=vulkan1.3 %s -o %t/k.spv --reflection=%t/absent/k.json
; RUN: not spirv-llc --target-env=vulkan1.3 %s -o %t/absent/k.spv --reflection=%t/k.json
; RUN: not spirv-llc --target-env=vulkan1.3 %s -o /dev/full --reflection=%t/k.json
; RUN: not spirv-llc --target-env=vulkan1.3 %s -o /dev/full --reflection=%t/new.json
; RUN: not spirv-llc --target-env=vulkan1.3 %s -o %t/k.spv --reflection=/dev/full
; RUN: not spirv-llc --target-env=vulkan1.3 %s -o %t/k.json --reflection=%t/./k.json 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not spirv-llc %s -o %t/k.spv --reflection=%t/k.json 2>&1 | FileCheck %s --check-prefix=OPENCL
; RUN: bash -c 'test "$(ls -A %t) $(cat %t/k.json)" = "k.json old"'
; SAME:   error: the module and its reflection cannot go to the same file
; OPENCL: error: only a finished module for Vulkan has a reflection

target triple = "spirv64"

@table = addrspace(2) constant [2 x i32] [i32 1, i32 255]

define spir_kernel void @"quoted\22name"(ptr addrspace(1) %out, i32 %index, ptr addrspace(3) %scratch) {
  %entry = getelementptr i32, ptr addrspace(2) @table, i32 %index
  %value = load i32, ptr addrspace(2) %entry
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @fixed() !reqd_work_group_size !{i32 8, i32 2, i32 1} {
  ret void
}
