; One step of a loop for each rewrite. This is IR, because clang would do some of the rewrites itself.
target triple = "spirv64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %id
  %seed = load i32, ptr addrspace(1) %own
  br label %round
round:
  %k = phi i64 [ 0, %entry ], [ %next, %round ]
  %sum = phi i32 [ 0, %entry ], [ %total, %round ]
  %shared = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %k
  %salt = load i32, ptr addrspace(1) %shared
  %x = xor i32 %seed, %salt
  %y = add i32 %seed, %salt
  %r = call i32 @step(i32 %x, i32 %y, ptr addrspace(1) %in)
  %total = add i32 %sum, %r
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 512
  br i1 %again, label %round, label %exit
exit:
  %slot = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %id
  store i32 %total, ptr addrspace(1) %slot
  ret void
}

define internal i32 @infer-addrspace(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %generic = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %index = and i32 %x, 1023
  %p = getelementptr inbounds i32, ptr addrspace(4) %generic, i32 %index
  %r = load i32, ptr addrspace(4) %p
  ret i32 %r
}

define internal i32 @break-phis(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
entry:
  %first = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %x, i32 0
  br label %round
round:
  %v = phi <4 x i32> [ %first, %entry ], [ %turned, %round ]
  %k = phi i32 [ 0, %entry ], [ %next, %round ]
  %square = mul <4 x i32> %v, %v
  %turned = shufflevector <4 x i32> %square, <4 x i32> %first, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  %next = add i32 %k, 1
  %rounds = load i32, ptr addrspace(1) %in
  %limit = lshr i32 %rounds, 29
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %round, label %exit
exit:
  %r = call i32 @llvm.vector.reduce.xor(<4 x i32> %turned)
  ret i32 %r
}

define internal i32 @fold-select(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %less = icmp ult i32 %x, %y
  %divisor = select i1 %less, i32 5, i32 7
  %r = udiv i32 1000, %divisor
  ret i32 %r
}

define internal i32 @fract(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %whole = sitofp i32 %x to float
  %a = fmul float %whole, 0x3EB0000000000000
  %floor = call float @llvm.floor(float %a)
  %difference = fsub nnan float %a, %floor
  %fraction = call float @llvm.minnum(float %difference, float 0x3FEFFFFFE0000000)
  %r = bitcast float %fraction to i32
  ret i32 %r
}

define internal i32 @fdiv(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %a = sitofp i32 %x to float
  %b = uitofp i32 %y to float
  %quotient = fdiv fast float %a, %b
  %root = call contract float @llvm.sqrt(float %b), !fpmath !{float 3.0}
  %inverse = fdiv contract float 1.0, %root, !fpmath !{float 2.5}
  %sum = fadd float %quotient, %inverse
  %r = bitcast float %sum to i32
  ret i32 %r
}

define internal i32 @sqrt(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %a = uitofp i32 %x to float
  %root = call afn float @llvm.sqrt(float %a)
  %r = bitcast float %root to i32
  ret i32 %r
}

define internal i32 @narrow-div(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %odd = or i32 %y, 1
  %a = zext i32 %x to i64
  %b = zext i32 %odd to i64
  %quotient = udiv i64 %a, %b
  %r = trunc i64 %quotient to i32
  ret i32 %r
}

define internal i32 @expand-div(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %odd = or i32 %y, 1
  %r = udiv i32 %x, %odd
  ret i32 %r
}

define internal i32 @widen-16(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %product = mul i16 %a, %b
  %high = ashr i16 %product, 3
  %less = icmp slt i16 %high, %b
  %chosen = select i1 %less, i16 %product, i16 %a
  %r = zext i16 %chosen to i32
  ret i32 %r
}

define internal i32 @mul24(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %a = lshr i32 %x, 8
  %b = lshr i32 %y, 8
  %r = mul i32 %a, %b
  ret i32 %r
}

@letters = internal addrspace(2) constant [16 x i8] c"abcdefghijklmnop", align 4

define internal i32 @widen-loads(i32 %x, i32 %y, ptr addrspace(1) %in) alwaysinline {
  %index = and i32 %x, 3
  %p = getelementptr inbounds i32, ptr addrspace(2) @letters, i32 %index
  %letter = load i8, ptr addrspace(2) %p, align 4
  %r = zext i8 %letter to i32
  ret i32 %r
}
