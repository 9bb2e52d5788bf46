//! `cargo xtask example`: from a fresh checkout to a compiled kernel.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use spirv_llc_toolchain::{llvm_tool, spirv_tool};

use crate::setup::needs::{BUILD, CLANG, VALIDATOR};
use crate::setup::provide;
use crate::shell::{Run, release_compiler, root, target_dir};

pub(crate) fn run(_: &[String]) -> Result<()> {
    provide(&[BUILD, CLANG])?;
    let validator = provide(&[VALIDATOR]);
    let compiler = release_compiler()?;

    let folder = target_dir().join("example");
    fs::create_dir_all(&folder)?;
    let [bitcode, module] = ["saxpy.bc", "saxpy.spv"].map(|name| folder.join(name));
    clang(&root().join("examples/saxpy.cl"), "-O2", &bitcode)?.run()?;
    Command::new(&compiler).arg(&bitcode).args(["-o", "-"]).run()?;
    Command::new(&compiler).arg(&bitcode).args(["-filetype=obj", "-o"]).arg(&module).run()?;
    match validator {
        Ok(()) => Command::new(spirv_tool("spirv-val")?).arg(&module).run()?,
        Err(error) => eprintln!("warning: the module was not validated, because {error:#}"),
    }
    eprintln!("compiled {} with {}", module.display(), compiler.display());
    Ok(())
}

/// The command that turns OpenCL C into bitcode.
pub(crate) fn clang(source: &Path, level: &str, bitcode: &Path) -> Result<Command> {
    let mut clang = Command::new(llvm_tool("clang")?);
    clang
        .args(["--target=spirv64", "-cl-std=CL2.0", level, "-c", "-emit-llvm"])
        .arg(source)
        .arg("-o")
        .arg(bitcode);
    Ok(clang)
}
