; Addresses in initialisers, in the forms that SPIR-V or a runtime cannot take as they are.
target triple = "spirv64-unknown-unknown"

%node = type <{ i8, ptr addrspace(1) }>

@first = internal addrspace(1) global %node <{ i8 1, ptr addrspace(1) @second }>
@second = internal addrspace(1) constant %node <{ i8 2, ptr addrspace(1) @third }>
@third = internal addrspace(1) global %node <{ i8 3, ptr addrspace(1) @first }>

@words = internal addrspace(1) global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@view = internal addrspace(1) constant { i32, <2 x ptr addrspace(1)> } { i32 5,
  <2 x ptr addrspace(1)> getelementptr (i32, ptr addrspace(1) @words, <2 x i64> <i64 1, i64 3>) }
@number = internal addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(1) @words to i64), i64 8)
@array = internal addrspace(2) constant [2 x ptr addrspace(1)] [ptr addrspace(1) null, ptr addrspace(1) @number]
@relative = internal addrspace(1) constant i32 trunc (i64 sub (
  i64 ptrtoint (ptr addrspace(1) @words to i64), i64 ptrtoint (ptr addrspace(1) @relative to i64)) to i32)

; Each run takes one step round the ring, so a second run shows whether the addresses are stored again.
define spir_kernel void @ring(ptr addrspace(1) %out) {
  %link = getelementptr %node, ptr addrspace(1) @first, i32 0, i32 1
  %next = load volatile ptr addrspace(1), ptr addrspace(1) %link, align 1
  %node = load volatile %node, ptr addrspace(1) %next, align 1
  %tag = extractvalue %node %node, 0
  %after = extractvalue %node %node, 1
  store volatile ptr addrspace(1) %after, ptr addrspace(1) %link, align 1
  store i8 %tag, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @tables(ptr addrspace(1) %out) {
  store i32 41, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @words, i64 12)
  %lane = load volatile ptr addrspace(1), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @view, i64 24)
  %element = load volatile ptr addrspace(1), ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @array, i64 8)
  %number = load volatile ptr addrspace(1), ptr addrspace(1) %element
  %distance = load volatile i32, ptr addrspace(1) @relative
  %near = getelementptr i8, ptr addrspace(1) @relative, i32 %distance
  %a = load volatile i32, ptr addrspace(1) %lane
  %b = load volatile i32, ptr addrspace(1) %number
  %c = load volatile i32, ptr addrspace(1) %near
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %sum, ptr addrspace(1) %own
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
