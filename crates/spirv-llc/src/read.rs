//! Reads an input or a response file, up to the limit on their size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use spirv_llc_frontend::INPUT_LIMIT;

pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_all(file, size)
}

pub(crate) fn read_all(source: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let check = |size| match size {
        0..=INPUT_LIMIT => Ok(()),
        _ => Err(io::Error::other(format!("it is larger than the limit of {INPUT_LIMIT} bytes"))),
    };
    check(expected_size)?;
    let mut contents = Vec::new();
    contents.try_reserve_exact(expected_size as usize + 1)?;
    source.take(INPUT_LIMIT + 1).read_to_end(&mut contents)?;
    check(contents.len() as u64).map(|()| contents)
}

/// The system's words for `error`, without its number.
pub(crate) fn describe(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}
