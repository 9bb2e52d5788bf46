//! `cargo xtask setup`: finds what the project needs, and installs what is not there.

pub(crate) mod needs;

use std::env;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use spirv_llc_toolchain::{Prefix, on_path};

use self::needs::{BUILD, CLANG, INTEL, Need, PYTHON, RATTLER, Source, TEST, VALIDATOR, VULKAN};
use crate::shell::{Run, cargo, root};

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let optional = match arguments {
        [] => &[],
        [flag] if flag == "--intel" => INTEL,
        _ => bail!("usage: cargo xtask setup [--intel]"),
    };
    provide(&[BUILD, CLANG, VALIDATOR, TEST, VULKAN, optional])
}

/// Installs as many of the needs as it can. The error lists each one that is left, with its remedy.
pub(crate) fn provide(groups: &[&[Need]]) -> Result<()> {
    let needs: Vec<&Need> = groups.iter().copied().flatten().collect();
    let mut debian = Vec::new();
    for need in needs.iter().filter(|need| need.overridden_by().is_none() && (need.find)().is_err()) {
        eprintln!("missing {}", need.name);
        match need.source {
            Source::Debian(packages) => debian.extend(packages),
            Source::CondaForge(prefix, packages) => warn_of(install_from_conda_forge(prefix, packages)),
            Source::PyPi(prefix, package) => warn_of(install_from_pypi(prefix, package)),
        }
    }
    if !debian.is_empty() {
        warn_of(install_from_debian(&debian));
    }
    if debian.contains(&"llvm-22-dev") {
        // A build that was tried without LLVM leaves llvm-sys believing for good that there is none.
        for profile in ["dev", "release"] {
            warn_of(cargo("clean --quiet --package llvm-sys --profile").arg(profile).run());
        }
    }

    let mut missing = String::new();
    for need in needs {
        match (need.find)() {
            Ok(path) => eprintln!("found {}: {}", need.name, path.display()),
            Err(_) if need.overridden_by().is_none() => {
                missing += &format!("\n  {}: {}", need.name, need.remedy())
            }
            Err(error) => missing += &format!("\n  {}: {error:#} ({})", need.name, need.remedy()),
        }
    }
    ensure!(missing.is_empty(), "these are missing and could not be installed:{missing}");
    Ok(())
}

impl Need {
    fn overridden_by(&self) -> Option<&'static str> {
        self.variable.filter(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
    }

    fn remedy(&self) -> String {
        if let Some(variable) = self.overridden_by() {
            return format!("correct or unset {variable}");
        }
        let install = match self.source {
            Source::Debian(packages) => format!("as root, run `apt-get install {}`", packages.join(" ")),
            Source::CondaForge(_, packages) => format!("get `{}` from conda-forge", packages.join(" ")),
            Source::PyPi(_, package) => format!("get `{package}` from PyPI"),
        };
        match self.variable {
            Some(variable) => format!("{install}, or set {variable} to your own"),
            None => install,
        }
    }
}

fn warn_of(result: Result<()>) {
    if let Err(error) = result {
        eprintln!("warning: {error:#}");
    }
}

fn install_from_debian(packages: &[&str]) -> Result<()> {
    on_path("apt-get").context("this system has no apt-get")?;
    let is_root = Command::new("id").arg("-u").read()?.trim() == "0";
    ensure!(is_root || on_path("sudo").is_some(), "installing Debian's packages needs root or sudo");
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        command
    };
    // One unreachable source fails the update, yet the others may have all that is wanted.
    warn_of(apt_get().arg("update").run());
    apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages).run()
}

fn install_from_conda_forge(prefix: Prefix, packages: &[&str]) -> Result<()> {
    let Some(installer) = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path) else {
        provide(&[RATTLER])?;
        let mut python = Command::new("python3");
        python.env("PYTHONPATH", Prefix::Rattler.path()).arg(root().join("xtask/src/setup/conda.py"));
        return python.arg(prefix.path()).args(packages).run();
    };
    Command::new(installer)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(prefix.path())
        .args(packages)
        .run()
}

fn install_from_pypi(prefix: Prefix, package: &str) -> Result<()> {
    provide(&[&[PYTHON]])?;
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--quiet", "--no-compile", "--target"])
        .arg(prefix.path())
        .arg(package)
        .run()
}
