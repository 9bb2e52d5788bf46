//! Runs the user's clang, for the sources and the bitcode of clspv's command line.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use spirv_llc_frontend::{Source, llvm_version};
use spirv_llc_mir::Diagnostic;

use crate::Error;
use crate::args::SourceFile;
use crate::read::describe;

const VARIABLE: &str = "SPIRV_LLC_CLANG";

/// Compiles the OpenCL C in `file` to bitcode.
pub(super) fn compile(file: SourceFile, flags: &[OsString]) -> Result<Source, Error> {
    let path = match file.path {
        None => "-".into(),
        // clang would take such a name for an option or a response file.
        Some(path) if path.to_string_lossy().starts_with(['-', '@']) => Path::new(".").join(path),
        Some(path) => path.to_owned(),
    };
    let bytes = run(&file.name(), |clang| {
        clang.args(flags).args(["-x", "cl"]).arg(&path).stdin(Stdio::inherit());
        Ok(())
    })?;
    Ok(Source { name: file.name(), bytes, is_library: file.is_library })
}

/// Turns `ir` into bitcode with no other change. LLVM's own writer would make the program larger for everyone.
pub(super) fn assemble(ir: &str, triple: &str, subject: &str) -> Result<Vec<u8>, Error> {
    run(subject, |clang| {
        let mut text = tempfile::tempfile()?;
        text.write_all(ir.as_bytes())?;
        text.rewind()?;
        clang.arg(format!("--target={triple}")).args(["-Xclang", "-disable-llvm-passes", "-x", "ir", "-"]);
        clang.stdin(text);
        Ok(())
    })
}

/// The bitcode that clang writes once `complete` has given it its input. Its messages go to standard error.
fn run(subject: &str, complete: impl Fn(&mut Command) -> io::Result<()>) -> Result<Vec<u8>, Error> {
    let own_release = format!("clang-{}", llvm_version().0);
    let programs =
        env::var_os(VARIABLE).map_or_else(|| vec![(&own_release).into(), "clang".into()], |path| vec![path]);
    let unavailable = |problem: String| {
        let help = format!("install {own_release}, or set {VARIABLE} to the path of clang");
        Error::new(Diagnostic::error(problem).with_help(help), Some(subject))
    };
    for program in &programs {
        let mut clang = Command::new(program);
        clang.args(["-c", "-emit-llvm", "-o", "-"]).stderr(Stdio::inherit());
        match complete(&mut clang).and_then(|()| clang.output()) {
            Ok(output) if output.status.success() => return Ok(output.stdout),
            Ok(output) => {
                let report = Diagnostic::error(format!("{} failed ({})", program.display(), output.status));
                return Err(Error::new(report, Some(subject)));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => {
                return Err(unavailable(format!("cannot run {}: {}", program.display(), describe(&error))));
            }
        }
    }
    let names = programs.join(" or ".as_ref());
    Err(unavailable(format!("this needs clang, but there is no {}", names.display())))
}
