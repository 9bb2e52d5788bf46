; Rules of LLVM IR that are easy to miss. Each kernel gets the words 0, 1, 2 ... 15, and the comment
; before it has the words that its output must start with.
target triple = "spirv64-unknown-unknown"

%union = type { i8, i32 }
@copied = internal global [2 x i32] zeroinitializer

define internal i32 @first_word(ptr byval(%union) align 4 %copy) noinline {
  %word = load i32, ptr %copy
  ret i32 %word
}

; OUTPUT: 0x11223344
define spir_kernel void @byval_copies_padding(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store volatile i32 u0x11223344, ptr @copied
  %word = call i32 @first_word(ptr byval(%union) align 4 @copied)
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; OUTPUT: 1
define spir_kernel void @poison_stays_in_its_lane(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %numbers = load <2 x i32>, ptr addrspace(1) %in
  %flags = icmp eq <2 x i32> %numbers, zeroinitializer
  %longer = shufflevector <2 x i1> %flags, <2 x i1> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %packed = insertvalue { <4 x i1> } poison, <4 x i1> %longer, 0
  %again = extractvalue { <4 x i1> } %packed, 0
  %flag = extractelement <4 x i1> %again, i32 0
  %word = zext i1 %flag to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

define internal i32 @exceeds(i32 %x, i32 %limit) {
  %frozen = freeze i32 %x
  %more = icmp sgt i32 %frozen, %limit
  %result = select i1 %more, i32 1, i32 2
  ret i32 %result
}

; OUTPUT: 2
define spir_kernel void @frozen_parameter(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %zero = load i32, ptr addrspace(1) %in
  %largest = xor i32 %zero, 2147483647
  %poison = add nsw i32 %largest, 1
  %result = call i32 @exceeds(i32 %poison, i32 %largest)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

define internal i64 @bits_above(i33 %x) noinline {
  %frozen = freeze i33 %x
  %wide = zext i33 %frozen to i64
  %above = lshr i64 %wide, 33
  ret i64 %above
}

; OUTPUT: 0 0
define spir_kernel void @frozen_odd_integer(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %poison = fptoui float 0x4700000000000000 to i33
  %above = call i64 @bits_above(i33 %poison)
  store i64 %above, ptr addrspace(1) %out
  ret void
}

; OUTPUT: 7
define spir_kernel void @frozen_load(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %zero = load i32, ptr addrspace(1) %in
  %seven = add i32 %zero, 7
  %poison = shl i32 %seven, 40
  store i32 %poison, ptr addrspace(1) %in
  %loaded = load i32, ptr addrspace(1) %in
  %frozen = freeze i32 %loaded
  %bit = and i32 %frozen, 1
  %result = or i32 %bit, %seven
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; OUTPUT: 1
define spir_kernel void @frozen_absolute_value(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %zero = load i32, ptr addrspace(1) %in
  %least = xor i32 %zero, u0x80000000
  %poison = call i32 @llvm.abs(i32 %least, i1 true)
  %frozen = freeze i32 %poison
  store volatile i32 %frozen, ptr addrspace(1) %in
  %stored = load volatile i32, ptr addrspace(1) %in
  %sign = lshr i32 %frozen, 31
  %stored.sign = lshr i32 %stored, 31
  %same = icmp eq i32 %sign, %stored.sign
  store i1 %same, ptr addrspace(1) %out
  ret void
}

@short = internal addrspace(3) global i16 undef, align 2
@bytes = internal addrspace(1) global [3 x i8] c"\01\02\03"

; OUTPUT: 8 13
define spir_kernel void @atomics_on_small_variables(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i16 5, ptr addrspace(3) @short
  atomicrmw add ptr addrspace(3) @short, i16 3 monotonic
  %sum = load i16, ptr addrspace(3) @short
  store i16 %sum, ptr addrspace(1) %out
  atomicrmw add ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @bytes, i64 2), i8 10 monotonic
  %last = load i8, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @bytes, i64 2)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i8 %last, ptr addrspace(1) %second
  ret void
}

; OUTPUT: 0xff123456 0xff123456
define spir_kernel void @pattern_leaves_padding(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store <2 x i32> splat (i32 -1), ptr addrspace(1) %out
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) %out, i24 u0x123456, i64 2, i1 false)
  ret void
}

; OUTPUT: 0xffffffff 0xffffffff 0xffffffff 0xffffffff
define spir_kernel void @wide_unknown_size(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %size = call i128 @llvm.objectsize(ptr addrspace(1) %in, i1 false, i1 true, i1 false)
  store i128 %size, ptr addrspace(1) %out
  ret void
}

