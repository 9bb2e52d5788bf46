; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_cache_controls %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64 --spirv-ext=+SPV_INTEL_cache_controls %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=CacheControl
; RUN: spirv-llc -O0 -mtriple=spirv64 %s -filetype=obj -o - | spirv-val -

; ON:     OpCapability CacheControlsINTEL
; ON-DAG: OpName %[[#IN:]] "in"
; ON-DAG: OpName %[[#NEXT:]] "next"
; ON-DAG: OpName %[[#TABLE:]] "table"
; ON-DAG: OpDecorate %[[#IN]] CacheControlLoadINTEL 0 UncachedINTEL
; ON-DAG: OpDecorate %[[#NEXT]] CacheControlLoadINTEL 1 CachedINTEL
; ON-DAG: OpDecorate %[[#TABLE]] CacheControlStoreINTEL 0 WriteBackINTEL
; ON-DAG: OpDecorate %[[#NEAR:]] CacheControlStoreINTEL 0 UncachedINTEL
; ON-DAG: OpDecorate %[[#STORED:]] CacheControlStoreINTEL 2 WriteThroughINTEL
; ON-DAG: OpDecorate %[[#NOTED:]] CacheControlLoadINTEL 3 StreamingINTEL
; ON:     OpLoad %[[#]] %[[#NEXT]]
; ON:     %[[#STORED]] = OpPtrAccessChain %[[#]] %[[#NEAR]]
; ON:     OpStore %[[#STORED]]
; ON:     OpLoad %[[#]] %[[#NOTED]]
; OFF:    OpLoad

@table = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6443, i32 0, i32 2}}
@note = private addrspace(1) constant [13 x i8] c"{6442:\223,2\22}\00", section "llvm.metadata"

define spir_kernel void @k(ptr addrspace(1) %in) !spirv.ParameterDecorations !{!{!{i32 6442, i32 0, i32 0}}} {
  %next = getelementptr i32, ptr addrspace(1) %in, i64 1, !spirv.Decorations !{!{i32 6442, i32 1, i32 1}}
  %a = load i32, ptr addrspace(1) %next
  store i32 %a, ptr addrspace(1) %in, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 0, i32 0, i32 1}, !{i32 6443, i32 2, i32 1, i32 1}}
  %noted = call ptr addrspace(1) @llvm.ptr.annotation(ptr addrspace(1) %in, ptr addrspace(1) @note,
    ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  %b = load i32, ptr addrspace(1) %noted
  ret void
}
