//! `cargo xtask bench`: the release build beside llc, llvm-spirv and LLVM's reader alone.
//!
//! Each part prints a Markdown table. With `--publish` the tables and the chart replace those of
//! `docs/performance.md`.

mod chart;
mod compile_time;
mod measure;
mod page;
mod rewrites;
mod run_time;
mod scaling;
mod synthetic;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use self::measure::Contenders;
use crate::setup::needs::{BUILD, CLANG, TEST, VALIDATOR};
use crate::setup::provide;
use crate::shell::{release_compiler, root, target_dir};

struct Bench {
    contenders: Contenders,
    /// The folder of `.bc` and `.ll` files that the user gave.
    kernels: Option<PathBuf>,
    /// Where generated inputs and outputs go. They stay there, for a profiler.
    scratch: PathBuf,
    chart: PathBuf,
}

type Part = fn(&Bench) -> Result<String>;

/// The name of a part is also that of its place in the page. Run time is last because its buffers
/// enlarge this process, and Linux counts a parent's peak memory in that of its children.
const PARTS: &[(&str, Part)] = &[
    ("compile-time", compile_time::report),
    ("scaling", scaling::report),
    ("large-module", scaling::report_large_module),
    ("run-time", run_time::report),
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
        !publish || kernels.is_some() || !is_chosen("compile-time"),
        "--publish needs a folder of kernels"
    );

    provide(&[BUILD, CLANG, VALIDATOR, TEST])?;
    let scratch = target_dir().join("bench");
    fs::create_dir_all(&scratch)?;
    let chart = if publish { root().join("docs") } else { scratch.clone() }.join("compile-time.svg");
    let bench =
        Bench { contenders: Contenders::find(release_compiler()?, &scratch)?, kernels, scratch, chart };

    let show = |name: &str, text: String| {
        println!("\n{text}");
        if publish { page::replace(name, &text) } else { Ok(()) }
    };
    show("machine", bench.contenders.describe()?)?;
    PARTS.iter().filter(|(name, _)| is_chosen(name)).try_for_each(|(name, part)| show(name, part(&bench)?))
}
