// RUN: clang -cl-std=CL2.0 --target=spirv64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: spirv-llc %t.bc -o - | FileCheck %s --implicit-check-not=OpFunctionCall
// RUN: spirv-llc %t.bc -filetype=obj -o - | spirv-val -

// CHECK-DAG: %[[#GROUP:]] = OpConstant %[[#]] 2{{$}}
// CHECK-DAG: %[[#SIXTEEN:]] = OpConstant %[[#]] 16{{$}}

// CHECK: OpReadPipe %[[#]] %[[#]] %[[#]] %[[#SIXTEEN]] %[[#SIXTEEN]]
// CHECK: %[[#ID:]] = OpGroupReserveWritePipePackets %[[#]] %[[#GROUP]]
// CHECK: OpIsValidReserveId %[[#]] %[[#ID]]
// CHECK: OpReservedWritePipe %[[#]] %[[#]] %[[#ID]]
// CHECK: OpGroupCommitWritePipe %[[#GROUP]] %[[#]] %[[#ID]]
// CHECK: OpGetNumPipePackets
// CHECK: OpGetMaxPipePackets
uint forward(read_only pipe float4 from, write_only pipe float4 to, global float4 *packet) {
  read_pipe(from, packet);
  reserve_id_t id = work_group_reserve_write_pipe(to, 8);
  if (is_valid_reserve_id(id))
    write_pipe(to, id, 3, packet);
  work_group_commit_write_pipe(to, id);
  return get_pipe_num_packets(from) + get_pipe_max_packets(to);
}
