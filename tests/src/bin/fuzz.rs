//! Tries many random programs, and keeps and shrinks those that fail. `cargo xtask fuzz` runs this.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs, thread};

use spirv_llc_tests::fuzz::{Case, Source, Verdict};
use spirv_llc_tests::{Runtime, llvm_tool};

const USAGE: &str = "\
usage: cargo xtask fuzz [ir | csmith | stress]... [OPTION]...

  --first SEED     the first seed (default: 0)
  --count N        how many cases of each source (default: 2000, 200 and 1000);
                   one that has no result on the host does not count
  --jobs N         how many cases to try at once (default: one for each core)
  --keep FOLDER    where failing modules go (default: target/fuzz)
  --validate-only  run nothing on OpenCL
  --no-reduce      do not shrink failures with llvm-reduce
  --replay FILE    try FILE with the flags and the input of the first seed";

/// The passes of llvm-reduce that remove code without bringing in poison or changing alignments.
const REDUCTIONS: &str = "--delta-passes=function-bodies,functions,aliases,global-variables,\
    simplify-conditionals-true,simplify-conditionals-false,unreachable-basic-blocks,instructions,simplify-cfg";

/// So many cases in a row without a result on the host mean that the host is broken.
const PATIENCE: usize = 20;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Default)]
struct Options {
    sources: Vec<(&'static str, Source)>,
    first: u64,
    count: Option<u64>,
    jobs: Option<NonZero<usize>>,
    keep: Option<PathBuf>,
    validate_only: bool,
    no_reduce: bool,
    replay: Option<PathBuf>,
    /// Makes a replay succeed only on this verdict, which is how llvm-reduce asks.
    expect: Option<String>,
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options> {
    let mut options = Options::default();
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(USAGE);
        match argument.as_str() {
            "--first" => options.first = value()?.parse()?,
            "--count" => options.count = Some(value()?.parse()?),
            "--jobs" => options.jobs = Some(value()?.parse()?),
            "--keep" => options.keep = Some(value()?.into()),
            "--replay" => options.replay = Some(value()?.into()),
            "--expect" => options.expect = Some(value()?),
            "--validate-only" => options.validate_only = true,
            "--no-reduce" => options.no_reduce = true,
            _ => options
                .sources
                .push(Source::NAMED.into_iter().find(|(name, _)| *name == argument).ok_or(USAGE)?),
        }
    }
    if options.sources.is_empty() {
        options.sources = Source::NAMED.into();
    }
    Ok(options)
}

fn main() -> ExitCode {
    match parse(env::args().skip(1)).and_then(|options| run(&options)) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<bool> {
    let runtimes = if options.validate_only { Vec::new() } else { Runtime::all()? };
    if let Some(file) = &options.replay {
        let case = options.sources[0].1.case(options.first)?.with_ir(fs::read_to_string(file)?);
        let report = case.check(&runtimes)?;
        println!("{report}");
        let verdict = format!("{:?}", report.verdict);
        return Ok(options
            .expect
            .as_ref()
            .map_or(!report.verdict.is_failure(), |expected| *expected == verdict));
    }
    let mut passed = true;
    for &(name, source) in &options.sources {
        passed &= campaign(options, name, source, &runtimes)?;
    }
    Ok(passed)
}

fn campaign(options: &Options, name: &str, source: Source, runtimes: &[Runtime]) -> Result<bool> {
    let count = options.count.unwrap_or(match source {
        Source::Generated => 2000,
        Source::Csmith => 200,
        Source::Stress => 1000,
    });
    let (next_seed, started) = (AtomicU64::new(options.first), AtomicU64::new(0));
    let work = || -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        while verdicts.last() == Some(&Verdict::NoReference) || started.fetch_add(1, Relaxed) < count {
            verdicts.push(try_seed(options, name, source, next_seed.fetch_add(1, Relaxed), runtimes)?);
            if verdicts.ends_with(&[Verdict::NoReference; PATIENCE]) {
                return Err(format!("the host gave no result for {PATIENCE} cases in a row").into());
            }
        }
        Ok(verdicts)
    };
    let jobs = options.jobs.map_or_else(thread::available_parallelism, Ok)?.get();
    let mut tally = BTreeMap::new();
    thread::scope(|scope| -> Result<()> {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            for verdict in worker.join().map_err(|_| "a worker panicked")?? {
                *tally.entry(verdict).or_insert(0) += 1;
            }
        }
        Ok(())
    })?;
    println!("{name}, seeds {:?}: {tally:?}", options.first..next_seed.into_inner());
    Ok(!tally.keys().any(|verdict| verdict.is_failure()))
}

fn try_seed(
    options: &Options,
    name: &str,
    source: Source,
    seed: u64,
    runtimes: &[Runtime],
) -> Result<Verdict> {
    let case = source.case(seed)?;
    let report = case.check(runtimes)?;
    if report.verdict > Verdict::Right {
        println!("{name} {seed}: {report}");
        let file = keep(options, &format!("{name}-{seed}.ll"), &case)?;
        if report.verdict.is_failure() && !options.no_reduce {
            reduce(&file, name, seed, report.verdict)?;
        }
    }
    Ok(report.verdict)
}

fn keep(options: &Options, name: &str, case: &Case) -> Result<PathBuf> {
    let folder = options.keep.as_deref().unwrap_or(Path::new("target/fuzz"));
    fs::create_dir_all(folder)?;
    fs::write(folder.join(name), format!("; spirv-llc {}\n{}", case.flags.join(" "), case.ir))?;
    Ok(folder.join(name))
}

/// Shrinks `file` while this program, replaying it, reaches the same verdict.
fn reduce(file: &Path, name: &str, seed: u64, verdict: Verdict) -> Result<()> {
    let reduced = file.with_extension("reduced.ll");
    let mut command = llvm_tool("llvm-reduce")?;
    command.arg(file).arg(REDUCTIONS).arg("-o").arg(&reduced).arg("--test").arg(env::current_exe()?);
    let unexecuted = if verdict < Verdict::NotRun { "--validate-only" } else { "" };
    let replay = format!("{name} --first {seed} --expect {verdict:?} {unexecuted} --replay");
    command.args(replay.split_whitespace().map(|argument| format!("--test-arg={argument}")));
    let output = command.output()?;
    if output.status.success() {
        println!("{name} {seed}: reduced to {}", reduced.display());
    } else {
        println!("{name} {seed}: not reduced: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(())
}
