; RUN: not spirv-llc -mtriple=spirv64 %s -o - 2>&1 | FileCheck %s

; CHECK: error: {{.*}}the initialiser of '{{ping|pong}}' depends on the variable's own address

@ping = addrspace(1) global ptr addrspace(1) @pong
@pong = addrspace(1) global ptr addrspace(1) @ping
