//! `cargo xtask wheel`: builds the Python wheel, and uses it in a fresh environment outside the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use spirv_llc_toolchain::opencl_runtimes;
use tempfile::TempDir;

use super::{VERSION, licences};
use crate::example::run_saxpy;
use crate::setup::needs::{BUILD, OPENCL, PYTHON};
use crate::setup::provide;
use crate::shell::{Run, root, target_dir, with_llvm};

const BUILDER: &str = "maturin==1.17.*";
/// What the tests and the example import.
const IMPORTS: [&str; 2] = ["llvmlite==0.50.*", "pyopencl==2026.1.*"];

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let profile = match arguments {
        [] => "release",
        [flag] if flag == "--debug" => "dev",
        _ => bail!("usage: cargo xtask wheel [--debug]"),
    };
    provide(&[BUILD, OPENCL, &[PYTHON]])?;
    let (package, folder) = (root().join("crates/python"), target_dir().join("wheels"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let notices = package.join("notices");
    for stale in fs::read_dir(&notices)?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()) {
        fs::remove_dir_all(stale)?;
    }
    licences::collect(notices)?;

    let environment = Environment::new()?;
    environment.pip_install().arg(BUILDER).run()?;
    let mut maturin = environment.command("maturin");
    maturin.current_dir(&package).env("CARGO_TARGET_DIR", target_dir());
    maturin.args(["build", "--profile", profile, "--out"]).arg(&folder).run()?;
    let wheel = fs::read_dir(&folder)?.next().context("maturin wrote no wheel")??.path();

    environment.pip_install().arg("--no-index").arg(&wheel).run()?;
    environment.check_notices()?;
    environment
        .command("python")
        .args(["-B", "-m", "unittest", "discover"])
        .arg(package.join("tests"))
        .run()?;
    environment.run_example()?;
    println!("{}", wheel.display());
    Ok(())
}

/// Has pip build the package of a repository's `commit` in `build_folder`, and runs the example with it.
pub(super) fn install_from_git(url: &str, commit: &str, build_folder: &Path) -> Result<()> {
    let environment = Environment::new()?;
    let mut pip = environment.pip_install();
    pip.env("CARGO_TARGET_DIR", build_folder).env("MATURIN_PEP517_ARGS", "--profile dev");
    pip.arg(format!("git+{url}@{commit}#subdirectory=crates/python")).run()?;
    environment.run_example()
}

/// A virtual environment of Python outside the checkout.
struct Environment(TempDir);

impl Environment {
    fn new() -> Result<Self> {
        let environment = Self(tempfile::tempdir()?);
        Command::new("python3").args(["-m", "venv"]).arg(environment.0.path()).run()?;
        environment.pip_install().args(IMPORTS).run()?;
        Ok(environment)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = with_llvm(Command::new(self.0.path().join("bin").join(program)));
        command.current_dir(self.0.path());
        command
    }

    fn pip_install(&self) -> Command {
        let mut pip = self.command("pip");
        pip.args(["install", "--quiet", "--no-compile"]);
        pip
    }

    fn check_notices(&self) -> Result<()> {
        let query = "import sysconfig; print(sysconfig.get_path('platlib'), end='')";
        let packages = self.command("python").args(["-c", query]).read()?;
        licences::check(&Path::new(&packages).join(format!("spirv_llc-{VERSION}.dist-info/licenses/notices")))
    }

    fn run_example(&self) -> Result<()> {
        let mut python = self.command("python");
        python.env("OCL_ICD_VENDORS", &opencl_runtimes()?[0]);
        run_saxpy(python.arg(root().join("examples/python/saxpy.py")))
    }
}
