//! Links the parts of LLVM that parse, link and verify, as static libraries, and the calls that its C
//! interface lacks.

use spirv_llc_toolchain::{LLVM_COMPONENTS, Missing, llvm_config, llvm_libraries};

const BODY_CALLS: &str = "src/llvm/body.cpp";

fn main() -> Result<(), Missing> {
    println!("cargo::rerun-if-env-changed=LLVM_BIN");
    println!("cargo::rerun-if-changed={BODY_CALLS}");
    cc::Build::new()
        .cpp(true)
        .cpp_link_stdlib(None)
        .flags(llvm_config(&["--cxxflags"])?.split_whitespace())
        .flags(["-isystem", &llvm_config(&["--includedir"])?])
        .define("NDEBUG", None)
        .file(BODY_CALLS)
        .compile("spirv_llc_body");

    let folder = llvm_config(&["--libdir"])?;
    println!("cargo::rerun-if-changed={folder}/libLLVMCore.a");
    println!("cargo::rustc-link-search=native={folder}");
    for library in llvm_libraries(LLVM_COMPONENTS)? {
        println!("cargo::rustc-link-lib=static:-bundle={library}");
    }
    // llvm-config would add Z3 and libxml2, which these components never call.
    for library in ["stdc++", "z", "zstd"] {
        println!("cargo::rustc-link-lib={library}");
    }
    Ok(())
}
