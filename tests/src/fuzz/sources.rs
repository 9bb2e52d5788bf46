//! Where cases come from. A seed decides the program and every flag.

use std::fmt;
use std::process::Command;

use fastrand::Rng;

use super::Case;
use crate::generate::{Kernel, Maze, Profile};
use crate::{Launch, Result, Target, c_to_ir, llvm_tool, opencl_to_ir, opt, run};

/// A kind of random program.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// Well-defined IR from this package's generator.
    Generated,
    /// Any control flow, and pointers that wander between objects, in a whole work-group.
    Maze,
    /// Csmith's programs, as OpenCL C 2.0 or as plain C.
    Csmith,
    /// The modules of `llvm-stress`, which are not defined well enough to run.
    Stress,
}

impl Source {
    /// Every source.
    pub const ALL: [Self; 4] = [Self::Generated, Self::Maze, Self::Csmith, Self::Stress];

    /// The case with the number `seed`, for the runtimes of `target`.
    pub fn case(self, seed: u64, target: Target) -> Result<Case> {
        let mut rng = Rng::with_seed(!seed);
        let mut case = match self {
            Self::Generated => generated(seed, target, &mut rng),
            Self::Maze => maze(seed, target, &mut rng)?,
            Self::Csmith => csmith(seed)?,
            Self::Stress => stress(seed, target, &mut rng)?,
        };
        // PoCL reads no later version than 1.4.
        let (bits, minor) = match self {
            Self::Stress => (32 << rng.u8(..2), rng.u8(..=6)),
            Self::Maze => (pointer_bits_of_maze(seed, target), rng.u8(..=4)),
            Self::Generated | Self::Csmith => (64, rng.u8(..=4)),
        };
        let version = if target == Target::OpenCl { format!("v1.{minor}") } else { String::new() };
        case.name = format!("{self} {seed}");
        case.target = target;
        case.flags =
            vec![format!("-mtriple=spirv{bits}{version}-unknown-unknown"), format!("-O{}", 2 * rng.u8(..2))];
        if rng.u8(..4) == 0 {
            case.flags.push("--prepare=all".into());
        }
        Ok(case)
    }
}

/// The name on the command line and in the list of expected failures.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Generated => "ir",
            Self::Maze => "maze",
            Self::Csmith => "csmith",
            Self::Stress => "stress",
        })
    }
}

fn generated(seed: u64, target: Target, rng: &mut Rng) -> Case {
    let bare = seed % 3 == 1;
    let profile = Profile {
        half: seed % 8 == 7 && target != Target::Vulkan11,
        bare,
        subnormals: !bare && target == Target::OpenCl,
        // lavapipe takes a minute to build some of the longer kernels.
        steps: if target == Target::OpenCl { 20 } else { 6 },
    };
    let kernel = Kernel::new(seed, profile);
    // Now and then `opt` prints IR that it cannot read back.
    let optimised = (rng.u8(..4) == 0).then(|| opt(&opt(&kernel.ir, &["-O3"]).ok()?, &[]).ok()).flatten();
    let unoptimised = optimised.as_ref().map(|_| kernel.ir.clone());
    let ir = optimised.unwrap_or_else(|| kernel.ir.clone());
    Case {
        ir,
        unoptimised,
        launch: Some(kernel.launch.clone()),
        kernel: Some(kernel),
        needs_subnormals: profile.subnormals,
        ..Case::default()
    }
}

/// Only descriptors run 32-bit pointers, and only a maze computes the same with them as the host does.
fn pointer_bits_of_maze(seed: u64, target: Target) -> u32 {
    if target == Target::Vulkan11 && seed % 2 == 1 { 32 } else { 64 }
}

