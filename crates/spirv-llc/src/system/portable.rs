//! Stand-ins for any other system. Panics and LLVM's fatal errors are reported, but a crash of LLVM's
//! reader is not, and its time and memory have no limit.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process;

/// Limits nothing.
pub(crate) struct Confinement;

impl Confinement {
    pub(crate) fn new(_input_size: usize, _threads: usize) -> Self {
        Self
    }
}

pub(crate) fn reserve_heap(_input_size: usize) {}

pub(crate) fn reserve_thread_heap(_input_size: usize) {}

pub(crate) fn guard_thread() {}

pub(crate) fn has_memory_limit() -> bool {
    false
}

pub(crate) fn ignore_write_signals() {}

pub(super) fn catch_fatal_signals() {}

pub(super) fn write_error(text: &str) {
    // There is nowhere else to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn exit(success: bool) -> ! {
    process::exit(i32::from(!success))
}

pub(crate) fn blocking<F>(stream: F) -> F {
    stream
}

pub(crate) fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

pub(crate) fn is_device(_path: &Path) -> bool {
    false
}

pub(crate) fn names_descriptor(_link: &Path) -> bool {
    false
}
