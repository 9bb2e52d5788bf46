//! `cargo xtask bench`: the release build beside llc, llvm-spirv, clspv and LLVM's reader alone.
//!
//! Each part prints a Markdown table. With `--publish` the tables and the chart replace those of
//! `docs/performance.md`.

mod chart;
mod clspv;
mod compile_time;
mod measure;
mod page;
mod rewrites;
mod run_time;
mod scaling;
mod summary;
mod synthetic;
mod vulkan;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Result, bail, ensure};

use self::measure::Contenders;
use crate::setup::needs::{BUILD, CLANG, TEST, VALIDATOR, VULKAN};
use crate::setup::provide;
use crate::shell::{modules_in, release_compiler, root, target_dir};

struct Bench {
    contenders: Contenders,
    /// The folder of `.bc` and `.ll` files that the user gave.
    kernels: Option<PathBuf>,
    /// Where generated inputs and outputs go. They stay there, for a profiler.
    scratch: PathBuf,
    chart: PathBuf,
}

impl Bench {
    /// The user's kernels, or else the benchmark's own.
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        match &self.kernels {
            Some(folder) => modules_in(folder),
            None => ["-O0", "-O2"].into_iter().map(|level| run_time::bitcode(self, level)).collect(),
        }
    }
}

type Part = fn(&Bench) -> Result<String>;

/// The name of a part is also that of its place in the page. Those that measure memory are first,
/// because the others enlarge this process, and Linux counts a parent's peak memory in that of its children.
const PARTS: &[(&str, Part)] = &[
    ("compile-time", compile_time::report),
    ("scaling", scaling::report),
    ("large-module", scaling::report_large_module),
    ("vulkan-scaling", vulkan::scaling::report),
    ("vulkan-compile-time", vulkan::compile_time::report),
    ("run-time", run_time::report),
    ("vulkan-run-time", vulkan::run_time::report),
    ("rewrites", rewrites::report),
];

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let (mut publish, mut kernels, mut chosen) = (false, None, Vec::new());
    for argument in arguments {
        match PARTS.iter().find(|(name, _)| name == argument) {
            Some((name, _)) => chosen.push(*name),
            None if argument == "--publish" => publish = true,
            None if fs::read_dir(argument).is_ok() => kernels = Some(PathBuf::from(argument)),
            None => {
                let parts: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
                bail!("`{argument}` is not --publish, a folder, or one of {}", parts.join(", "));
            }
        }
    }
    let is_chosen = |name| chosen.is_empty() || chosen.contains(&name);
    ensure!(
        !publish || kernels.is_some() || !(is_chosen("compile-time") || is_chosen("vulkan-compile-time")),
        "--publish needs a folder of kernels"
    );

    provide(&[BUILD, CLANG, VALIDATOR, TEST, VULKAN])?;
    let scratch = target_dir().join("bench");
    fs::create_dir_all(&scratch)?;
    let chart = if publish { root().join("docs") } else { scratch.clone() }.join("compile-time.svg");
    let ours = env::var_os("SPIRV_LLC").map_or_else(release_compiler, |path| Ok(path.into()))?;
    let bench = Bench { contenders: Contenders::find(ours, &scratch)?, kernels, scratch, chart };

    let show = |name: &str, text: String| {
        println!("\n{text}");
        if publish { page::replace(name, &text) } else { Ok(()) }
    };
    show("machine", bench.contenders.describe()?)?;
    PARTS.iter().filter(|(name, _)| is_chosen(name)).try_for_each(|(name, part)| show(name, part(&bench)?))
}
