//! Serves small blocks in front of glibc's `malloc`, which the linker hands over with `--wrap`.
//!
//! LLVM and the compiler make many small objects and free few. Here each comes from a list of freed
//! blocks of its size, or else from the end of a chunk, and nothing is ever split or merged.
//!
//! The word before a block is its size in [`UNIT`]s. Before each of glibc's own blocks that word is the
//! size in bytes, at least 32, and that is how `free` tells the two apart.
#![expect(unsafe_code, reason = "this is the C library's interface")]

use std::cell::Cell;
use std::ptr::null_mut;

/// The alignment of every block.
const UNIT: usize = 16;
const HEADER: usize = size_of::<usize>();
/// One more than the units of the largest block.
const CLASSES: usize = 32;
const LARGEST: usize = (CLASSES - 1) * UNIT - HEADER;
const CHUNK: usize = 16 << 10;

unsafe extern "C" {
    safe fn __real_malloc(size: usize) -> *mut u8;
    fn __real_realloc(block: *mut u8, size: usize) -> *mut u8;
    fn __real_free(block: *mut u8);
}

struct Pool {
    /// For each size in units, the latest freed block. It holds the address of the one before.
    freed: [Cell<*mut u8>; CLASSES],
    /// Where the next header goes, and how many bytes the chunk has from there.
    next: Cell<*mut u8>,
    room: Cell<usize>,
}

thread_local! {
    static POOL: Pool = const {
        Pool { freed: [const { Cell::new(null_mut()) }; CLASSES], next: Cell::new(null_mut()), room: Cell::new(0) }
    };
}

impl Pool {
    fn take(&self, units: usize) -> *mut u8 {
        let freed = self.freed[units].get();
        if !freed.is_null() {
            // SAFETY: `give_back` has written the link.
            self.freed[units].set(unsafe { freed.cast::<*mut u8>().read() });
            return freed;
        }
        if self.room.get() < units * UNIT {
            let chunk = __real_malloc(CHUNK);
            if chunk.is_null() {
                return chunk;
            }
            self.next.set(chunk.wrapping_add(UNIT - HEADER));
            self.room.set(CHUNK - (UNIT - HEADER));
        }
        let header = self.next.get();
        self.next.set(header.wrapping_add(units * UNIT));
        self.room.set(self.room.get() - units * UNIT);
        // SAFETY: the chunk had room, and a header is one word before a multiple of `UNIT`.
        unsafe { header.cast::<usize>().write(units) };
        header.wrapping_add(HEADER)
    }

    /// `block` must have come from [`take`](Self::take) with these `units`, on any thread.
    unsafe fn give_back(&self, block: *mut u8, units: usize) {
        // SAFETY: even the smallest block has room for an address.
        unsafe { block.cast::<*mut u8>().write(self.freed[units].replace(block)) }
    }
}

/// The size of `block` in units, unless it is null or glibc's. It must not have been freed.
unsafe fn units_of(block: *mut u8) -> Option<usize> {
    // SAFETY: both allocators keep a word before each block.
    (!block.is_null())
        .then(|| unsafe { block.cast::<usize>().sub(1).read() })
        .filter(|&units| units < CLASSES)
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_malloc(size: usize) -> *mut u8 {
    if size > LARGEST {
        __real_malloc(size)
    } else {
        POOL.with(|pool| pool.take((size + HEADER).div_ceil(UNIT)))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_free(block: *mut u8) {
    // SAFETY: the caller gives up a block of one of the two allocators.
    unsafe {
        match units_of(block) {
            Some(units) => POOL.with(|pool| pool.give_back(block, units)),
            None => __real_free(block),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_realloc(block: *mut u8, size: usize) -> *mut u8 {
    // SAFETY: the caller owns `block`, and no more is copied than both blocks hold.
    unsafe {
        let Some(units) = units_of(block) else { return __real_realloc(block, size) };
        let capacity = units * UNIT - HEADER;
        if size <= capacity {
            return block;
        }
        let larger = __wrap_malloc(size);
        if !larger.is_null() {
            larger.copy_from_nonoverlapping(block, capacity);
            __wrap_free(block);
        }
        larger
    }
}
