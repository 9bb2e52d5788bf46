//! `cargo xtask dist`: one archive with the program, the C libraries and their documents.

pub(crate) mod check;
mod licences;
pub(crate) mod wheel;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use spirv_llc_toolchain::{LLVM_COMPONENTS, llvm_config, llvm_libraries, llvm_tool};

use crate::setup::needs::BUILD;
use crate::setup::provide;
use crate::shell::{Run, cargo, root, target_dir};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `spirv-llc --generate` can print, and where each one goes.
const GENERATED: &[(&str, &str)] = &[
    ("man", "share/man/man1/spirv-llc.1"),
    ("bash", "share/bash-completion/completions/spirv-llc"),
    ("zsh", "share/zsh/site-functions/_spirv-llc"),
    ("fish", "share/fish/vendor_completions.d/spirv-llc.fish"),
];

/// The program's other names. In a folder of their own, they shadow the real tools only for those who ask.
const STAND_INS: [&str; 2] = ["libexec/spirv-llc/llvm-spirv", "libexec/spirv-llc/clspv"];

const NOTICES: &str = "share/licenses/spirv-llc";

pub(crate) fn run(_: &[String]) -> Result<()> {
    provide(&[BUILD])?;
    println!("{}", pack()?.display());
    Ok(())
}

/// A folder that is being filled.
struct Tree(PathBuf);

impl Tree {
    /// The place for a file, whose folder exists afterwards.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
        Ok(path)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.place(name)?, text)?)
    }

    fn copy(&self, name: &str, source: &Path) -> Result<()> {
        fs::copy(source, self.place(name)?).with_context(|| format!("cannot copy {}", source.display()))?;
        Ok(())
    }

    fn copy_stripped(&self, name: &str, source: &Path) -> Result<()> {
        Command::new(llvm_tool("llvm-strip")?).arg(source).arg("-o").arg(self.place(name)?).run()
    }
}

/// Builds the archive and returns its path.
fn pack() -> Result<PathBuf> {
    // In one run, the two are optimised side by side.
    cargo("build --release --package spirv-llc --package spirv-llc-capi").run()?;
    let compiler = target_dir().join("release/spirv-llc");

    let name = format!("spirv-llc-{VERSION}-{}-{}", env::consts::ARCH, env::consts::OS);
    let folder = target_dir().join("dist");
    let tree = Tree(folder.join(&name));
    if tree.0.exists() {
        fs::remove_dir_all(&tree.0)?;
    }

    tree.copy_stripped("bin/spirv-llc", &compiler)?;
    for name in STAND_INS {
        std::os::unix::fs::symlink("../../bin/spirv-llc", tree.place(name)?)?;
    }
    tree.copy_stripped("lib/libspirvllc.so", &compiler.with_file_name("libspirvllc.so"))?;
    seal_static_library(&compiler.with_file_name("libspirvllc.a"), &tree.place("lib/libspirvllc.a")?)?;
    tree.copy("include/spirv_llc.h", &root().join(HEADER))?;
    let pkg_config = fs::read_to_string(root().join("crates/capi/spirv-llc.pc.in"))?;
    tree.write("lib/pkgconfig/spirv-llc.pc", &pkg_config.replace("@VERSION@", VERSION))?;
    tree.copy(
        "lib/cmake/spirv-llc/spirv-llc-config.cmake",
        &root().join("crates/capi/spirv-llc-config.cmake"),
    )?;
    for (kind, path) in GENERATED {
        tree.write(path, &Command::new(&compiler).arg(format!("--generate={kind}")).read()?)?;
    }
    tree.copy("share/doc/spirv-llc/README.md", &root().join("README.md"))?;
    for page in fs::read_dir(root().join("docs"))? {
        let page = page?;
        tree.copy(&format!("share/doc/spirv-llc/docs/{}", page.file_name().display()), &page.path())?;
    }
    tree.copy(&format!("{NOTICES}/LICENSE"), &root().join("LICENSE"))?;
    licences::collect(tree.0.join(NOTICES))?;

    let archive = folder.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    tar.args(["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"]).arg(&archive);
    tar.arg("-C").arg(&folder).arg(name).run()?;
    Ok(archive)
}

const HEADER: &str = "crates/capi/include/spirv_llc.h";

/// The functions that the C header declares, sorted.
fn interface() -> Result<Vec<String>> {
    let header = fs::read_to_string(root().join(HEADER))?;
    let before_brackets = header.split('(').filter_map(|text| text.rsplit([' ', '*']).next());
    let mut names: Vec<_> =
        before_brackets.filter(|name| name.starts_with("spirv_llc_")).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    Ok(names)
}

/// Cargo's static library still refers to LLVM's. This joins them into one object that exports only the
/// C interface, so that it needs no LLVM and links beside another one, or beside other Rust code.
fn seal_static_library(unsealed: &Path, sealed: &Path) -> Result<()> {
    let object = sealed.with_file_name("spirvllc.o");
    let interface = interface()?;
    let mut link = Command::new("ld");
    link.args(["--relocatable", "--gc-sections", "--force-group-allocation", "--strip-debug", "-o"])
        .arg(&object);
    link.args(interface.iter().map(|name| format!("--require-defined={name}"))).arg(unsealed);
    link.arg("-L").arg(llvm_config(&["--libdir"])?);
    link.args(llvm_libraries(LLVM_COMPONENTS)?.iter().map(|name| format!("-l:lib{name}.a"))).read()?;

    let mut hide = Command::new(llvm_tool("llvm-objcopy")?);
    hide.args(interface.iter().map(|name| format!("--keep-global-symbol={name}")));
    hide.args(["--remove-section=.llvmbc", "--remove-section=.llvmcmd"]).arg(&object).read()?;
    Command::new(llvm_tool("llvm-ar")?).arg("rcs").arg(sealed).arg(&object).run()?;
    Ok(fs::remove_file(object)?)
}
