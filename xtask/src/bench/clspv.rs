//! What clspv needs to compile the IR that the others get.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use spirv_llc_toolchain::llvm_tool;

use crate::shell::Run;

/// The same target as ours, Vulkan 1.3 with buffers passed by address, and OpenCL C 2.0's generic pointers.
pub(super) const FLAGS: &str = "-x ir -w -spv-version=1.6 -arch=spir64 -physical-storage-buffers \
    --cl-std=CL2.0 -inline-entry-points -long-vector";
/// Some inputs make it loop.
pub(super) const TIME_LIMIT: &str = "10s";
/// What a table says in place of its figures.
pub(super) const ABSENT: &str = "clspv was not measured, because `CLSPV` names no program.";

/// Attributes that the LLVM inside clspv may be too old for. Leaving them out only promises less.
const NEW_ATTRIBUTES: [&str; 3] = [" nocreateundeforpoison", ", target_mem0: none", ", target_mem1: none"];

/// Writes `input` to `folder` as text with clspv's triple, since its LLVM may not read newer bitcode.
pub(super) fn input(input: &Path, folder: &Path) -> Result<PathBuf> {
    let path = folder.join("for-clspv.ll");
    let text = Command::new(llvm_tool("opt")?).arg("-S").arg(input).read()?;
    fs::write(&path, retargeted(&text))?;
    Ok(path)
}

fn retargeted(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("target ")).collect();
    let text = format!("target triple = \"spirv64-unknown-vulkan\"\n{}\n", lines.join("\n"));
    NEW_ATTRIBUTES.iter().fold(text, |text, attribute| text.replace(attribute, ""))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_target_and_new_attributes_go() {
        let text = "target datalayout = \"e\"\ntarget triple = \"spirv64\"\n\
            attributes #0 = { nocreateundeforpoison memory(read, target_mem0: none, target_mem1: none) }\n";
        let expected = "target triple = \"spirv64-unknown-vulkan\"\nattributes #0 = { memory(read) }\n";
        assert_eq!(super::retargeted(text), expected);
    }
}
