//! Runs other programs, and knows where the workspace keeps things.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spirv_llc_toolchain::llvm_bin;

/// The root of the workspace.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// Cargo's folder for build products.
pub(crate) fn target_dir() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The `.bc` and `.ll` files of `folder`, by name.
pub(crate) fn modules_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "bc" || extension == "ll"));
    files.sort();
    ensure!(!files.is_empty(), "{} has no .bc or .ll file", folder.display());
    Ok(files)
}

/// Cargo, at the root of the workspace, with these space-separated arguments.
pub(crate) fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root()).args(arguments.split(' '));
    with_llvm(command)
}

/// `command`, set up so that the Cargo which it runs finds the user's LLVM.
pub(crate) fn with_llvm(mut command: Command) -> Command {
    // llvm-sys looks only on PATH and at a variable of its own.
    if let (Some(_), Ok(bin)) = (env::var_os("LLVM_BIN"), llvm_bin()) {
        command.env("LLVM_SYS_221_PREFIX", bin.with_file_name(""));
    }
    command
}

/// Builds the compiler for testing and returns its path.
pub(crate) fn debug_compiler() -> Result<PathBuf> {
    cargo("build --package spirv-llc").run()?;
    Ok(target_dir().join("debug/spirv-llc"))
}

/// Builds the compiler as it ships and returns its path.
pub(crate) fn release_compiler() -> Result<PathBuf> {
    cargo("build --release --package spirv-llc --bins").run()?;
    Ok(target_dir().join("release/spirv-llc"))
}

/// Ways to run a command that treat a failure as an error.
pub(crate) trait Run {
    /// Prints the command.
    fn show(&mut self) -> &mut Self;

    /// Shows the command, then runs it.
    fn run(&mut self) -> Result<()>;

    /// Runs the command silently and returns its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn show(&mut self) -> &mut Self {
        eprintln!("$ {}", command_line(self));
        self
    }

    fn run(&mut self) -> Result<()> {
        let line = command_line(self);
        let status = self.show().status().with_context(|| format!("cannot run `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = command_line(self);
        let output = self.output().with_context(|| format!("cannot run `{line}`"))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{line}` failed ({})\n{errors}", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn command_line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words = std::iter::once(program).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
