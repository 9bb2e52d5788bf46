//! What the project needs from outside, how to tell that it is there, and where it comes from.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spirv_llc_toolchain::{self as toolchain, Prefix, llvm_tool};

use crate::shell::Run;

pub(crate) struct Need {
    pub(super) name: &'static str,
    /// The variable by which a user supplies it. When that is set, installing would not help.
    pub(super) variable: Option<&'static str>,
    pub(super) find: fn() -> Result<PathBuf>,
    pub(super) source: Source,
}

pub(super) enum Source {
    Debian(&'static [&'static str]),
    CondaForge(Prefix, &'static [&'static str]),
    PyPi(Prefix, &'static str),
}

/// What building the compiler needs.
pub(crate) const BUILD: &[Need] = &[
    Need {
        name: "LLVM 22",
        variable: Some("LLVM_BIN"),
        find: || existing(toolchain::llvm_bin()?.with_file_name("lib/libLLVMCore.a")),
        source: Source::Debian(&["llvm-22", "llvm-22-dev"]),
    },
    Need {
        name: "the C++ library",
        variable: None,
        find: || library("libstdc++.a"),
        source: Source::Debian(&["g++"]),
    },
    Need {
        name: "zlib",
        variable: None,
        find: || library("libz.a"),
        source: Source::Debian(&["zlib1g-dev"]),
    },
    Need {
        name: "zstd",
        variable: None,
        find: || library("libzstd.a"),
        source: Source::Debian(&["libzstd-dev"]),
    },
];

pub(crate) const CLANG: &[Need] = &[Need {
    name: "clang 22",
    variable: Some("LLVM_BIN"),
    find: || Ok(llvm_tool("clang")?),
    source: Source::Debian(&["clang-22"]),
}];

pub(crate) const VALIDATOR: &[Need] = &[Need {
    name: "SPIRV-Tools",
    variable: Some("SPIRV_VAL"),
    find: recent_validator,
    source: Source::CondaForge(Prefix::SpirvTools, &["spirv-tools=2026.2", "spirv-headers=1.4.350"]),
}];

/// What the tests need besides clang and the validator.
pub(crate) const TEST: &[Need] = &[
    Need {
        name: "lit and FileCheck",
        variable: Some("LLVM_BIN"),
        find: || Ok(llvm_tool("lit").and(llvm_tool("FileCheck"))?),
        source: Source::Debian(&["llvm-22-tools"]),
    },
    Need {
        name: "lli",
        variable: Some("LLVM_BIN"),
        find: || Ok(llvm_tool("lli")?),
        source: Source::Debian(&["llvm-22-runtime"]),
    },
    Need {
        name: "clang's tools for HIP",
        variable: Some("LLVM_BIN"),
        find: || Ok(llvm_tool("clang-offload-bundler")?),
        source: Source::Debian(&["clang-tools-22"]),
    },
    Need {
        name: "clang 23",
        variable: None,
        find: || Ok(toolchain::next_clang()?),
        source: Source::CondaForge(Prefix::NextClang, &["clang-23"]),
    },
    Need {
        name: "Zig",
        variable: None,
        find: || Ok(toolchain::zig()?),
        source: Source::PyPi(Prefix::Zig, "ziglang==0.17.1"),
    },
    Need {
        name: "Csmith",
        variable: None,
        find: || Ok(toolchain::csmith_headers().and(toolchain::csmith())?),
        source: Source::Debian(&["csmith", "libcsmith-dev"]),
    },
    Need {
        name: "pkg-config",
        variable: None,
        find: || program("pkg-config"),
        source: Source::Debian(&["pkgconf"]),
    },
    Need {
        name: "CMake",
        variable: None,
        find: || program("cmake").and(program("make")),
        source: Source::Debian(&["cmake", "make"]),
    },
    PYTHON,
    OPENCL_LOADER,
    OPENCL_RUNTIME,
];

pub(crate) const PYTHON: Need = Need {
    name: "Python with pip and virtual environments",
    variable: None,
    find: python,
    source: Source::Debian(&["python3-pip", "python3-venv"]),
};

/// What running a module on OpenCL needs.
pub(crate) const OPENCL: &[Need] = &[OPENCL_LOADER, OPENCL_RUNTIME];

