//! The notices of everything that is linked into the program and the libraries.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Tree;
use crate::shell::{Run, cargo, root};

/// The files of the system that are copied, each with its place. Debian has one notice for all of GCC.
const FROM_DEBIAN: &[(&str, &str)] = &[
    ("LLVM/copyright", "doc/llvm-22-dev/copyright"),
    ("glibc/copyright", "doc/libc6-dev/copyright"),
    ("glibc/LGPL-2.1", "common-licenses/LGPL-2.1"),
    ("libstdc++-and-libgcc/copyright", "doc/libstdc++6/copyright"),
    ("libstdc++-and-libgcc/GPL-3", "common-licenses/GPL-3"),
    ("zlib/copyright", "doc/zlib1g-dev/copyright"),
    ("zstd/copyright", "doc/libzstd-dev/copyright"),
];

/// The same for the documents of Rust, which also have the texts that other notices only name.
const FROM_RUST: &[(&str, &str)] = &[
    ("Rust/COPYRIGHT-library.html", "COPYRIGHT-library.html"),
    ("texts/Apache-2.0", "licenses/Apache-2.0.txt"),
    ("texts/MIT", "licenses/MIT.txt"),
    ("texts/Unicode-3.0", "licenses/Unicode-3.0.txt"),
];

const LLVM: &str = "The LLVM Project is under the Apache License v2.0 with LLVM Exceptions:";
const KHRONOS: &str = "\
The tables of SPIR-V are generated from the grammars of SPIRV-Headers.
Copyright 2014-2024 The Khronos Group Inc., under the MIT licence: see ../texts/MIT.
";

/// How the names of a crate's notices start.
const CRATE_NOTICES: [&str; 4] = ["LICEN", "UNLICEN", "COPY", "NOTICE"];

/// Writes the notices of others into `folder`.
pub(super) fn collect(folder: PathBuf) -> Result<()> {
    let tree = Tree(folder);
    tree.write("LLVM/LICENSE", &format!("{LLVM}\n{}", fs::read_to_string(root().join("LICENSE"))?))?;
    tree.write("SPIRV-Headers/NOTICE", KHRONOS)?;

    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).read()?;
    let rust = Path::new(sysroot.trim()).join("share/doc/rust");
    for (origin, files) in [(Path::new("/usr/share"), FROM_DEBIAN), (&rust, FROM_RUST)] {
        for (name, file) in files {
            if let Err(error) = tree.copy(name, &origin.join(file)) {
                eprintln!("warning: add the notice {name} before you distribute the package: {error:#}");
            }
        }
    }
    collect_from_crates(&tree)
}

fn collect_from_crates(tree: &Tree) -> Result<()> {
    let linked = cargo("tree --package spirv-llc-capi --edges normal,no-proc-macro --prefix none").read()?;
    let linked: BTreeSet<_> = linked.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata = cargo("metadata --format-version 1 --filter-platform host-tuple").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut list = String::from("A crate without a folder has no notice of its own: see ../texts.\n\n");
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
            let name = file.file_name().to_string_lossy().into_owned();
            if CRATE_NOTICES.iter().any(|start| name.to_uppercase().starts_with(start)) {
                tree.copy(&format!("crates/{}-{}/{name}", field("name"), field("version")), &file.path())?;
            }
        }
    }
    tree.write("crates/LIST", &list)
}

/// Fails unless `folder`, in an installed package, has the project's licence and the notices of others.
pub(super) fn check(folder: &Path) -> Result<()> {
    let copied = FROM_DEBIAN.iter().chain(FROM_RUST).map(|(name, _)| *name);
    for name in ["LICENSE", "LLVM/LICENSE", "SPIRV-Headers/NOTICE"].into_iter().chain(copied) {
        ensure!(folder.join(name).is_file(), "{} lacks {name}", folder.display());
    }
    let list = fs::read_to_string(folder.join("crates/LIST"))?;
    ensure!(list.contains("inkwell"), "{} lacks the crates", folder.display());
    Ok(())
}
