//! All that depends on the operating system. No other module of the product names one.
//!
//! Linux with glibc gets the program's guards and its fast start. Any other system gets stand-ins with the
//! same names, which use only Rust's standard library.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[path = "linux/mod.rs"]
mod current;
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
#[path = "portable.rs"]
mod current;

use std::hint::spin_loop;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use self::current::{
    Confinement, blocking, exit, guard_thread, has_memory_limit, ignore_write_signals, is_device,
    names_descriptor, os_string, reserve_heap, reserve_thread_heap,
};

/// `FILE: error: `, made beforehand because a signal handler must not allocate.
static PREFIX: OnceLock<String> = OnceLock::new();

/// From now on, a fatal signal is reported as by [`die`], and both begin with `prefix`.
pub(crate) fn report_crashes(prefix: String) {
    PREFIX.get_or_init(|| prefix);
    current::catch_fatal_signals();
}

/// Prints one error and exits, with only the calls that a signal handler may make.
pub(crate) fn die(message: &[&str]) -> ! {
    // Several threads can meet the same damage. The first one speaks, and ends the others.
    static IS_DYING: AtomicBool = AtomicBool::new(false);
    while IS_DYING.swap(true, Relaxed) {
        spin_loop();
    }
    for part in PREFIX.get().map(String::as_str).iter().chain(message).chain(&["\n"]) {
        current::write_error(part);
    }
    exit(false)
}
