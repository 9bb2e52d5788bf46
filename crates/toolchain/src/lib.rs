//! Finds the outside programs that build and test spirv-llc. The compiler itself runs none of them.
//!
//! The build scripts, the tests and `cargo xtask` all ask here, so they agree on what they use.
//! Nothing here installs anything: that is the job of `cargo xtask setup`.
//!
//! | Variable | Names | Otherwise |
//! |---|---|---|
//! | `LLVM_BIN` | the folder of LLVM's programs | where `llvm-config-22` or `llvm-config` says |
//! | `SPIRV_VAL` | the validator; the other SPIRV-Tools lie beside it | the cache, then `PATH` |
//! | `OCL_RUNTIMES` | folders of OpenCL `.icd` files, joined as in `PATH` | the cache |
//! | `VULKAN_SDK` | a prefix with Vulkan's loader and validation layers | the cache |
//! | `VK_DRIVER_FILES` | the manifest of a Vulkan driver | lavapipe in the cache |
//!
//! A variable that is set is never second-guessed: if it is wrong, the lookup fails.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fmt};

/// The release of LLVM that the front end is written against.
pub const LLVM_MAJOR: &str = "22";

/// The clang of the next release, whose bitcode the front end reads too.
const NEXT_CLANG: &str = "clang-23";

/// The components of LLVM that the front end links. The last is there for the verifier's C wrapper.
pub const LLVM_COMPONENTS: &[&str] = &["irreader", "linker", "analysis"];

/// Something that could not be found, and how to supply it.
#[derive(Clone)]
pub struct Missing {
    what: String,
    variable: &'static str,
}

impl Missing {
    fn new(what: impl fmt::Display, variable: &'static str) -> Self {
        Self { what: what.to_string(), variable }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match variable(self.variable) {
            Some(value) if self.variable != "PATH" => {
                write!(f, "cannot find {} through {}={}", self.what, self.variable, value.display())
            }
            _ => write!(f, "cannot find {}: run `cargo xtask setup`, or set {}", self.what, self.variable),
        }
    }
}

// Tests and build scripts unwrap lookups, and should then show the advice.
impl fmt::Debug for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Missing {}

/// A folder of the user's cache into which `cargo xtask setup` installs packages of conda-forge and PyPI.
#[derive(Clone, Copy, Debug)]
pub enum Prefix {
    /// SPIRV-Tools and the Khronos grammars.
    SpirvTools,
    /// The PoCL runtime.
    Pocl,
    /// Intel's CPU runtime.
    Intel,
    /// Vulkan's loader, its validation layers and the driver lavapipe.
    Vulkan,
    /// The clang of the release after [`LLVM_MAJOR`].
    NextClang,
    /// The checkers of shell and Python files.
    Linters,
    /// The compiler of Zig.
    Zig,
    /// A Rust with the standard libraries of macOS and Windows.
    OtherSystems,
    /// The library that installs from conda-forge where no program for that is on `PATH`.
    Rattler,
}

impl Prefix {
    /// Where the prefix is, or would be.
    pub fn path(self) -> PathBuf {
        let cache = variable("XDG_CACHE_HOME")
            .unwrap_or_else(|| env::home_dir().unwrap_or_else(env::temp_dir).join(".cache"));
        cache.join("spirv-llc").join(match self {
            Self::SpirvTools => "spirv-tools",
            Self::Pocl => "pocl",
            Self::Intel => "intel",
            Self::Vulkan => "vulkan",
            Self::NextClang => NEXT_CLANG,
            Self::Linters => "linters",
            Self::Zig => "zig",
            Self::OtherSystems => "other-systems",
            Self::Rattler => "rattler",
        })
    }
}

/// The folder of LLVM's programs.
pub fn llvm_bin() -> Result<PathBuf, Missing> {
    static FOUND: OnceLock<PathBuf> = OnceLock::new();
    if let Some(folder) = FOUND.get() {
        return Ok(folder.clone());
    }
    let found = match variable("LLVM_BIN") {
        Some(folder) => llvm_bin_of(&folder.join("llvm-config")),
        None => [&format!("llvm-config-{LLVM_MAJOR}"), "llvm-config"]
            .into_iter()
            .find_map(|name| llvm_bin_of(Path::new(name))),
    };
    let folder = found.ok_or_else(|| Missing::new(format_args!("LLVM {LLVM_MAJOR}"), "LLVM_BIN"))?;
    Ok(FOUND.get_or_init(|| folder).clone())
}

fn llvm_bin_of(llvm_config: &Path) -> Option<PathBuf> {
    let answer = output(llvm_config, &["--version", "--bindir"])?;
    let (version, folder) = answer.split_once('\n')?;
    (version.split('.').next() == Some(LLVM_MAJOR)).then(|| folder.into())
}

/// A program of LLVM, such as `clang`, `llc`, `lli` or `FileCheck`.
pub fn llvm_tool(name: &str) -> Result<PathBuf, Missing> {
    existing(llvm_bin()?.join(name), "LLVM_BIN")
}

/// The clang of the release after [`LLVM_MAJOR`], from the cache or else from `PATH`.
pub fn next_clang() -> Result<PathBuf, Missing> {
    let cached = Some(Prefix::NextClang.path().join("bin").join(NEXT_CLANG)).filter(|path| path.exists());
    cached.or_else(|| on_path(NEXT_CLANG)).ok_or_else(|| Missing::new(NEXT_CLANG, "PATH"))
}

