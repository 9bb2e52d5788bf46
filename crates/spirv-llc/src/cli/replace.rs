//! Gives a path new contents in one step, so that no reader ever sees a part of them.

use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process;

/// Writes a file beside `path`, and puts it in place once it is complete. `old_permissions` are those of
/// the file at `path`, if there is one.
pub(super) fn replace(path: &Path, contents: &[u8], old_permissions: Option<Permissions>) -> io::Result<()> {
    let (temporary, mut file) = create_beside(path)?;
    let exists = old_permissions.is_some();
    if let Some(permissions) = old_permissions {
        // A file system that cannot set permissions has none to keep.
        let _ = file.set_permissions(permissions);
    }
    let discard = || _ = fs::remove_file(&temporary);
    let written = file.write_all(contents);
    if written.is_ok() && exists && exchange(&temporary, path).is_ok() {
        discard();
        return Ok(());
    }
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| discard())
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0_u64;
    loop {
        // Process ids repeat between containers that share a directory.
        let temporary = path.with_file_name(format!(".spirv-llc-{}-{attempt}.tmp", process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (temporary, file)),
        }
    }
}

/// Swaps two files. Renaming over a file makes ext4 start writing to the disk at once, which takes a
/// good part of the time of a small kernel.
#[expect(unsafe_code, reason = "the standard library cannot exchange files")]
fn exchange(first: &Path, second: &Path) -> io::Result<()> {
    let [first, second] = [first, second].map(|path| CString::new(path.as_os_str().as_bytes()));
    let (first, second, here) = (first?, second?, libc::AT_FDCWD);
    // SAFETY: both paths are C strings.
    match unsafe { libc::renameat2(here, first.as_ptr(), here, second.as_ptr(), libc::RENAME_EXCHANGE) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
