//! A Vulkan driver under the validation layers, reached through the child process `run-shader`.

mod features;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

pub use features::{FEATURES, Feature, needs};
use spirv_llc_toolchain::{vulkan_driver, vulkan_layers};

use crate::process::Switch;
use crate::tools::shader_runner;
use crate::{Error, Launch, Outcome, Program, Result, run};

/// The features of OpenCL C that no Vulkan device reports, because the compiler supplies them.
const SUPPLIED: [&str; 2] =
    ["__opencl_c_generic_address_space", "__opencl_c_work_group_collective_functions"];

/// The way to the driver.
#[derive(Clone)]
pub(crate) struct Driver {
    /// The minor version that the host asks for. The layers hold the module to that version's rules.
    version: u32,
    switch: Option<Switch>,
}

impl Driver {
    pub(crate) fn new(version: u32) -> Self {
        Self { version, switch: None }
    }

    pub(crate) fn with(&self, switch: Switch) -> Self {
        Self { switch: Some(switch), ..self.clone() }
    }

    /// A command that sees only this driver and the validation layers, and no cache of an earlier run.
    pub(crate) fn command(&self, program: &OsStr, scratch: &Path) -> Result<Command> {
        let mut command = Command::new(program);
        command.env("VK_DRIVER_FILES", vulkan_driver()?).env("VK_LAYER_PATH", vulkan_layers()?);
        command.env("VK_IMPLICIT_LAYER_PATH", scratch).env("MESA_SHADER_CACHE_DISABLE", "true");
        command.env("VK_LAYER_CHECK_SHADERS_CACHING", "false");
        if let Some(Switch(name, value)) = self.switch {
            command.env(name, value);
        }
        Ok(command)
    }

    fn runner(&self, scratch: &Path) -> Result<Command> {
        let mut child = self.command(shader_runner()?.get_program(), scratch)?;
        child.arg(self.version.to_string()).current_dir(scratch);
        Ok(child)
    }

    /// What the device reports. A driver that does not start is an error, and never a skip.
    pub(crate) fn features(&self) -> Result<BTreeSet<String>> {
        let scratch = tempfile::tempdir()?;
        match run(self.runner(scratch.path())?.arg("--features"), &[]) {
            Ok(output) => Ok(output.text().split_whitespace().chain(SUPPLIED).map(str::to_owned).collect()),
            Err(error) => Err(Error::Setup(format!("cannot start Vulkan 1.{}: {error}", self.version))),
        }
    }

    /// The name of the device, and the version of its driver.
    pub(crate) fn device(&self) -> Result<String> {
        let scratch = tempfile::tempdir()?;
        Ok(run(self.runner(scratch.path())?.arg("--device"), &[])?.text().trim().to_owned())
    }

    pub(crate) fn run_all(&self, program: &Program, launches: &[Launch]) -> Result<Vec<Outcome>> {
        let scratch = tempfile::tempdir()?;
        let results = scratch.path().join("results");
        run(self.runner(scratch.path())?.arg(&results), &borsh::to_vec(&(program, launches))?)?;
        Ok(borsh::from_slice(&fs::read(results)?)?)
    }
}
