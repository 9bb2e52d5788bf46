//! `cargo xtask test-packages`: uses the archive, the wheel, pip and `cargo install` as someone else would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use spirv_llc_toolchain::{llvm_tool, opencl_runtimes, spirv_tool};

use super::{GENERATED, NOTICES, STAND_INS, interface, licences, pack, wheel};
use crate::example::{clang, run_saxpy};
use crate::setup;
use crate::shell::{Run, cargo, root};

const LARGEST_PROGRAM: u64 = 15_000_000;

pub(crate) fn run(_: &[String]) -> Result<()> {
    setup::run(&[])?;
    let elsewhere = tempfile::tempdir()?;
    let user = User { home: elsewhere.path(), kernel: elsewhere.path().join("saxpy.bc") };
    clang(&root().join("examples/saxpy.cl"), "-O2", &user.kernel)?.run()?;

    let prefix = user.unpack(&pack()?)?;
    let packed = prefix.join("bin/spirv-llc");
    user.check_program(&packed)?;
    let size = fs::metadata(&packed)?.len();
    ensure!(size < LARGEST_PROGRAM, "the program has {size} bytes");
    user.check_cmake(&prefix)?;
    user.check_libraries(&prefix)?;
    licences::check(&prefix.join(NOTICES))?;
    for name in GENERATED.iter().map(|(_, path)| *path).chain(STAND_INS) {
        ensure!(fs::metadata(prefix.join(name)).is_ok_and(|file| file.len() > 0), "the archive lacks {name}");
    }
    wheel::run(&[])?;

    // These two test what a commit holds and how it links, which a build without optimisation shows too.
    let url = format!("file://{}", root().display());
    let commit = Command::new("git").args(["rev-parse", "HEAD"]).current_dir(root()).read()?;
    let build_folder = user.home.join("build");
    let installed = user.install(&url, commit.trim(), &build_folder)?;
    user.check_program(&installed)?;
    let [constructors, expected] = [&installed, &packed].map(|program| section_size(program, ".init_array"));
    ensure!(constructors? == expected?, "cargo install gives other constructors than the release build");
    wheel::install_from_git(&url, commit.trim(), &build_folder)?;
    eprintln!("the archive, the wheel, cargo install and pip install all work");
    Ok(())
}

/// Someone with an empty folder outside the checkout, and a kernel to compile.
struct User<'a> {
    home: &'a Path,
    kernel: PathBuf,
}

impl User<'_> {
    fn unpack(&self, archive: &Path) -> Result<PathBuf> {
        let prefix = self.home.join("unpacked");
        fs::create_dir(&prefix)?;
        Command::new("tar").args(["--strip-components=1", "-xf"]).arg(archive).current_dir(&prefix).run()?;
        Ok(prefix)
    }

    fn install(&self, url: &str, commit: &str, build_folder: &Path) -> Result<PathBuf> {
        let mut install = cargo("install --locked --debug spirv-llc --root installed");
        install.args(["--git", url, "--rev", commit, "--target-dir"]).arg(build_folder);
        install.current_dir(self.home).run()?;
        Ok(self.home.join("installed/bin/spirv-llc"))
    }

    fn check_program(&self, program: &Path) -> Result<()> {
        ensure!(needed_libraries(program)?.is_empty(), "{} is not static", program.display());
        let module = self.home.join("saxpy.spv");
        Command::new(program)
            .env_clear()
            .arg(&self.kernel)
            .args(["-filetype=obj", "-o"])
            .arg(&module)
            .run()?;
        Command::new(spirv_tool("spirv-val")?).arg(&module).run()?;
        Ok(fs::remove_file(module)?)
    }

    /// Builds the C example and a module with the archive's CMake package.
    fn check_cmake(&self, prefix: &Path) -> Result<()> {
        let build = self.home.join("cmake");
        let mut configure = Command::new("cmake");
        configure
            .env("CMAKE_PREFIX_PATH", prefix)
            .arg(format!("-DSPIRV_LLC_CLANG={}", llvm_tool("clang")?.display()));
        configure.arg("-S").arg(root().join("examples/c")).arg("-B").arg(&build).run()?;
        Command::new("cmake").arg("--build").arg(&build).run()?;
        Command::new(spirv_tool("spirv-val")?)
            .args(["--target-env", "vulkan1.3"])
            .arg(build.join("shader.spv"))
            .run()?;
        ensure!(
            fs::read_to_string(build.join("shader.json"))?.contains("saxpy"),
            "the reflection lacks the kernel"
        );
        Ok(())
    }

    /// Builds the C example against each library, with the flags that pkg-config gives, and runs it.
    fn check_libraries(&self, prefix: &Path) -> Result<()> {
        let (lib, example) = (prefix.join("lib"), self.home.join("saxpy"));
        for (file, symbol_table, linkage) in
            [("libspirvllc.so", "--dynamic", "--shared"), ("libspirvllc.a", "--no-demangle", "--static")]
        {
            let library = lib.join(file);
            let mut nm = Command::new(llvm_tool("llvm-nm")?);
            nm.args([symbol_table, "--extern-only", "--defined-only", "--format=just-symbols"]);
            let symbols = nm.arg(&library).read()?;
            let exported: Vec<_> =
                symbols.lines().filter(|line| !line.is_empty() && !line.ends_with(':')).collect();
            ensure!(exported == interface()?, "{file} exports {exported:?}");
            ensure!(!needed_libraries(&library)?.contains("LLVM"), "{file} loads LLVM");

            let mut pkg_config = Command::new("pkg-config");
            pkg_config.env("PKG_CONFIG_PATH", lib.join("pkgconfig")).args([
                "--cflags",
                "--libs",
                "spirv-llc",
            ]);
            let flags = pkg_config.arg(linkage).read()?;
            let mut cc = Command::new("cc");
            cc.arg(root().join("examples/c/saxpy.c")).args(flags.split_whitespace());
            cc.args(["-lOpenCL", "-o"]).arg(&example).run()?;

            let mut run = Command::new(&example);
            run.env("LD_LIBRARY_PATH", &lib).env("OCL_ICD_VENDORS", &opencl_runtimes()?[0]);
            run_saxpy(run.arg(&self.kernel))?;
            // The linker takes the static library only once the shared one is gone.
            fs::remove_file(library)?;
        }
        Ok(())
    }
}

fn needed_libraries(binary: &Path) -> Result<String> {
    let entries = Command::new(llvm_tool("llvm-readelf")?).arg("--dynamic").arg(binary).read()?;
    Ok(entries.lines().filter(|entry| entry.contains("NEEDED")).collect())
}

fn section_size(binary: &Path, section: &str) -> Result<u64> {
    let sizes = Command::new(llvm_tool("llvm-size")?).arg("--format=sysv").arg(binary).read()?;
    let size = sizes.split_whitespace().skip_while(|word| *word != section).nth(1);
    Ok(size.unwrap_or_default().parse()?)
}