/// The compiler of Zig, from the cache or else from `PATH`.
pub fn zig() -> Result<PathBuf, Missing> {
    let cached = Some(Prefix::Zig.path().join("ziglang/zig")).filter(|path| path.exists());
    cached.or_else(|| on_path("zig")).ok_or_else(|| Missing::new("zig", "PATH"))
}

/// What `llvm-config` answers.
pub fn llvm_config(arguments: &[&str]) -> Result<String, Missing> {
    let answer = output(llvm_tool("llvm-config")?, arguments);
    answer.ok_or_else(|| Missing::new("LLVM's development files", "LLVM_BIN"))
}

/// The static libraries of these components and of all that they use, in link order, as `LLVMCore`.
pub fn llvm_libraries(components: &[&str]) -> Result<Vec<String>, Missing> {
    let flags = llvm_config(&[&["--link-static", "--libs"], components].concat())?;
    Ok(flags.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")).map(str::to_owned).collect())
}

/// A program of SPIRV-Tools, such as `spirv-val`, `spirv-as` or `spirv-dis`.
pub fn spirv_tool(name: &str) -> Result<PathBuf, Missing> {
    let validator = variable("SPIRV_VAL")
        .or_else(|| Some(Prefix::SpirvTools.path().join("bin/spirv-val")).filter(|path| path.exists()))
        .or_else(|| on_path("spirv-val"))
        .ok_or_else(|| Missing::new(name, "SPIRV_VAL"))?;
    existing(if name == "spirv-val" { validator } else { validator.with_file_name(name) }, "SPIRV_VAL")
}

/// The folder of the Khronos JSON grammars that are installed with the validator.
pub fn spirv_grammars() -> Result<PathBuf, Missing> {
    existing(spirv_tool("spirv-val")?.with_file_name("../include/spirv/unified1"), "SPIRV_VAL")
}

/// One folder of `.icd` files for each OpenCL runtime, as `OCL_ICD_VENDORS` takes it. Never empty.
pub fn opencl_runtimes() -> Result<Vec<PathBuf>, Missing> {
    let folders: Vec<_> = match variable("OCL_RUNTIMES") {
        Some(list) => env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect(),
        None => [Prefix::Pocl, Prefix::Intel]
            .into_iter()
            .map(|prefix| prefix.path().join("etc/OpenCL/vendors"))
            .filter(|folder| folder.exists())
            .collect(),
    };
    if folders.is_empty() {
        return Err(Missing::new("an OpenCL runtime", "OCL_RUNTIMES"));
    }
    folders.into_iter().map(|folder| existing(folder, "OCL_RUNTIMES")).collect()
}

/// Vulkan's loader, `libvulkan.so.1`.
pub fn vulkan_loader() -> Result<PathBuf, Missing> {
    in_vulkan_sdk("lib/libvulkan.so.1")
}

/// The manifest of Vulkan's validation layers, as `VK_LAYER_PATH` takes it.
pub fn vulkan_layers() -> Result<PathBuf, Missing> {
    in_vulkan_sdk("share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")
}

fn in_vulkan_sdk(file: &str) -> Result<PathBuf, Missing> {
    existing(variable("VULKAN_SDK").unwrap_or_else(|| Prefix::Vulkan.path()).join(file), "VULKAN_SDK")
}

/// The manifest of the Vulkan driver, as `VK_DRIVER_FILES` takes it.
pub fn vulkan_driver() -> Result<PathBuf, Missing> {
    let lavapipe = format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH);
    let manifest = variable("VK_DRIVER_FILES").unwrap_or_else(|| Prefix::Vulkan.path().join(lavapipe));
    existing(manifest, "VK_DRIVER_FILES")
}

/// The generator of random C programs.
pub fn csmith() -> Result<PathBuf, Missing> {
    on_path("csmith").ok_or_else(|| Missing::new("csmith", "PATH"))
}

/// The folder of the headers that Csmith's programs include.
pub fn csmith_headers() -> Result<PathBuf, Missing> {
    existing(csmith()?.with_file_name("../include/csmith"), "PATH")
}

/// A value for `PATH` under which SPIRV-Tools and LLVM's programs have their plain names.
pub fn search_path() -> Result<OsString, Missing> {
    let mut path = spirv_tool("spirv-val")?.with_file_name("").into_os_string();
    let next_clang = Prefix::NextClang.path().join("bin");
    for rest in [llvm_bin()?.into(), env::var_os("PATH").unwrap_or_default(), next_clang.into()] {
        path.push(":");
        path.push(rest);
    }
    Ok(path)
}

/// A library file, such as `libz.a`, in the folders that the C compiler links from.
pub fn system_library(file: &str) -> Option<PathBuf> {
    // For a file that it does not have, the compiler prints the bare name.
    let path = PathBuf::from(output("cc", &[&format!("-print-file-name={file}")])?);
    path.is_absolute().then_some(path)
}

/// The first program of this name on `PATH`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

fn output(program: impl AsRef<OsStr>, arguments: &[&str]) -> Option<String> {
    let output =
        Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim_end().to_owned())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn existing(path: PathBuf, variable: &'static str) -> Result<PathBuf, Missing> {
    if path.exists() { Ok(path) } else { Err(Missing::new(path.display(), variable)) }
}