const OPENCL_LOADER: Need = Need {
    name: "the OpenCL loader",
    variable: None,
    find: || library("libOpenCL.so"),
    source: Source::Debian(&["ocl-icd-opencl-dev"]),
};

const OPENCL_RUNTIME: Need = Need {
    name: "an OpenCL runtime",
    variable: Some("OCL_RUNTIMES"),
    find: || Ok(toolchain::opencl_runtimes()?.swap_remove(0)),
    source: Source::CondaForge(Prefix::Pocl, &["pocl-cpu=7.1", "ocl-icd"]),
};

/// What running a module on Vulkan needs.
pub(crate) const VULKAN: &[Need] = &[Need {
    name: "Vulkan's loader, validation layers and driver",
    variable: Some("VULKAN_SDK"),
    find: || Ok(toolchain::vulkan_loader().and(toolchain::vulkan_layers()).and(toolchain::vulkan_driver())?),
    source: Source::CondaForge(
        Prefix::Vulkan,
        &["mesa-lavapipe=26.2", "libvulkan-loader=1.4.341", "vulkan-validation-layers=1.4.341"],
    ),
}];

/// Proprietary, so installed only on request. It runs half, subgroups and float atomics, which PoCL does not.
pub(super) const INTEL: &[Need] = &[Need {
    name: "Intel's OpenCL runtime",
    variable: None,
    find: || existing(Prefix::Intel.path().join("etc/OpenCL/vendors")),
    source: Source::CondaForge(Prefix::Intel, &["intel-opencl-rt"]),
}];

pub(crate) const LINTERS: &[Need] = &[
    Need {
        name: "Ruff, mypy and ShellCheck",
        variable: None,
        find: || linter("ruff").and(linter("mypy")).and(linter("shellcheck")),
        source: Source::CondaForge(Prefix::Linters, &["ruff", "mypy", "shellcheck"]),
    },
    Need {
        name: "clang-tidy",
        variable: Some("LLVM_BIN"),
        find: || Ok(toolchain::llvm_tool("clang-tidy")?),
        source: Source::Debian(&["clang-tidy-22"]),
    },
];

pub(crate) const OTHER_SYSTEMS: &[Need] = &[Need {
    name: "Rust for macOS and Windows",
    variable: None,
    find: crate::other_systems::rustc,
    source: Source::CondaForge(
        Prefix::OtherSystems,
        &["rust=1.96", "rust-std-aarch64-apple-darwin", "rust-std-x86_64-pc-windows-msvc"],
    ),
}];

/// What installing from conda-forge needs without micromamba, mamba or conda.
pub(super) const RATTLER: &[Need] = &[Need {
    name: "rattler, which installs from conda-forge",
    variable: None,
    find: || existing(Prefix::Rattler.path().join("rattler")),
    source: Source::PyPi(Prefix::Rattler, "py-rattler==0.28.*"),
}];

/// One of the programs of [`LINTERS`].
pub(crate) fn linter(name: &str) -> Result<PathBuf> {
    existing(Prefix::Linters.path().join("bin").join(name)).or_else(|_| program(name))
}

/// Older validators reject extensions that the compiler supports.
fn recent_validator() -> Result<PathBuf> {
    const OLDEST_YEAR: u32 = 2026;
    let validator = toolchain::spirv_tool("spirv-val")?;
    let banner = Command::new(&validator).arg("--version").read()?;
    let year = banner.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    ensure!(year >= Some(OLDEST_YEAR), "{} is older than {OLDEST_YEAR}.1", validator.display());
    Ok(validator)
}

/// Debian packages pip, and the part of `venv` that installs it, on their own.
fn python() -> Result<PathBuf> {
    let python = program("python3")?;
    Command::new(&python).args(["-c", "import ensurepip, pip"]).read()?;
    Ok(python)
}

fn program(name: &str) -> Result<PathBuf> {
    toolchain::on_path(name).with_context(|| format!("{name} is not on PATH"))
}

fn library(file: &str) -> Result<PathBuf> {
    toolchain::system_library(file).with_context(|| format!("the C compiler cannot find {file}"))
}

fn existing(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.exists(), "{} does not exist", path.display());
    Ok(path)
}