; Lanes 1 and 2 of four take bits 12 to 35.
; OUTPUT: 0x22111fff 0xfffffff2 0x222 0x777
define spir_kernel void @masked_lanes_share_bytes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i64 -1, ptr addrspace(1) %out
  %numbers = load <4 x i32>, ptr addrspace(1) %in
  %less = sub <4 x i32> %numbers, splat (i32 1)
  %mask = icmp ult <4 x i32> %less, splat (i32 2)
  call void @llvm.masked.store(<4 x i12> <i12 0, i12 u0x111, i12 u0x222, i12 0>, ptr addrspace(1) align 1 %out, <4 x i1> %mask)
  %lanes = call <4 x i12> @llvm.masked.load(ptr addrspace(1) align 1 %out, <4 x i1> %mask, <4 x i12> splat (i12 u0x777))
  %upper = shufflevector <4 x i12> %lanes, <4 x i12> poison, <2 x i32> <i32 2, i32 3>
  %words = zext <2 x i12> %upper to <2 x i32>
  %rest = getelementptr i32, ptr addrspace(1) %out, i64 2
  store <2 x i32> %words, ptr addrspace(1) %rest
  ret void
}

define internal i32 @seven() {
  ret i32 7
}

@relative = internal constant [2 x i32] [i32 0, i32 trunc (i64 sub (
  i64 ptrtoint (ptr @thirty to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@thirty = internal constant i32 30

; OUTPUT: 44
define spir_kernel void @other_names_and_wide_counts(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = alloca i32, i128 2
  %second = getelementptr i32, ptr %pair, i64 1
  %a = call i32 dso_local_equivalent @seven()
  %b = call i32 no_cfi @seven()
  %tail = call ptr @llvm.load.relative(ptr @relative, i128 4)
  %c = load i32, ptr %tail
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  store volatile i32 %sum, ptr %second
  %result = load volatile i32, ptr %second
  store i32 %result, ptr addrspace(1) %out
  ret void
}

@alias = internal alias void (ptr addrspace(1), ptr addrspace(1)), ptr @wide_unknown_size

; OUTPUT: 0xffffffff
define spir_kernel void @kernel_called_through_an_alias(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func void @alias(ptr addrspace(1) %out, ptr addrspace(1) %in)
  ret void
}

; OUTPUT: 1
define spir_kernel void @nothing_runs_after_a_trap(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  store i32 1, ptr addrspace(1) %out
  call void @llvm.trap()
  store i32 2, ptr addrspace(1) %out
  ret void
}

@text = internal constant [6 x i8] c"ab\FFde\00"
@other = internal constant [6 x i8] c"abcde\00"

; OUTPUT: 0 0 1 0xffffffff 1 5
define spir_kernel void @string_functions(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %none = call i32 @memcmp(ptr null, ptr null, i64 0)
  %same = call i32 @memcmp(ptr @text, ptr @other, i64 2)
  %more = call i32 @memcmp(ptr @text, ptr @other, i64 5)
  %less = call i32 @memcmp(ptr @other, ptr @text, i64 3)
  %any = call i32 @bcmp(ptr @text, ptr @other, i64 6)
  %length = call i64 @strlen(ptr @text)
  %more.sign = call i32 @llvm.scmp(i32 %more, i32 0)
  %less.sign = call i32 @llvm.scmp(i32 %less, i32 0)
  %differs = call i32 @llvm.ucmp(i32 %any, i32 0)
  %count = trunc i64 %length to i32
  %1 = insertvalue [6 x i32] poison, i32 %none, 0
  %2 = insertvalue [6 x i32] %1, i32 %same, 1
  %3 = insertvalue [6 x i32] %2, i32 %more.sign, 2
  %4 = insertvalue [6 x i32] %3, i32 %less.sign, 3
  %5 = insertvalue [6 x i32] %4, i32 %differs, 4
  %6 = insertvalue [6 x i32] %5, i32 %count, 5
  store [6 x i32] %6, ptr addrspace(1) %out
  ret void
}

declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare i64 @strlen(ptr)

; A load that a failed check guards does not run, even if all work-items have the same address for it.
; OUTPUT: 5
define spir_kernel void @guarded_load_far_outside(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %one = load i32, ptr addrspace(1) %second
  %index = shl i32 %one, 30
  %is_inside = icmp ult i32 %index, 16
  br i1 %is_inside, label %inside, label %done
inside:
  %far = getelementptr [1024 x i32], ptr addrspace(1) %in, i32 %index
  %loaded = load i32, ptr addrspace(1) %far
  br label %done
done:
  %result = phi i32 [ %loaded, %inside ], [ 5, %entry ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; OUTPUT: 7
define spir_kernel void @compared_pointer_before_its_object(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %array = alloca [8 x i32]
  %zero = load i32, ptr addrspace(1) %in
  %first = getelementptr i32, ptr %array, i32 %zero
  store i32 7, ptr %first
  %back = sub i32 %zero, 3
  %before = getelementptr i32, ptr %array, i32 %back
  %is_start = icmp eq ptr %before, %array
  %again = getelementptr i32, ptr %before, i32 3
  %word = load i32, ptr %again
  %result = select i1 %is_start, i32 0, i32 %word
  store i32 %result, ptr addrspace(1) %out
  ret void
}

@nibbles = internal addrspace(2) constant [7 x i8] c"\0C\05\06\FB\09\00\0A"
@scales = internal addrspace(2) constant { i32, [3 x float] } { i32 1, [3 x float] [float 0.5, float 2.0, float -1.0] }

; OUTPUT: 0xfffffffb 10 0xbf800000 0x0009
define spir_kernel void @small_tables(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %numbers = load <4 x i32>, ptr addrspace(1) %in, align 4
  %two = extractelement <4 x i32> %numbers, i32 2
  %three = extractelement <4 x i32> %numbers, i32 3
  %back = sub i32 %two, %three
  %at_three = getelementptr i8, ptr addrspace(2) @nibbles, i32 %three
  %signed = load i8, ptr addrspace(2) %at_three
  %at_last = getelementptr i8, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @nibbles, i32 7), i32 %back
  %last = load i8, ptr addrspace(2) %at_last
  %at_scale = getelementptr { i32, [3 x float] }, ptr addrspace(2) @scales, i32 0, i32 1, i32 %two
  %scale = load float, ptr addrspace(2) %at_scale
  %at_pair = getelementptr i16, ptr addrspace(2) @nibbles, i32 %two
  %pair = load i16, ptr addrspace(2) %at_pair, align 1
  %first = sext i8 %signed to i32
  %second = zext i8 %last to i32
  %fourth = zext i16 %pair to i32
  %a = insertvalue <{ i32, i32, float, i32 }> poison, i32 %first, 0
  %b = insertvalue <{ i32, i32, float, i32 }> %a, i32 %second, 1
  %c = insertvalue <{ i32, i32, float, i32 }> %b, float %scale, 2
  %d = insertvalue <{ i32, i32, float, i32 }> %c, i32 %fourth, 3
  store <{ i32, i32, float, i32 }> %d, ptr addrspace(1) %out, align 4
  ret void
}

; OUTPUT: 9 10 1
define spir_kernel void @a_choice_of_a_read_only_buffer(ptr addrspace(1) %out, ptr addrspace(1) noalias readonly %in) {
  %at_one = getelementptr i32, ptr addrspace(1) %in, i32 1
  %one = load i32, ptr addrspace(1) %at_one
  %is_one = icmp eq i32 %one, 1
  %chosen = select i1 %is_one, ptr addrspace(1) %out, ptr addrspace(1) %in
  %before = load i32, ptr addrspace(1) %chosen
  %nine = add i32 %before, 9
  store i32 %nine, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(1) %chosen
  %ten = add i32 %after, %one
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %ten, ptr addrspace(1) %second
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %one, ptr addrspace(1) %third
  ret void
}

; OUTPUT: 0 15 5 1
define spir_kernel void @a_divisor_wider_than_its_dividend(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %numbers = load <16 x i32>, ptr addrspace(1) %in, align 4
  %pair = shufflevector <16 x i32> %numbers, <16 x i32> poison, <2 x i32> <i32 15, i32 15>
  %dividends = zext <2 x i32> %pair to <2 x i64>
  %halves = shufflevector <16 x i32> %numbers, <16 x i32> poison, <4 x i32> <i32 0, i32 1, i32 3, i32 0>
  %divisors = bitcast <4 x i32> %halves to <2 x i64>
  %quotients = udiv <2 x i64> %dividends, %divisors
  %others = add <2 x i64> %divisors, <i64 0, i64 4>
  %remainders = urem <2 x i64> %dividends, %others
  %both = shufflevector <2 x i64> %quotients, <2 x i64> %remainders, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  %words = trunc <4 x i64> %both to <4 x i32>
  store <4 x i32> %words, ptr addrspace(1) %out, align 4
  ret void
}
