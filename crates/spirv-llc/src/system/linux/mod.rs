//! Linux with glibc.

mod guard;
mod heap;
mod stream;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

pub(crate) use self::guard::{Confinement, exit, guard_thread, has_memory_limit, ignore_write_signals};
pub(super) use self::guard::{catch_fatal_signals, write_error};
pub(crate) use self::heap::{reserve_heap, reserve_thread_heap};
pub(crate) use self::stream::blocking;

/// An argument or a file's name, from its bytes.
pub(crate) fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// Whether `path` is a device, which may be a terminal.
pub(crate) fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.file_type().is_char_device())
}

/// Whether a symbolic link stands for an open descriptor.
pub(crate) fn names_descriptor(link: &Path) -> bool {
    link.starts_with("/proc") || link.starts_with("/dev/fd")
}
