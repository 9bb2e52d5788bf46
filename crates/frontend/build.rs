//! Links the parts of LLVM that parse and verify.

use std::process::Command;

fn llvm_config(args: &[&str]) -> String {
    let output = Command::new("llvm-config-22").args(args).output().expect("llvm-config-22 is not on PATH");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-search=native={}", llvm_config(&["--libdir"]).trim());
    for library in llvm_config(&["--link-static", "--libs", "irreader", "analysis"]).split_whitespace() {
        println!("cargo::rustc-link-lib=static:-bundle={}", library.trim_start_matches("-l"));
    }
    for library in ["stdc++", "z", "zstd"] {
        println!("cargo::rustc-link-lib={library}");
    }
}