/// A maze keeps its state in memory. Most go through `opt`, which makes phis of it.
fn maze(seed: u64, target: Target, rng: &mut Rng) -> Result<Case> {
    let bits = pointer_bits_of_maze(seed, target);
    let Maze { ir, launch } = Maze::new(seed, target, bits);
    let case = Case { launch: Some(launch), ..Case::default() };
    Ok(match rng.u8(..6) {
        0 => Case { ir, ..case },
        // `opt` crashes on some tables of pointers to constant memory.
        1 if bits == 64
            && let Ok(optimised) = opt(&ir, &["-O3"]) =>
        {
            Case { ir: optimised, unoptimised: Some(ir), ..case }
        }
        _ => Case { ir: opt(&ir, &["-passes=mem2reg"])?, ..case },
    })
}

/// Calls the function of `csmith.h` from a kernel, which plain C cannot declare.
const CSMITH_KERNEL: &str = "
define spir_kernel void @test(ptr addrspace(1) %out) {
  %sum = call spir_func i64 @checksum()
  store i64 %sum, ptr addrspace(1) %out
  ret void
}
";

fn csmith(seed: u64) -> Result<Case> {
    let (level, plain_c) = (format!("-O{}", seed % 4), seed % 5 == 4);
    // Csmith leaves a file behind.
    let scratch = tempfile::tempdir()?;
    let mut csmith = Command::new(spirv_llc_toolchain::csmith()?);
    csmith.current_dir(&scratch).args([
        "--seed",
        &seed.to_string(),
        "--no-argc",
        "--concise",
        "--max-funcs",
        "6",
    ]);
    let program = run(csmith.args((!plain_c).then_some("--no-bitfields")), &[])?.text();
    // In OpenCL C, `long long` has 128 bits.
    let source = generic_addresses(&program)
        .replace("LL", "L")
        .replace("#include \"csmith.h\"", include_str!("csmith.h"));

    let headers = format!("-I{}", spirv_llc_toolchain::csmith_headers()?.display());
    let flags = [&level, &headers, "-w", "-Wno-incompatible-pointer-types"];
    let ir = if plain_c {
        c_to_ir(&source, &flags)?
    } else {
        opencl_to_ir(&source, &[&flags[..], &["-cl-std=CL2.0", "-cl-no-stdinc"]].concat())?
    };
    let launch = Launch::new("test", &[1]).zeroed::<u64>(1);
    Ok(Case { ir: ir + CSMITH_KERNEL, launch: Some(launch), ..Case::default() })
}

/// OpenCL C cannot compare pointers into different address spaces, so `&x` becomes `ADDRESS(x)`.
fn generic_addresses(program: &str) -> String {
    let mut pieces = program.split('&');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        let mut brackets = 0;
        let past_operand = |c: char| {
            brackets += i32::from(c == '[') - i32::from(c == ']');
            brackets == 0 && !c.is_ascii_alphanumeric() && !"_.]".contains(c)
        };
        match piece.find(past_operand) {
            Some(end @ 1..) => text + &format!("ADDRESS({}){}", &piece[..end], &piece[end..]),
            _ => text + "&" + piece,
        }
    })
}

/// Calls the function of `llvm-stress`, because a module for Vulkan keeps only what a kernel reaches.
const STRESS_KERNEL: &str = "
define spir_kernel void @test(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %word, i64 %long, i8 %byte) {
  %first = addrspacecast ptr addrspace(1) %a to ptr
  %second = addrspacecast ptr addrspace(1) %b to ptr
  %third = alloca [64 x i64]
  call void @autogen_SDSEED(ptr %first, ptr %second, ptr %third, i32 %word, i64 %long, i8 %byte)
  ret void
}
";

fn stress(seed: u64, target: Target, rng: &mut Rng) -> Result<Case> {
    let mut stress = llvm_tool("llvm-stress")?;
    stress.args([format!("-seed={seed}"), format!("-size={}", rng.u32(50..400))]);
    let mut ir = run(&mut stress, &[])?.text();
    if target != Target::OpenCl {
        ir += &STRESS_KERNEL.replace("SEED", &seed.to_string());
    }
    Ok(Case { ir, ..Case::default() })
}
