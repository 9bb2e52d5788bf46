//! Checks that the product compiles for systems other than Linux. Nothing is linked or run.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use spirv_llc_toolchain::{LLVM_MAJOR, Prefix};

use crate::shell::{Run, cargo, target_dir};

const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];

pub(crate) fn check() -> Result<()> {
    let mut check = cargo("check --locked --package spirv-llc --package spirv-llc-capi --target-dir");
    check.arg(target_dir().join("other-systems"));
    check.env("RUSTC", rustc()?).env("RUSTFLAGS", "--deny warnings");
    for target in TARGETS {
        check.args(["--target", target]);
        // This replaces the build scripts that would compile C and C++ against that system's LLVM.
        for library in [&format!("llvm-{LLVM_MAJOR}"), "spirv_llc_body"] {
            check.arg("--config").arg(format!("target.{target}.{library}.rustc-link-lib=[]"));
        }
    }
    check.run()
}

/// A rustc that has the standard library of each target: the user's own, or else the one in the cache.
pub(crate) fn rustc() -> Result<PathBuf> {
    let has_library = |rustc: &Path, target| {
        let folder = Command::new(rustc).args(["--print", "target-libdir", "--target", target]).read();
        folder.is_ok_and(|folder| Path::new(folder.trim_end()).exists())
    };
    ["rustc".into(), Prefix::OtherSystems.path().join("bin/rustc")]
        .into_iter()
        .find(|rustc| TARGETS.into_iter().all(|target| has_library(rustc, target)))
        .with_context(|| format!("no rustc has the targets {}", TARGETS.join(" and ")))
}
