//! Reads the input, and writes the output whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use spirv_llc_frontend::Source;
use spirv_llc_mir::Diagnostic;
use tempfile::NamedTempFile;

use crate::Error;
use crate::args::SourceFile;
use crate::read::{describe, read_all, read_file};
use crate::system::{self, blocking};

/// How many symbolic links in a row are followed, as in Linux.
const LINK_LIMIT: usize = 40;

pub(super) fn read(file: SourceFile) -> Result<Source, Error> {
    let contents = file.path.map_or_else(|| read_all(blocking(io::stdin()), 0), read_file);
    let bytes = contents.map_err(|error| {
        let report = match error.kind() {
            ErrorKind::IsADirectory => {
                Diagnostic::error("the input is a directory").with_help("name the .ll or .bc files in it")
            }
            _ => Diagnostic::error(format!("cannot read the input: {}", describe(&error))),
        };
        Error::new(report, Some(&file.name()))
    })?;
    Ok(Source { name: file.name(), bytes, is_library: file.is_library })
}

/// Whether the file at `path`, or standard output, is a terminal.
pub(super) fn is_terminal(path: Option<&Path>) -> bool {
    let Some(path) = path else { return io::stdout().is_terminal() };
    // Opening anything but a device could wait for a pipe's reader, and then show it an empty file.
    system::is_device(path) && File::options().write(true).open(path).is_ok_and(|device| device.is_terminal())
}

/// Whether two outputs lead to one name. `None` is standard output.
pub(super) fn are_same(first: Option<&Path>, second: Option<&Path>) -> bool {
    let resolve = |path: &Path| {
        let target = std::path::absolute(follow_links(path)?).ok()?;
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    };
    first == second || first.and_then(resolve).is_some_and(|name| Some(name) == second.and_then(resolve))
}

/// Writes the file at `path`, or standard output.
pub(super) fn write(path: Option<&Path>, contents: &[u8]) -> Result<(), Error> {
    Pending::new(path, contents).and_then(Pending::commit).map_err(|error| write_error(path, &error))
}

/// Writes two outputs, or leaves both as they were. Only what a stream has taken cannot be taken back.
pub(super) fn write_both(
    (path, contents): (Option<&Path>, &[u8]),
    (side_path, side_contents): (Option<&Path>, &[u8]),
) -> Result<(), Error> {
    let main = Pending::new(path, contents).map_err(|error| write_error(path, &error))?;
    let side = Pending::new(side_path, side_contents).map_err(|error| write_error(side_path, &error))?;
    let replaced = match &side {
        Pending::File(_, target) => Some((target.clone(), fs::read(target))),
        Pending::Stream(..) => None,
    };
    side.commit().map_err(|error| write_error(side_path, &error))?;
    let Err(error) = main.commit() else { return Ok(()) };
    // If this fails too, the first error still says more.
    let _ = match replaced {
        Some((target, Ok(old))) => Pending::new(Some(&target), &old).and_then(Pending::commit),
        Some((target, Err(_))) => fs::remove_file(target),
        None => Ok(()),
    };
    Err(write_error(path, &error))
}

fn write_error(path: Option<&Path>, error: &io::Error) -> Error {
    let mut report = Diagnostic::error(format!("cannot write the output: {}", describe(error)));
    if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy) {
        report = report.with_help(
            "the file and its folder must both be writable; to overwrite a file in place, use -o - > FILE",
        );
    }
    Error::new(report, Some(&path.map_or("<stdout>".into(), Path::to_string_lossy)))
}

/// An output that is ready, and that nobody sees yet.
enum Pending<'a> {
    /// A complete file, beside the one whose name it will take.
    File(NamedTempFile, PathBuf),
    /// A pipe or a device, or else standard output, and what it will get.
    Stream(Option<File>, &'a [u8]),
}

impl<'a> Pending<'a> {
    fn new(path: Option<&Path>, contents: &'a [u8]) -> io::Result<Self> {
        let Some(path) = path else { return Ok(Self::Stream(None, contents)) };
        // Opening it first respects a file that is read-only, which renaming would not.
        let existing = match File::options().append(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        match (existing, follow_links(path)) {
            (Some((old, _)), Some(target)) if old.is_file() => {
                Self::beside(target, contents, Some(old.permissions()))
            }
            (Some((_, stream)), _) => Ok(Self::Stream(Some(stream), contents)),
            (None, target) => Self::beside(target.unwrap_or_else(|| path.to_owned()), contents, None),
        }
    }

    fn beside(path: PathBuf, contents: &[u8], old_permissions: Option<Permissions>) -> io::Result<Self> {
        // Made as any new file is, it has the usual permissions, and not those of a temporary one.
        let mut file = tempfile::Builder::new()
            .prefix(".spirv-llc-")
            .make_in(path.parent().unwrap_or(&path), |name| File::create_new(name))?;
        if let Some(permissions) = old_permissions {
            // A file system that cannot set permissions has none to keep.
            let _ = file.as_file().set_permissions(permissions);
        }
        file.write_all(contents)?;
        Ok(Self::File(file, path))
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Self::File(file, path) => Ok(file.persist(path).map(drop)?),
            Self::Stream(Some(stream), contents) => send(blocking(stream), contents),
            Self::Stream(None, contents) => send(blocking(io::stdout()), contents),
        }
    }
}

fn send(mut stream: impl Write, contents: &[u8]) -> io::Result<()> {
    stream.write_all(contents)?;
    stream.flush()
}

/// The name at the end of the symbolic links from `path`; `None` if they lead to an open descriptor,
/// as `/dev/stdout` does, whose owner would not see a new file.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..LINK_LIMIT {
        let Ok(target) = fs::read_link(&path) else { break };
        if system::names_descriptor(&path) {
            return None;
        }
        path = path.with_file_name(target);
    }
    Some(path)
}
