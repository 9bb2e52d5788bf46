//! The C interface: a thin layer over the `spirv-llc` library. `include/spirv_llc.h` is its manual.
//!
//! # Invariants
//!
//! - Every exported symbol starts with `spirv_llc_`, so the library loads beside another LLVM.
//! - A result owns all that it hands out, and never changes.
//! - A null pointer is an error in the result or an empty answer, never a crash.
#![expect(unsafe_code, reason = "this is the boundary to C")]

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::{ptr, slice};

use spirv_llc::{Assembly, Binary, Diagnostic, Error, Options, Source};

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "\0");

/// `spirv_llc_source`
#[repr(C)]
pub struct RawSource {
    name: *const c_char,
    data: *const c_void,
    size: usize,
    is_library: c_int,
}

impl RawSource {
    /// The name and the contents; `None` if a pointer is null. The others must be as the header says.
    unsafe fn parts(&self) -> Option<(Cow<'_, str>, &[u8])> {
        if self.name.is_null() {
            return None;
        }
        // SAFETY: the caller vouches for both pointers.
        unsafe { Some((CStr::from_ptr(self.name).to_string_lossy(), items(self.data.cast(), self.size)?)) }
    }
}

/// `spirv_llc_result`
pub struct Outcome {
    output: Option<Output>,
    reflection: Option<CString>,
    log: CString,
}

enum Output {
    Binary(Binary),
    Text(CString),
}

impl Outcome {
    fn binary(binary: Binary) -> Self {
        Self {
            log: log(binary.diagnostics()),
            reflection: c_json(binary.reflection()),
            output: Some(Output::Binary(binary)),
        }
    }

    fn failure(log: CString) -> Self {
        Self { output: None, reflection: None, log }
    }

    fn text(assembly: Assembly) -> Self {
        Self {
            log: log(assembly.diagnostics()),
            reflection: c_json(assembly.reflection()),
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

/// There is no NUL, because JSON escapes it.
fn c_json(json: Option<&str>) -> Option<CString> {
    CString::new(json?).ok()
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

type Link = fn(&[Source], &Options) -> Result<Outcome, Error>;

const TO_BINARY: Link = |sources, options| spirv_llc::link(sources, options).map(Outcome::binary);
const TO_TEXT: Link = |sources, options| spirv_llc::link_to_text(sources, options).map(Outcome::text);

/// Checks the arguments as far as that is possible, and passes them to `link`.
unsafe fn run(
    (sources, source_count): (*const RawSource, usize),
    (options, option_count): (*const *const c_char, usize),
    link: Link,
) -> Box<Outcome> {
    let null_argument = || Box::new(Outcome::failure(c"spirv-llc: error: an argument is NULL\n".into()));
    // SAFETY: the caller vouches for the two arrays.
    let (raw, options) = unsafe { (items(sources, source_count), items(options, option_count)) };
    let (Some(raw), Some(options)) = (raw, options.filter(|all| !all.contains(&ptr::null()))) else {
        return null_argument();
    };
    // SAFETY: the caller vouches for each source.
    let Some(parts) = raw.iter().map(|source| unsafe { source.parts() }).collect::<Option<Vec<_>>>() else {
        return null_argument();
    };
    let sources = raw.iter().zip(&parts).map(|(source, (name, bytes))| match source.is_library {
        0 => Source::input(name, bytes),
        _ => Source::library(name, bytes),
    });
    // SAFETY: each option is a C string, and none is null.
    let args = options.iter().map(|&option| unsafe { CStr::from_ptr(option) }.to_string_lossy().into_owned());
    let outcome = Options::from_args(args).and_then(|options| link(&sources.collect::<Vec<_>>(), &options));
    Box::new(outcome.unwrap_or_else(|error| Outcome::failure(log(error.diagnostics()))))
}

fn only_input(data: *const c_void, size: usize) -> RawSource {
    RawSource { name: c"<input>".as_ptr(), data, size, is_library: 0 }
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
    // SAFETY: the contract is the same.
    unsafe { run((&only_input(input, size), 1), (options, option_count), TO_BINARY) }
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
    // SAFETY: the contract is the same.
    unsafe { run((&only_input(input, size), 1), (options, option_count), TO_TEXT) }
}

/// Links, and compiles to a binary module.
///
/// # Safety
///
/// `sources` must be null or point to `source_count` sources, each with a C string and `size` bytes or with
/// null pointers. `options` is as for [`spirv_llc_compile`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirv_llc_link(
    sources: *const RawSource,
    source_count: usize,
    options: *const *const c_char,
    option_count: usize,
) -> Box<Outcome> {
    // SAFETY: the contract is the same.
    unsafe { run((sources, source_count), (options, option_count), TO_BINARY) }
}

/// Links, and compiles to assembly.
///
/// # Safety
///
/// As for [`spirv_llc_link`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirv_llc_link_to_text(
    sources: *const RawSource,
    source_count: usize,
    options: *const *const c_char,
    option_count: usize,
) -> Box<Outcome> {
    // SAFETY: the contract is the same.
    unsafe { run((sources, source_count), (options, option_count), TO_TEXT) }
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

/// The reflection as JSON, or null.
#[unsafe(no_mangle)]
pub extern "C" fn spirv_llc_result_reflection(result: Option<&Outcome>) -> *const c_char {
    result.and_then(|outcome| outcome.reflection.as_deref()).map_or(ptr::null(), CStr::as_ptr)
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
