//! Tunes glibc's heap, which LLVM and the compiler share, for a process that soon ends.
//!
//! Allocating is cheap next to what the kernel then does: a fault for each new page, and a walk of
//! the page tables for most lookups in LLVM's large hash tables. Huge pages remove both, but a small
//! input is done in less memory than one of them, and only gets its pages in one call.
#![expect(unsafe_code, reason = "the heap's settings have no safe interface")]

use std::ffi::c_int;
use std::hint::black_box;

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// About what real input needs, and what is more than any does. Untouched memory costs nothing.
const USUAL_PER_INPUT_BYTE: usize = 40;
const MOST_PER_INPUT_BYTE: usize = 96;
const LARGEST_RESERVE: usize = 2 << 30;
/// The largest block that glibc will take from the heap, and its default for how many it maps instead.
const LARGEST_BLOCK: c_int = 32 << 20;
const MAPPED_BLOCKS: c_int = 65_536;

/// Extends the heap by enough for an input of this size, and prepares its pages.
/// Every step is a hint: if one fails, the heap grows in the usual way.
pub(crate) fn reserve_heap(input_size: usize) {
    // SAFETY: these only change where later blocks come from.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        extend(input_size, LARGEST_RESERVE);
        libc::mallopt(libc::M_MMAP_MAX, MAPPED_BLOCKS);
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_BLOCK);
    }
}

/// The same for the heap that glibc gives to a further thread, once [`reserve_heap`] has run.
pub(crate) fn reserve_thread_heap(input_size: usize) {
    extend(input_size, LARGEST_BLOCK as usize - PAGE);
}

fn extend(input_size: usize, most: usize) {
    let size = input_size.saturating_mul(MOST_PER_INPUT_BYTE).saturating_add(2 * HUGE_PAGE).min(most);
    let (page, length, advice) = match input_size.saturating_mul(USUAL_PER_INPUT_BYTE) {
        usual if usual < HUGE_PAGE / 2 => (PAGE, usual, libc::MADV_POPULATE_WRITE),
        _ => (HUGE_PAGE, size, libc::MADV_HUGEPAGE),
    };
    // SAFETY: only the new block is advised and resized, and neither changes any contents.
    unsafe {
        let block = black_box(libc::malloc(size));
        if !block.is_null() {
            let gap = block.align_offset(page);
            libc::madvise(block.byte_add(gap), length.min(size - gap), advice);
            // The gap stays allocated and untouched, so that the next block starts a page.
            black_box(libc::realloc(block, gap));
        }
    }
}
