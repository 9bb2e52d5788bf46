//! `cargo xtask example`: from a fresh checkout to the result of a kernel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use spirv_llc_toolchain::{llvm_tool, opencl_runtimes, vulkan_driver, vulkan_layers, vulkan_loader};

use crate::setup::needs::{BUILD, CLANG, OPENCL, VULKAN};
use crate::setup::provide;
use crate::shell::{Run, cargo, root, target_dir};

const CUDA_FLAGS: &str =
    "--cuda-device-only --offload-arch=sm_70 --cuda-feature=+ptx63 -nogpulib -nogpuinc -O2 -c -emit-llvm";
const RUST_FLAGS: &str = "--edition=2024 --crate-type=lib -Cpanic=abort -Copt-level=3 --emit=llvm-bc";

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    match arguments {
        [] => provide(&[BUILD, CLANG, OPENCL]).and_then(|()| on_opencl()),
        [flag] if flag == "--vulkan" => provide(&[BUILD, CLANG, VULKAN]).and_then(|()| on_vulkan()),
        _ => bail!("usage: cargo xtask example [--vulkan]"),
    }
}

/// Runs the kernel in OpenCL C from the host in C.
pub(crate) fn on_opencl() -> Result<()> {
    cargo("build --package spirv-llc-capi").run()?;
    let (libraries, host, bitcode) = (target_dir().join("debug"), output("saxpy")?, output("saxpy.cl.bc")?);
    let mut cc = Command::new("cc");
    cc.current_dir(root()).args(["examples/c/saxpy.c", "-Icrates/capi/include", "-L"]).arg(&libraries);
    cc.args(["-lspirvllc", "-lOpenCL", "-o"]).arg(&host).run()?;
    clang(&root().join("examples/saxpy.cl"), "-O2", &bitcode)?.run()?;

    let mut host = Command::new(host);
    host.env("LD_LIBRARY_PATH", libraries).env("OCL_ICD_VENDORS", &opencl_runtimes()?[0]);
    run_saxpy(host.arg(bitcode))
}

/// Runs the kernels in OpenCL C, CUDA and Rust from the host in Rust, under the validation layers.
pub(crate) fn on_vulkan() -> Result<()> {
    cargo("build --package saxpy-vulkan").run()?;
    let kernels = [
        ("saxpy.cl", llvm_tool("clang")?, "--target=spirv64 -O2 -c -emit-llvm"),
        ("saxpy.cu", llvm_tool("clang")?, CUDA_FLAGS),
        ("saxpy.rs", "rustc".into(), RUST_FLAGS),
    ];
    for (source, compiler, flags) in kernels {
        let bitcode = output(&format!("{source}.bc"))?;
        let mut compile = Command::new(compiler);
        compile.current_dir(root().join("examples")).args(flags.split(' '));
        compile.args([source, "-o"]).arg(&bitcode).run()?;

        let mut host = Command::new(target_dir().join("debug/saxpy-vulkan"));
        host.env("LD_LIBRARY_PATH", vulkan_loader()?.with_file_name(""))
            .env("VK_DRIVER_FILES", vulkan_driver()?);
        // The layers print what they object to on standard output, which is then not the result.
        host.env("VK_LAYER_PATH", vulkan_layers()?).env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        run_saxpy(host.arg(bitcode))?;
    }
    Ok(())
}

/// Runs one of the examples' hosts, which all have the same input, and shows and checks its result.
pub(crate) fn run_saxpy(host: &mut Command) -> Result<()> {
    const EXPECTED: &str = "12 24 36 48\n";
    let printed = host.show().read()?;
    print!("{printed}");
    ensure!(printed == EXPECTED, "the example should print {}", EXPECTED.trim_end());
    Ok(())
}

fn output(name: &str) -> Result<PathBuf> {
    let folder = target_dir().join("example");
    fs::create_dir_all(&folder)?;
    Ok(folder.join(name))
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
