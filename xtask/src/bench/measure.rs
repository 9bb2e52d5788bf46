//! The programs under comparison, and what one compilation costs each of them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use spirv_llc_toolchain::{Prefix, llvm_tool, on_path};
use wait4::Wait4;

use super::clspv;
use crate::shell::Run;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contender {
    /// spirv-llc with these space-separated flags.
    Ours(&'static str),
    /// llc with this `-O` flag.
    Llc(&'static str),
    Translator,
    /// The program that `CLSPV` names. Its input comes from [`clspv::input`].
    Clspv,
    /// The same, asked only for its version: what it and any wrapper around it take to start.
    ClspvStart,
    /// The same binary as [`Self::Ours`], stopped when LLVM has read and verified the input.
    Floor,
}

#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) peak_bytes: f64,
    pub(super) output_bytes: f64,
}

pub(super) struct Contenders {
    ours: PathBuf,
    llc: PathBuf,
    translator: Option<PathBuf>,
    clspv: Option<PathBuf>,
    output: PathBuf,
}

impl Contender {
    fn is_clspv(self) -> bool {
        matches!(self, Self::Clspv | Self::ClspvStart)
    }

    /// clspv is slow even on the smallest input.
    fn most_runs(self) -> usize {
        if self.is_clspv() { 3 } else { MOST_RUNS }
    }
}

const MOST_RUNS: usize = 5;
/// A contender that has used this long on an input is not run on it again: the noise is small by then.
const ENOUGH_SECONDS: f64 = 1.5;

impl Contenders {
    pub(super) fn find(ours: PathBuf, scratch: &Path) -> Result<Self> {
        let with_pocl = Some(Prefix::Pocl.path().join("bin/llvm-spirv-19")).filter(|path| path.exists());
        let translator = ["llvm-spirv-22", "llvm-spirv"].into_iter().find_map(on_path).or(with_pocl);
        let clspv = env::var_os("CLSPV").filter(|path| !path.is_empty()).map(PathBuf::from);
        if let Some(program) = &clspv {
            ensure!(program.is_file(), "CLSPV names {}, which is not a file", program.display());
        }
        Ok(Self { ours, llc: llvm_tool("llc")?, translator, clspv, output: scratch.join("output.spv") })
    }

    pub(super) fn has_clspv(&self) -> bool {
        self.clspv.is_some()
    }

    /// A sentence about the machine and the programs.
    pub(super) fn describe(&self) -> Result<String> {
        let cpuinfo = fs::read_to_string("/proc/cpuinfo")?;
        let model =
            cpuinfo.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1));
        let version = |program: &Path| -> Result<String> {
            let banner = Command::new(program).arg("--version").read()?;
            let words = banner.split_once("LLVM version ").map(|(_, rest)| rest.split_whitespace());
            Ok(words.and_then(|mut words| words.next()).unwrap_or("unknown").to_owned())
        };
        Ok(format!(
            "Measured on {} cores of {}, against llc {} and {}. The spirv-llc binary has {}.",
            thread::available_parallelism()?,
            model.unwrap_or(std::env::consts::ARCH),
            version(&self.llc)?,
            match &self.translator {
                Some(program) => format!("llvm-spirv {}", version(program)?),
                None => "no llvm-spirv".to_owned(),
            },
            super::page::size(fs::metadata(&self.ours)?.len() as f64),
        ))
    }

    /// The command that compiles `input`, unless the contender is not installed.
    fn command(&self, contender: Contender, input: &Path) -> Option<Command> {
        let (program, flags): (_, &[_]) = match contender {
            Contender::Ours(level) => (&self.ours, &[level, "-filetype=obj"]),
            Contender::Llc(level) => (&self.llc, &[level, "-filetype=obj"]),
            Contender::Translator => (self.translator.as_ref()?, &[]),
            Contender::Clspv => (self.clspv.as_ref()?, &[clspv::FLAGS]),
            Contender::ClspvStart => (self.clspv.as_ref()?, &["--version"]),
            Contender::Floor => (&self.ours, &["-stop-after=verify"]),
        };
        let mut command = Command::new(program);
        if contender.is_clspv() {
            command = Command::new("timeout");
            command.arg(clspv::TIME_LIMIT).arg(program);
        }
        command.args(flags.iter().flat_map(|flag| flag.split(' '))).arg(input).arg("-o").arg(&self.output);
        Some(command)
    }

    /// The module that a contender makes of `input`.
    pub(super) fn compile(&self, contender: Contender, input: &Path) -> Result<Vec<u8>> {
        self.command(contender, input).context("the compiler is not installed")?.read()?;
        Ok(fs::read(&self.output)?)
    }

    /// The fastest run of each contender, or `None` where one fails. They take turns, so that a
    /// change in the machine's load falls on all alike.
    pub(super) fn race<const N: usize>(
        &self,
        field: [Contender; N],
        input: &Path,
    ) -> Result<[Option<Cost>; N]> {
        self.race_on(field.map(|contender| (contender, input)))
    }

    /// The same, with an input for each.
    pub(super) fn race_on<const N: usize>(
        &self,
        field: [(Contender, &Path); N],
    ) -> Result<[Option<Cost>; N]> {
        let mut best = [None::<Cost>; N];
        let mut spent = [0.0; N];
        for run in 0..MOST_RUNS {
            for (((contender, input), best), spent) in field.into_iter().zip(&mut best).zip(&mut spent) {
                if *spent >= ENOUGH_SECONDS || run >= contender.most_runs() {
                    continue;
                }
                let cost = self.run_once(contender, input)?;
                *spent += cost.map_or(ENOUGH_SECONDS, |cost| cost.seconds);
                *best = cost.map(|cost| best.filter(|best| best.seconds < cost.seconds).unwrap_or(cost));
            }
        }
        Ok(best)
    }

    fn run_once(&self, contender: Contender, input: &Path) -> Result<Option<Cost>> {
        let Some(mut command) = self.command(contender, input) else { return Ok(None) };
        // Cargo's library path would slow the start of the contenders that load shared libraries.
        command.env_remove("LD_LIBRARY_PATH").stdout(Stdio::null()).stderr(Stdio::null());
        if matches!(contender, Contender::Ours(_) | Contender::Floor) {
            // Straight after its own last run, the binary would gain a fifth from the processor's caches.
            Command::new(&self.llc).arg("--version").read()?;
        }
        let start = Instant::now();
        let usage = command.spawn()?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        if !usage.status.success() {
            return Ok(None);
        }
        let mut output_bytes = 0.0;
        if contender != Contender::ClspvStart {
            output_bytes = fs::metadata(&self.output)?.len() as f64;
            fs::remove_file(&self.output)?;
        }
        Ok(Some(Cost { seconds, peak_bytes: usage.rusage.maxrss as f64, output_bytes }))
    }
}
