//! The C interface: a thin layer over the `spirv-llc` library. `include/spirv_llc.h` is its manual.
//!
//! # Invariants
//!
//! - Every exported symbol starts with `spirv_llc_`, so the library loads beside another LLVM.
//! - A result owns all that it hands out, and never changes.
//! - A null pointer is an error in the result or an empty answer, never a crash.
#![expect(unsafe_code, reason = "this is the boundary to C")]

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::{ptr, slice};

use spirv_llc::{Assembly, Binary, Diagnostic, Error, Options};

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "\0");

/// `spirv_llc_result`
pub struct Outcome {
    output: Option<Output>,
    log: CString,
}

enum Output {
    Binary(Binary),
    Text(CString),
}

impl Outcome {
    fn binary(binary: Binary) -> Self {
        Self { log: log(binary.diagnostics()), output: Some(Output::Binary(binary)) }
    }

    fn text(assembly: Assembly) -> Self {
        Self {
            log: log(assembly.diagnostics()),
            output: CString::new(assembly.text()).ok().map(Output::Text),
        }
    }

    /// The start and the size of the output.
    fn bytes(&self) -> Option<(*const c_void, usize)> {
        Some(match self.output.as_ref()? {
            Output::Binary(binary) => (binary.words().as_ptr().cast(), size_of_val(binary.words())),
            Output::Text(text) => (text.as_ptr().cast(), text.count_bytes()),
        })
    }
}

fn log(diagnostics: &[Diagnostic]) -> CString {
    let lines: String = diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
    // There is no NUL, because diagnostics escape every control character.
    CString::new(lines).unwrap_or_default()
}

/// The `count` items at `start`; `None` if there should be some, but `start` is null.
unsafe fn items<'a, T>(start: *const T, count: usize) -> Option<&'a [T]> {
    match count {
        0 => Some(&[]),
        // SAFETY: the caller vouches for any pointer that is not null.
        _ => (!start.is_null()).then(|| unsafe { slice::from_raw_parts(start, count) }),
    }
}

/// Checks the arguments as far as that is possible, and passes them to `compile`.
unsafe fn run(
    (input, size): (*const c_void, usize),
    (options, option_count): (*const *const c_char, usize),
    compile: fn(&[u8], &Options) -> Result<Outcome, Error>,
) -> Box<Outcome> {
    // SAFETY: the caller vouches for the two arrays.
    let (input, options) = unsafe { (items(input.cast(), size), items(options, option_count)) };
    let (Some(input), Some(options)) = (input, options.filter(|all| !all.contains(&ptr::null()))) else {
        return Box::new(Outcome { output: None, log: c"spirv-llc: error: an argument is NULL\n".into() });
    };
    // SAFETY: each option is a C string, and none is null.
    let args = options.iter().map(|&option| OsStr::from_bytes(unsafe { CStr::from_ptr(option) }.to_bytes()));
    let outcome = Options::from_args(args).and_then(|options| compile(input, &options));
    Box::new(outcome.unwrap_or_else(|error| Outcome { output: None, log: log(error.diagnostics()) }))
}

/// Compiles to a binary module.
///
/// # Safety
///
/// `input` must be null or point to `size` bytes, and `options` be null or point to `option_count` C strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirv_llc_compile(
    input: *const c_void,
    size: usize,
    options: *const *const c_char,
    option_count: usize,
) -> Box<Outcome> {
    let compile = |input: &[u8], options: &Options| spirv_llc::compile(input, options).map(Outcome::binary);
    // SAFETY: the contract is the same.
    unsafe { run((input, size), (options, option_count), compile) }
}

/// Compiles to assembly.
///
/// # Safety
///
/// As for [`spirv_llc_compile`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirv_llc_compile_to_text(
    input: *const c_void,
    size: usize,
    options: *const *const c_char,
    option_count: usize,
) -> Box<Outcome> {
    let compile =
        |input: &[u8], options: &Options| spirv_llc::compile_to_text(input, options).map(Outcome::text);
    // SAFETY: the contract is the same.
    unsafe { run((input, size), (options, option_count), compile) }
}

/// The module, or null.
#[unsafe(no_mangle)]
pub extern "C" fn spirv_llc_result_output(result: Option<&Outcome>) -> *const c_void {
    result.and_then(Outcome::bytes).map_or(ptr::null(), |(start, _)| start)
}

/// The size of the module in bytes, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn spirv_llc_result_size(result: Option<&Outcome>) -> usize {
    result.and_then(Outcome::bytes).map_or(0, |(_, size)| size)
}

/// The diagnostics as text.
#[unsafe(no_mangle)]
pub extern "C" fn spirv_llc_result_log(result: Option<&Outcome>) -> *const c_char {
    result.map_or(c"", |outcome| &outcome.log).as_ptr()
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn spirv_llc_result_free(result: Option<Box<Outcome>>) {
    drop(result);
}

/// The version of the library.
#[unsafe(no_mangle)]
pub extern "C" fn spirv_llc_version() -> *const c_char {
    VERSION.as_ptr().cast()
}
