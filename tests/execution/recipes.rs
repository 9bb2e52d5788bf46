//! The recipes of the manual, run as they are printed, with the flags of each runtime's target.

use std::os::unix::fs::symlink;
use std::path::{self, PathBuf};
use std::process::Command;

use spirv_llc_tests::{Launch, Program, Result, Runtime, Target, compiler, run, validate};
use spirv_llc_toolchain::llvm_tool;

tests!(opencl_c, cpp, hip, cuda, rust, unoptimised_rust, safe_zig, panics_of_zig, fast_zig);

const PAGE: &str = include_str!("../../docs/recipes.md");

const COUNT: usize = 12;
/// The work-items that have three inputs.
const SUMS: usize = COUNT - 2;
const GROUP: usize = 2;
const UNTOUCHED: f32 = -1.0;

/// A source file, whose first line is a comment with its name, and the commands that compile it.
struct Recipe {
    source: &'static str,
    commands: String,
    /// The programs that the commands must find under their plain names.
    programs: Vec<(&'static str, PathBuf)>,
}

impl Recipe {
    fn under(heading: &str) -> Self {
        let (_, section) = PAGE.split_once(&format!("\n## {heading}\n")).expect("the page has the heading");
        let mut blocks = section.split("```").skip(1).step_by(2);
        let mut next = || blocks.next().and_then(|block| block.split_once('\n')).expect("a block follows").1;
        Self { source: next(), commands: next().to_owned(), programs: Vec::new() }
    }

    fn with(self, old: &str, new: &str) -> Self {
        assert!(self.commands.contains(old), "the recipe lacks {old}");
        Self { commands: self.commands.replace(old, new), ..self }
    }

    fn with_program(mut self, name: &'static str, path: PathBuf) -> Self {
        self.programs.push((name, path));
        self
    }

    fn build(&self, target: Target) -> Result<Vec<u8>> {
        let (folder, compiler) = (tempfile::tempdir()?, compiler()?);
        let name = self.source.lines().next().and_then(|line| line.strip_prefix("// "));
        std::fs::write(folder.path().join(name.expect("the first line names the file")), self.source)?;

        let usual = [
            ("spirv-llc", path::absolute(compiler.get_program())?),
            ("clang-22", llvm_tool("clang")?),
            ("clang++-22", llvm_tool("clang")?),
        ];
        for (name, program) in usual.iter().chain(&self.programs) {
            symlink(program, folder.path().join(name))?;
        }
        let mut path = folder.path().as_os_str().to_owned();
        path.push(":");
        path.push(std::env::var_os("PATH").unwrap_or_default());
        let mut shell = Command::new("sh");
        shell.current_dir(folder.path()).env("PATH", path).env("ZIG_LOCAL_CACHE_DIR", folder.path());
        let commands =
            self.commands.replace("spirv-llc ", &format!("spirv-llc {} ", target.flags().join(" ")));
        run(shell.args(["-e", "-c", &commands]), b"")?;
        let module = std::fs::read(folder.path().join("k.spv"))?;
        validate(&module, &[])?;
        Ok(module)
    }

    fn check(&self, runtime: &Runtime, launch: &Launch) -> Result {
        let mut expected: Vec<f32> = input().windows(3).map(|three| three.iter().sum()).collect();
        expected.resize(COUNT, UNTOUCHED);
        assert_eq!(
            runtime.run(&Program::Spirv(self.build(runtime.target())?), launch)?.read::<f32>(0),
            expected
        );
        Ok(())
    }
}

fn input() -> Vec<f32> {
    (1..=COUNT).map(|n| (n * n) as f32).collect()
}

fn launch(work_items: usize) -> Launch {
    let launch = Launch::new("smooth", &[work_items]).group(&[GROUP]);
    launch.buffer(&[UNTOUCHED; COUNT]).buffer(&input()).value(COUNT as u64)
}

fn opencl_c(runtime: &Runtime) -> Result {
    Recipe::under("OpenCL C").with("-O2", "-O0").build(runtime.target())?;
    Recipe::under("OpenCL C")
        .with("-cl-std=CL3.0 -fgnu89-inline", "-cl-std=CLC++2021")
        .build(runtime.target())?;
    Recipe::under("OpenCL C").check(runtime, &launch(COUNT))
}

fn cpp(runtime: &Runtime) -> Result {
    Recipe::under("C++").check(runtime, &launch(COUNT))
}

fn hip(runtime: &Runtime) -> Result {
    Recipe::under("HIP").check(runtime, &launch(COUNT).local::<f32>(GROUP + 2))
}

fn cuda(runtime: &Runtime) -> Result {
    Recipe::under("CUDA").check(runtime, &launch(COUNT).local::<f32>(GROUP + 2))
}

fn rust(runtime: &Runtime) -> Result {
    Recipe::under("Rust").check(runtime, &launch(COUNT))
}

fn unoptimised_rust(runtime: &Runtime) -> Result {
    Recipe::under("Rust").with("-Copt-level=3", "-Copt-level=0").check(runtime, &launch(COUNT))
}

fn zig() -> Result<Recipe> {
    Ok(Recipe::under("Zig").with_program("zig", spirv_llc_toolchain::zig()?))
}

fn safe_zig(runtime: &Runtime) -> Result {
    zig()?.check(runtime, &launch(COUNT))
}

fn panics_of_zig(runtime: &Runtime) -> Result {
    Recipe { source: include_str!("../kernels/checked.zig"), ..zig()? }.check(runtime, &launch(COUNT))
}

fn fast_zig(runtime: &Runtime) -> Result {
    zig()?.with("ReleaseSafe", "ReleaseFast").check(runtime, &launch(SUMS))
}
