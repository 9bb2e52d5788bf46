//! The licences of everything that is linked into the archive's binaries.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Tree;
use crate::shell::{Run, cargo, root};

const FOLDER: &str = "share/licenses/spirv-llc";

/// The static libraries of the system, each with the Debian package that has its notice.
const SYSTEM_LIBRARIES: &[(&str, &str)] =
    &[("glibc", "libc6-dev"), ("libstdc++", "libstdc++6"), ("zlib", "zlib1g-dev"), ("zstd", "libzstd-dev")];

pub(super) fn collect(tree: &Tree) -> Result<()> {
    let own = fs::read_to_string(root().join("LICENSE"))?;
    tree.write(&format!("{FOLDER}/LICENSE"), &own)?;
    let heading = "The LLVM Project is under the Apache License v2.0 with LLVM Exceptions:";
    tree.write(&format!("{FOLDER}/LLVM/LICENSE"), &format!("{heading}\n{own}"))?;

    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).read()?;
    let rust = ("Rust", Path::new(sysroot.trim()).join("share/doc/rust/COPYRIGHT-library.html"));
    let debian = |package| Path::new("/usr/share/doc").join(package).join("copyright");
    let libraries = SYSTEM_LIBRARIES.iter().map(|&(name, package)| (name, debian(package)));
    for (name, notice) in libraries.chain([rust, ("LLVM", debian("llvm-22-dev"))]) {
        if let Err(error) = copy_notice(tree, name, &notice) {
            eprintln!("warning: add the notice of {name} before you distribute the archive: {error:#}");
        }
    }
    collect_from_crates(tree)
}

fn collect_from_crates(tree: &Tree) -> Result<()> {
    let linked = cargo("tree --package spirv-llc-capi --edges normal,no-proc-macro --prefix none").read()?;
    let linked: BTreeSet<_> = linked.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata: Value = serde_json::from_str(&cargo("metadata --format-version 1").read()?)?;
    let mut list = String::new();
    for package in metadata["packages"].as_array().context("Cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        // The workspace's own crates are listed with their paths, and so never match.
        let title = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(title.as_str()) {
            continue;
        }
        list += &format!("{title}: {}\n", field("license"));
        for file in fs::read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            let file = file?;
            if file.file_name().to_string_lossy().to_uppercase().starts_with("LICEN") {
                copy_notice(tree, &format!("crates/{}", field("name")), &file.path())?;
            }
        }
    }
    tree.write(&format!("{FOLDER}/crates/LIST"), &list)
}

fn copy_notice(tree: &Tree, owner: &str, notice: &Path) -> Result<()> {
    tree.copy(&format!("{FOLDER}/{owner}/{}", notice.file_name().unwrap_or_default().display()), notice)
}
