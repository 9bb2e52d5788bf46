//! The runtimes that execute modules, as a test sees them, whatever their API.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::{fmt, slice};

use crate::process::Switch;
use crate::{Error, Launch, Outcome, Program, Result, Target, opencl, vulkan};

/// An installed runtime.
#[derive(Clone)]
pub struct Runtime {
    name: String,
    target: Target,
    /// What the device has, by the names that its API gives: `cl_khr_fp16`, `SPIR-V_1.4`, `shaderInt8`.
    features: BTreeSet<String>,
    driver: Driver,
}

#[derive(Clone)]
enum Driver {
    OpenCl(opencl::Driver),
    Vulkan(vulkan::Driver),
}

impl Runtime {
    /// The runtimes of every target.
    pub fn all() -> Result<Vec<Self>> {
        Ok(Target::ALL.into_iter().map(Self::of).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The runtimes of `target` that the environment names, or else those that `cargo xtask setup` installed.
    pub fn of(target: Target) -> Result<Vec<Self>> {
        if let Some(version) = target.vulkan_version() {
            let driver = vulkan::Driver::new(version);
            let (name, features) = (target.to_string(), driver.features()?);
            return Ok(vec![Self { name, target, features, driver: Driver::Vulkan(driver) }]);
        }
        let open = |vendors| {
            let driver = opencl::Driver::at(vendors)?;
            let (name, features) = (driver.name().into(), driver.features()?);
            Ok(Self { name, target, features, driver: Driver::OpenCl(driver) })
        };
        spirv_llc_toolchain::opencl_runtimes()?.into_iter().map(open).collect()
    }

    /// The name in reports and in the list of expected failures, such as `pocl` or `vulkan1.3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What runs the kernels, for a report of their times.
    pub fn device(&self) -> Result<String> {
        match &self.driver {
            Driver::OpenCl(_) => Ok(self.name.clone()),
            Driver::Vulkan(driver) => driver.device(),
        }
    }

    /// What its modules are compiled for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// A runtime that compiles OpenCL C: this one if it does, and else the first of OpenCL's.
    pub fn with_own_compiler(&self) -> Result<Self> {
        match self.driver {
            Driver::OpenCl(_) => Ok(self.clone()),
            Driver::Vulkan(_) => Ok(Self::of(Target::OpenCl)?.swap_remove(0)),
        }
    }

    /// Compiles IR, as text or bitcode, to a valid module for this runtime.
    pub fn compile(&self, ir: impl AsRef<[u8]>, flags: &[&str]) -> Result<Program> {
        self.target.compile(ir, flags).map(Program::Spirv)
    }

    /// Whether the device reports `feature`.
    pub fn has(&self, feature: &str) -> bool {
        self.features.contains(feature)
    }

    /// Fails with [`Error::Lacks`], which skips a test, unless the device reports `feature`.
    ///
    /// [`Runtime::run`] does this by itself for all that a module shows.
    pub fn require(&self, feature: &str) -> Result {
        if self.has(feature) { Ok(()) } else { Err(Error::Lacks(feature.into())) }
    }

    /// Fails with [`Error::Lacks`] on Vulkan, for a test that needs `what` of OpenCL.
    pub fn require_opencl(&self, what: &str) -> Result {
        if self.target == Target::OpenCl { Ok(()) } else { Err(Error::Lacks(format!("OpenCL's {what}"))) }
    }

    /// Fails with [`Error::Lacks`] if the device lacks something that `program` needs.
    pub fn accepts(&self, program: &Program) -> Result {
        let needs = match (program, &self.driver) {
            (Program::Spirv(module), Driver::OpenCl(_)) => opencl::needs(module),
            (Program::Spirv(module), Driver::Vulkan(_)) => vulkan::needs(module),
            (Program::Source { .. }, Driver::OpenCl(_)) => Vec::new(),
            (Program::Source { .. }, Driver::Vulkan(_)) => vec!["a compiler of OpenCL C".into()],
        };
        needs.iter().try_for_each(|need| self.require(need))
    }

    /// Builds `program` and runs one kernel.
    pub fn run(&self, program: &Program, launch: &Launch) -> Result<Outcome> {
        Ok(self.run_all(program, slice::from_ref(launch))?.remove(0))
    }

    /// Builds `program` once, which is the slow part, and runs each launch on memory of its own.
    pub fn run_all(&self, program: &Program, launches: &[Launch]) -> Result<Vec<Outcome>> {
        self.accepts(program)?;
        match &self.driver {
            Driver::OpenCl(driver) => driver.run_all(program, launches),
            Driver::Vulkan(driver) => driver.run_all(program, launches),
        }
    }

    /// A command for `program` that sees only this runtime, with its cache in `scratch`.
    pub fn command(&self, program: impl AsRef<OsStr>, scratch: &Path) -> Result<Command> {
        match &self.driver {
            Driver::OpenCl(driver) => Ok(driver.cpp_command(program.as_ref(), scratch)),
            Driver::Vulkan(driver) => driver.command(program.as_ref(), scratch),
        }
    }

    /// The same runtime with `switch` set.
    pub(crate) fn with(&self, switch: Switch) -> Self {
        let driver = match &self.driver {
            Driver::OpenCl(driver) => Driver::OpenCl(driver.with(switch)),
            Driver::Vulkan(driver) => Driver::Vulkan(driver.with(switch)),
        };
        Self { driver, ..self.clone() }
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
