; DEFINE: %{remarks} = spirv-llc -mtriple=spirv64 --remarks %s -o /dev/null
; RUN: %{remarks} -O0 2>&1 | count 0
; RUN: %{remarks} -O2 --prepare=none 2>&1 | count 0
; RUN: %{remarks} -O2 --prepare=-narrow-div 2>&1 | count 0
; RUN: %{remarks} -O1 2>&1 | FileCheck %s --check-prefix=NARROW --implicit-check-not=mul24
; RUN: %{remarks} -O0 --prepare=+mul24 2>&1 | FileCheck %s --check-prefix=MUL24 --implicit-check-not=narrow-div
; RUN: %{remarks} --prepare=all,-expand-div 2>&1 | FileCheck %s --check-prefixes=NARROW,MUL24
; RUN: not %{remarks} --prepare=+mul25 2>&1 | FileCheck %s --check-prefix=UNKNOWN

; NARROW: remark: divided in 32 bits: both operands fit 16 bits [narrow-div]
; NARROW: %q = udiv i64 %a, %b
; MUL24: remark: used u_mul24: both operands fit 24 bits [mul24]
; MUL24: %r = mul i64 %q, %b
; UNKNOWN: unknown rewrite 'mul25'; expected {{.*}}mul24
define i64 @f(i16 %x, i16 %y) {
  %a = zext i16 %x to i64
  %b = zext i16 %y to i64
  %q = udiv i64 %a, %b
  %r = mul i64 %q, %b
  ret i64 %r
}
