//! Response files: `@FILE` stands for the arguments in that file.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;

use spirv_llc_frontend::decode_text;
use spirv_llc_mir::Diagnostic;

use crate::read::{describe, read_file};
use crate::system::os_string;

/// How many response files one command line may open, which also ends a file that names itself.
const FILE_LIMIT: usize = 256;

/// `args` with each response file replaced by its contents.
pub(super) fn expand(args: impl Iterator<Item = OsString>) -> Result<Vec<OsString>, Diagnostic> {
    let mut pending: Vec<_> = args.collect();
    pending.reverse();
    let mut expanded = Vec::with_capacity(pending.len());
    let mut opened = 0;
    while let Some(arg) = pending.pop() {
        let Some(path) = arg.as_encoded_bytes().strip_prefix(b"@") else {
            expanded.push(arg);
            continue;
        };
        let path = PathBuf::from(os_string(path.to_vec()));
        let fail = |reason: &str| {
            Diagnostic::error(format!("cannot read the response file '{}': {reason}", path.display()))
        };
        match read_file(&path).and_then(|bytes| decode_text(&bytes)) {
            Ok(_) if opened == FILE_LIMIT => return Err(fail("response files name each other without end")),
            Ok(contents) => {
                opened += 1;
                pending.extend(split(&contents).into_iter().rev());
            }
            // As in llc and gcc, it is then an ordinary argument: perhaps a file whose name starts so.
            Err(error) if error.kind() == ErrorKind::NotFound => expanded.push(arg),
            Err(error) => return Err(fail(&describe(&error))),
        }
    }
    Ok(expanded)
}

/// Splits at white space, as gcc does: quotes group, and a backslash takes the next byte as it is.
pub(super) fn split(contents: &[u8]) -> Vec<OsString> {
    let mut args = Vec::new();
    let mut current: Option<Vec<u8>> = None;
    let mut quote = None;
    let mut bytes = contents.iter().copied();
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b'\\', _) => current.get_or_insert_default().push(bytes.next().unwrap_or(byte)),
            (b'"' | b'\'', None) => {
                quote = Some(byte);
                current.get_or_insert_default();
            }
            (_, Some(open)) if byte == open => quote = None,
            (_, None) if byte.is_ascii_whitespace() => args.extend(current.take()),
            _ => current.get_or_insert_default().push(byte),
        }
    }
    args.into_iter().chain(current).map(os_string).collect()
}
