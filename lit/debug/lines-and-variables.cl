// Lines are there by default, and scopes, types and variables on request. Neither changes the code.
// RUN: clang -target spirv64 -cl-std=CL2.0 -O0 -g -c -emit-llvm %s -o %t.0.bc
// RUN: clang -target spirv64 -cl-std=CL2.0 -O2 -g -c -emit-llvm %s -o %t.2.bc
// RUN: spirv-llc -O0 %t.0.bc -o - | FileCheck %s --check-prefix=LINES --implicit-check-not=NonSemantic
// RUN: spirv-llc -O0 --spv-emit-nonsemantic-debug-info %t.0.bc -o - | FileCheck %s --check-prefixes=FULL,O0
// RUN: spirv-llc -O2 --spv-emit-nonsemantic-debug-info %t.2.bc -o - | FileCheck %s --check-prefixes=FULL,O2
// RUN: spirv-llc -O0 --spv-emit-nonsemantic-debug-info %t.0.bc -filetype=obj -o - | spirv-val -
// RUN: spirv-llc -O2 --spv-emit-nonsemantic-debug-info %t.2.bc -filetype=obj -o %t.full.spv
// RUN: spirv-val %t.full.spv

// RUN: opt -strip-debug %t.2.bc -o %t.plain.bc
// RUN: spirv-llc -O2 %t.plain.bc -o - | sed -n '/= OpFunction /,$p' | sed 's/%%[0-9]*//g' > %t.plain
// RUN: spirv-llc -O2 --spv-emit-nonsemantic-debug-info %t.2.bc -o - | sed -n '/= OpFunction /,$p' \
// RUN:   | grep -v -e Debug -e 'Op\(No\)*Line' | sed 's/%%[0-9]*//g' | diff - %t.plain

// LINES: %[[#FILE:]] = OpString "{{.*}}lines-and-variables.cl"
// FULL: OpExtension "SPV_KHR_non_semantic_info"
// FULL-DAG: %[[#NODE:]] = OpString "node"
// FULL-DAG: %[[#NEXT:]] = OpString "next"
// FULL-DAG: %[[#TOTAL:]] = OpString "total"
// FULL-DAG: %[[#COUNTER:]] = OpString "counter"
// FULL-DAG: DebugCompilationUnit
// FULL-DAG: DebugTypeComposite %[[#NODE]]
// FULL-DAG: DebugTypeMember %[[#NEXT]]
// FULL-DAG: DebugTypeEnum
// FULL-DAG: DebugTypeVector
// FULL-DAG: DebugGlobalVariable %[[#COUNTER]]
// FULL-DAG: DebugLexicalBlock
// FULL-DAG: %[[#VARIABLE:]] = {{.*}} DebugLocalVariable %[[#TOTAL]]
// O2-DAG: DebugInlinedAt
// FULL: DebugFunctionDefinition
// O0: DebugDeclare %[[#VARIABLE]]
// O2: DebugValue %[[#VARIABLE]]

enum colour { RED, GREEN };
struct node {
  global struct node *next;
  float4 weights;
  enum colour colour;
  int value;
};

global int counter;

kernel void sum(global struct node *list) {
  int total = 0;
  for (global struct node *at = list; at; at = at->next) {
    // LINES: OpLine %[[#FILE]] [[#@LINE + 2]] 24
    // LINES-NEXT: OpIMul
    total += at->value * at->value;
  }
  counter = total;
}
