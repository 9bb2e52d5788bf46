//! Tunes the C library's heap, which LLVM and the compiler share, for a process that soon ends.
//!
//! Allocating is cheap next to what the kernel then does: a fault for each new page, and a walk of
//! the page tables for most lookups in LLVM's large hash tables. Huge pages remove both.
#![expect(unsafe_code, reason = "the heap's settings have no safe interface")]

use std::ffi::c_int;
use std::hint::black_box;

const HUGE_PAGE: usize = 2 << 20;
/// More than any real input needs. What is reserved and never touched costs nothing.
const HEAP_PER_INPUT_BYTE: usize = 64;
/// glibc's own padding, and the largest block that it will take from the heap.
const USUAL_PADDING: c_int = 128 << 10;
const LARGEST_BLOCK: c_int = 32 << 20;

/// Extends the heap once, by enough for an input of this size, and asks for huge pages there.
/// Every step is a hint: if one fails, the heap goes on growing in the usual way.
pub(super) fn reserve(input_size: usize) {
    let size = input_size.saturating_mul(HEAP_PER_INPUT_BYTE).saturating_add(2 * HUGE_PAGE);
    // SAFETY: no call changes memory that is in use, and the one block allocated is freed.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_BLOCK);
        libc::mallopt(libc::M_TOP_PAD, size.try_into().unwrap_or(c_int::MAX));
        let start = libc::sbrk(0);
        libc::free(black_box(libc::malloc(HUGE_PAGE)));
        libc::madvise(start, libc::sbrk(0).addr() - start.addr(), libc::MADV_HUGEPAGE);
        libc::mallopt(libc::M_TOP_PAD, USUAL_PADDING);
    }
}
