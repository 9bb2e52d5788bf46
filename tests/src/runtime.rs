//! The OpenCL runtimes, each reached through a child process.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs, slice};

use crate::tools::kernel_runner;
use crate::{Error, Launch, Outcome, Program, Result, run};

/// An installed OpenCL runtime.
#[derive(Clone)]
pub struct Runtime {
    name: String,
    /// The folder with its `.icd` file, which hides the other runtimes from the loader.
    vendors: PathBuf,
    is_cautious: bool,
}

impl Runtime {
    /// Every installed runtime: PoCL, then Intel's if the user opted in.
    pub fn all() -> Result<Vec<Self>> {
        spirv_llc_toolchain::opencl_runtimes()?.into_iter().map(Self::at).collect()
    }

    /// PoCL, which every execution test may rely on. It reads SPIR-V up to 1.4 and lacks `half`.
    pub fn pocl() -> Result<Self> {
        let found = Self::all()?.into_iter().find(|runtime| runtime.name.contains("pocl"));
        found.ok_or_else(|| Error::Setup("cannot find PoCL: run `cargo xtask setup`".into()))
    }

    /// Intel's CPU runtime, if the user opted in.
    pub fn intel() -> Result<Option<Self>> {
        Ok(Self::all()?.into_iter().find(Self::is_intel))
    }

    /// Whether this is Intel's runtime.
    pub fn is_intel(&self) -> bool {
        self.name.contains("intel")
    }

    /// The same runtime without the optimisations that are known to break right modules.
    #[must_use]
    pub fn cautious(&self) -> Self {
        Self { is_cautious: true, ..self.clone() }
    }

    fn at(vendors: PathBuf) -> Result<Self> {
        let mut files = fs::read_dir(&vendors)?.flatten();
        let name = files.find_map(|file| Some(file.file_name().to_str()?.strip_suffix(".icd")?.to_owned()));
        let name = name.ok_or_else(|| Error::Setup(format!("no .icd file in {}", vendors.display())))?;
        Ok(Self { name, vendors, is_cautious: false })
    }

    /// Makes this the only runtime that `command` sees, with its cache in `scratch`.
    pub fn select(&self, command: &mut Command, scratch: &Path) {
        command.env("OCL_ICD_VENDORS", &self.vendors).env_remove("OCL_ICD_FILENAMES");
        command.env("POCL_CACHE_DIR", scratch);
    }

    /// Builds `program` and runs one kernel.
    pub fn run(&self, program: &Program, launch: &Launch) -> Result<Outcome> {
        Ok(self.run_all(program, slice::from_ref(launch))?.remove(0))
    }

    /// Builds `program` once, which is the slow part, and runs each launch on memory of its own.
    pub fn run_all(&self, program: &Program, launches: &[Launch]) -> Result<Vec<Outcome>> {
        let scratch = tempfile::tempdir()?;
        let results = scratch.path().join("results");
        let mut child = kernel_runner()?;
        child.arg(&results).current_dir(&scratch);
        self.select(&mut child, scratch.path());
        if self.is_cautious && self.is_intel() {
            child.arg("-cl-opt-disable");
        } else if self.is_cautious {
            // With `-cl-opt-disable`, PoCL gets program-scope variables wrong.
            child.env("POCL_FORCE_PARALLEL_OUTER_LOOP", "0").env("POCL_PREGION_VALUE_REMAT", "0");
        }
        let printed = run(&mut child, &borsh::to_vec(&(program, launches))?)?.text();
        let outcomes: Vec<Outcome> = borsh::from_slice(&fs::read(results)?)?;
        Ok(outcomes.into_iter().map(|outcome| Outcome { printed: printed.clone(), ..outcome }).collect())
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, if self.is_cautious { " (cautious)" } else { "" })
    }
}
