//! Turns every signal by which the process can die into one diagnostic and status 1.
//!
//! LLVM's reader trusts its input. Given damaged bitcode it may crash, overflow the stack, or allocate
//! or loop without end. A child process would contain that too, but costs as much as a small kernel.
//!
//! No output exists before the pipeline has ended, so there is never anything to clean up.
#![expect(unsafe_code, reason = "signals and resource limits have no safe interface")]

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::{io, mem, ptr};

use libc::{__rlimit_resource_t as Resource, STDERR_FILENO, rlim_t};
use spirv_llc_frontend as frontend;

use crate::diagnostic::BUG_HELP;
use crate::system::die;

const MIB: usize = 1 << 20;
const SIGNAL_STACK_SIZE: usize = 64 << 10;
const FATAL_SIGNALS: [c_int; 7] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP, libc::SIGVTALRM];

/// The descriptor of the real standard error. It is not the usual one during a [`Confinement`].
static REPORT_FD: AtomicI32 = AtomicI32::new(STDERR_FILENO);
/// How far the stack of a thread may grow.
static STACK_SIZE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// An address near the start of the stack.
    static STACK_START: Cell<usize> = const { Cell::new(0) };
}

/// Makes a closed pipe and a file size limit into errors of `write`.
pub(crate) fn ignore_write_signals() {
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

/// From now on, a fatal signal is an error that names its likely cause.
pub(crate) fn catch_fatal_signals() {
    guard_thread();
    // SAFETY: zero is an empty `sigaction`, and the handler is signal-safe.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for signal in FATAL_SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

/// Lets the calling thread report that its stack has overflowed.
pub(crate) fn guard_thread() {
    let memory = Box::leak(Box::<[u8]>::new_uninit_slice(SIGNAL_STACK_SIZE));
    let stack = libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: memory.len() };
    STACK_START.set(ptr::from_ref(&stack).addr());
    // SAFETY: the stack is never freed.
    unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
}

/// Ends the process at once, without the destructors of LLVM's globals.
pub(crate) fn exit(success: bool) -> ! {
    // SAFETY: nothing is buffered, so nothing is lost.
    unsafe { libc::_exit(c_int::from(!success)) }
}

/// While this lives, memory and time are limited in proportion to the input, and what LLVM and the C++
/// runtime print as they die is kept from the user.
pub(crate) struct Confinement {
    data_limit: rlim_t,
    stderr: Option<OwnedFd>,
}

impl Confinement {
    pub(crate) fn new(input_size: usize, threads: usize) -> Self {
        let stack = frontend::stack_size(input_size) as rlim_t;
        change_limit(libc::RLIMIT_STACK, |limit| limit.max(stack));
        STACK_SIZE.store(stack as usize, Relaxed);
        // Real input takes about 25 bytes for each of its own, and 0.3 s for each MiB. Each thread may read
        // nearly all of it, and the stacks of all but the first count as data.
        let bytes_read = input_size.saturating_mul(threads);
        let memory = (512 * MIB).saturating_add(bytes_read.saturating_mul(256)) as rlim_t;
        let memory = memory.saturating_add(stack * (threads as rlim_t - 1));
        let data_limit = change_limit(libc::RLIMIT_DATA, |limit| limit.min(memory));
        set_timer(5 + bytes_read.saturating_mul(5) / MIB);

        let stderr = io::stderr().as_fd().try_clone_to_owned().ok();
        // SAFETY: the name is a C string, and the new descriptor has no other owner.
        let capture = match unsafe { libc::memfd_create(c"stderr".as_ptr(), 0) } {
            ..0 => None,
            fd => Some(unsafe { OwnedFd::from_raw_fd(fd) }),
        };
        if let (Some(saved), Some(capture)) = (&stderr, &capture) {
            redirect_stderr(capture, saved.as_raw_fd());
        }
        Self { data_limit, stderr }
    }
}

impl Drop for Confinement {
    fn drop(&mut self) {
        set_timer(0);
        change_limit(libc::RLIMIT_DATA, |_| self.data_limit);
        if let Some(saved) = &self.stderr {
            redirect_stderr(saved, STDERR_FILENO);
        }
    }
}

fn redirect_stderr(to: &impl AsRawFd, report_fd: c_int) {
    // SAFETY: both descriptors are open, and nothing owns the one that is replaced.
    unsafe { libc::dup2(to.as_raw_fd(), STDERR_FILENO) };
    REPORT_FD.store(report_fd, Relaxed);
}

/// Whether the process may map only so much memory, as after `ulimit -v` or `ulimit -d`.
pub(crate) fn has_memory_limit() -> bool {
    [libc::RLIMIT_AS, libc::RLIMIT_DATA]
        .into_iter()
        .any(|resource| limit(resource).rlim_cur != libc::RLIM_INFINITY)
}

fn limit(resource: Resource) -> libc::rlimit {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call gets a valid `rlimit`, and leaves it alone if it fails.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit
}

/// Sets a soft limit, as far as the hard one allows, and returns what it was.
fn change_limit(resource: Resource, change: impl FnOnce(rlim_t) -> rlim_t) -> rlim_t {
    let old = limit(resource);
    // SAFETY: the call gets a valid `rlimit`. If it fails, the limit stays as it was.
    unsafe {
        libc::setrlimit(resource, &libc::rlimit { rlim_cur: change(old.rlim_cur).min(old.rlim_max), ..old })
    };
    old.rlim_cur
}

/// Raises `SIGVTALRM` after `seconds` of the process's own work, so a busy machine does not count. 0 cancels.
fn set_timer(seconds: usize) {
    let time = |seconds| libc::timeval { tv_sec: seconds as libc::time_t, tv_usec: 0 };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(seconds) };
    // SAFETY: `timer` is valid, and the old value is not asked for.
    unsafe { libc::setitimer(libc::ITIMER_VIRTUAL, &timer, ptr::null_mut()) };
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
    let lacks_memory = signal == libc::SIGABRT && memory_ran_out();
    // SAFETY: the kernel passes a valid `siginfo_t`.
    let depth = STACK_START.get().wrapping_sub(unsafe { (*info).si_addr() }.addr());
    let lacks_stack = signal == libc::SIGSEGV && depth < STACK_SIZE.load(Relaxed) + MIB;
    let is_reading = REPORT_FD.load(Relaxed) != STDERR_FILENO;
    die(match signal {
        libc::SIGVTALRM => &["the input is damaged or too complex: LLVM's reader passed its time limit"],
        _ if lacks_stack => &["the input is damaged or nested too deeply: the stack overflowed"],
        _ if lacks_memory && is_reading => {
            &["the input is damaged or too large: LLVM's reader ran out of memory"]
        }
        _ if lacks_memory => &["out of memory"],
        _ if is_reading => &["the input is damaged: LLVM's reader crashed"],
        _ => &["internal error: the compiler crashed; unless the input is damaged, ", BUG_HELP],
    })
}

/// Why the process aborts. LLVM clears `errno` on the way, and tells only on standard error.
fn memory_ran_out() -> bool {
    let is_in_errno = io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM);
    let mut captured = [0_u8; 64];
    // SAFETY: the buffer is valid for its length.
    unsafe { libc::pread(STDERR_FILENO, captured.as_mut_ptr().cast(), captured.len(), 0) };
    is_in_errno || captured.starts_with(b"LLVM ERROR: out of memory")
}

/// Writes to the real standard error. A signal handler may call this.
pub(crate) fn write_error(text: &str) {
    // SAFETY: `text` is valid for its length.
    unsafe { libc::write(REPORT_FD.load(Relaxed), text.as_ptr().cast(), text.len()) };
}
