//! The project's chores, run as `cargo xtask TASK`. Builds without LLVM, which it can install.

#[cfg(feature = "bench")]
mod bench;
#[cfg(not(feature = "bench"))]
#[path = "without_bench.rs"]
mod bench;
mod checks;
mod dist;
mod example;
mod fuzz;
mod grammar;
mod hot_functions;
mod lit;
mod other_systems;
mod setup;
mod shell;

use std::process::ExitCode;

use anyhow::Result;

struct Task {
    name: &'static str,
    arguments: &'static str,
    summary: &'static str,
    run: fn(&[String]) -> Result<()>,
}

const TASKS: &[Task] = &[
    Task {
        name: "example",
        arguments: "[--vulkan]",
        summary: "Install what is missing, build, and run a kernel on OpenCL, or three on Vulkan",
        run: example::run,
    },
    Task {
        name: "setup",
        arguments: "[--intel]",
        summary: "Find or install what building and testing need; --intel adds Intel's proprietary runtime",
        run: setup::run,
    },
    Task {
        name: "test",
        arguments: "[--intel]",
        summary: "Set up, then run Cargo's tests, lit's and the examples",
        run: checks::test,
    },
    Task {
        name: "lint",
        arguments: "",
        summary: "Check the format, lints and documentation of all sources, and the build for macOS and Windows",
        run: checks::lint,
    },
    Task {
        name: "lit",
        arguments: "[PATH | LIT-OPTION]...",
        summary: "Run the lit tests against a debug build",
        run: lit::run,
    },
    Task {
        name: "fuzz",
        arguments: "[ir | maze | csmith | stress]... [--first SEED] [--count N] [--target NAME] [--no-reduce]",
        summary: "Compare random programs with the host, and shrink those that fail into target/fuzz",
        run: fuzz::run,
    },
    Task {
        name: "grammar",
        arguments: "",
        summary: "Generate the grammar tables anew from the Khronos files beside the validator",
        run: grammar::run,
    },
    Task {
        name: "hot-functions",
        arguments: "FOLDER",
        summary: "List anew the functions that compiling the kernels in FOLDER runs; needs Valgrind",
        run: hot_functions::run,
    },
    Task {
        name: "bench",
        arguments: "[FOLDER] [[vulkan-]compile-time | [vulkan-]scaling | large-module | [vulkan-]run-time | rewrites]... [--publish]",
        summary: "Measure against llc and clspv on the kernels in FOLDER; --publish rewrites docs/performance.md",
        run: bench::run,
    },
    Task {
        name: "dist",
        arguments: "",
        summary: "Pack the program, the C libraries and their documents into target/dist",
        run: dist::run,
    },
    Task {
        name: "wheel",
        arguments: "[--debug]",
        summary: "Build the Python wheel into target/wheels, and test it in a fresh environment",
        run: dist::wheel::run,
    },
    Task {
        name: "test-packages",
        arguments: "",
        summary: "Try the archive and the wheel, and pip and Cargo on the last commit, outside the checkout",
        run: dist::check::run,
    },
];

fn usage() -> String {
    let entry = |task: &Task| format!("\n  {} {}\n      {}", task.name, task.arguments, task.summary);
    format!("usage: cargo xtask TASK\n{}", TASKS.iter().map(entry).collect::<String>())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        println!("{}", usage());
        return ExitCode::SUCCESS;
    }
    let Some(task) = TASKS.iter().find(|task| arguments.first().is_some_and(|name| name == task.name)) else {
        eprintln!("{}", usage());
        return ExitCode::FAILURE;
    };
    match (task.run)(&arguments[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
