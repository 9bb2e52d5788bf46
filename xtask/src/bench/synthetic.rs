//! Modules that are large in one dimension only.

use std::io::{BufWriter, Result, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use spirv_llc_toolchain::llvm_tool;

pub(super) struct Dimension {
    pub(super) name: &'static str,
    /// The smaller of the two sizes measured. Ten times this is still within SPIR-V's limits.
    pub(super) count: u32,
    pub(super) write: fn(&mut dyn Write, u32) -> Result<()>,
}

pub(super) const DIMENSIONS: &[Dimension] = &[
    Dimension { name: "kernels", count: 1_000, write: |ir, count| kernels(ir, count, 2) },
    Dimension {
        name: "instructions",
        count: 10_000,
        write: |ir, count| kernels(ir, 1, count / ROUND_LENGTH),
    },
    Dimension { name: "blocks", count: 5_000, write: blocks },
    Dimension { name: "constants", count: 5_000, write: constants },
    Dimension { name: "types", count: 1_000, write: types },
    Dimension { name: "globals", count: 3_000, write: globals },
    Dimension { name: "call depth", count: 2_000, write: call_depth },
    Dimension { name: "switch cases", count: 1_600, write: switch_cases },
    Dimension { name: "phi inputs", count: 3_000, write: phi_inputs },
    Dimension { name: "initialiser bytes", count: 400_000, write: initialiser_bytes },
];

/// 10,000 kernels, long enough to make 100 MB of bitcode.
pub(super) const LARGE_MODULE: Dimension =
    Dimension { name: "long kernels", count: 10_000, write: |ir, count| kernels(ir, count, 125) };

impl Dimension {
    /// Writes the module at its own size and at ten times that.
    pub(super) fn both_sizes(&self, folder: &Path) -> anyhow::Result<[PathBuf; 2]> {
        Ok([self.bitcode(self.count, folder)?, self.bitcode(10 * self.count, folder)?])
    }

    /// Writes the module with `count` of its things to a bitcode file in `folder`.
    pub(super) fn bitcode(&self, count: u32, folder: &Path) -> anyhow::Result<PathBuf> {
        let path = folder.join(format!("{}-{count}.bc", self.name.replace(' ', "-")));
        eprintln!("writing {}", path.display());
        let mut assembler = Command::new(llvm_tool("llvm-as")?);
        assembler.args(["--preserve-bc-uselistorder=false", "-o"]).arg(&path).stdin(Stdio::piped());
        let mut assembler = assembler.spawn()?;
        let mut ir = BufWriter::new(assembler.stdin.take().context("llvm-as has no input")?);
        writeln!(ir, r#"target triple = "spirv64-unknown-unknown""#)?;
        (self.write)(&mut ir, count)?;
        drop(ir.into_inner()?);
        ensure!(assembler.wait()?.success(), "llvm-as rejects the module of {}", self.name);
        Ok(path)
    }
}

pub(super) const PARAMETERS: &str = "(ptr addrspace(1) %out, i32 %x)";

pub(super) fn kernel(
    ir: &mut dyn Write,
    number: u32,
    body: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    writeln!(ir, "define spir_kernel void @kernel{number}{PARAMETERS} {{\nentry:")?;
    body(ir)?;
    writeln!(ir, "ret void\n}}")
}

const ROUND_LENGTH: u32 = 7;

/// Each kernel is a chain of rounds that load, mix and store, as a hash function's are.
fn kernels(ir: &mut dyn Write, count: u32, rounds: u32) -> Result<()> {
    let round = |ir: &mut dyn Write, i: u32| {
        writeln!(ir, "%address{i} = getelementptr inbounds i32, ptr addrspace(1) %out, i64 {}", i % 64)?;
        writeln!(ir, "%loaded{i} = load i32, ptr addrspace(1) %address{i}, align 4")?;
        writeln!(ir, "%product{i} = mul i32 %state{i}, %loaded{i}\n%shifted{i} = lshr i32 %product{i}, 7")?;
        writeln!(ir, "%mixed{i} = xor i32 %shifted{i}, %state{i}\n%state{} = add i32 %mixed{i}, %x", i + 1)?;
        writeln!(ir, "store i32 %state{}, ptr addrspace(1) %address{i}, align 4", i + 1)
    };
    (0..count).try_for_each(|number| {
        kernel(ir, number, |ir| {
            writeln!(ir, "%state0 = add i32 %x, {number}")?;
            (0..rounds).try_for_each(|index| round(ir, index))
        })
    })
}

/// Each block can also jump back, so that loops nest as deeply as the function is long.
fn blocks(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        writeln!(ir, "br label %b0")?;
        for i in 0..count {
            writeln!(
                ir,
                "b{i}:\n%v{i} = load volatile i32, ptr addrspace(1) %out\n%c{i} = icmp ult i32 %v{i}, %x"
            )?;
            writeln!(ir, "br i1 %c{i}, label %b{}, label %b{}", i + 1, i.min(count - 1 - i))?;
        }
        writeln!(ir, "b{count}:")
    })
}

fn constants(ir: &mut dyn Write, count: u32) -> Result<()> {
    let store = |ir: &mut dyn Write, i| {
        writeln!(ir, "store volatile <2 x i32> <i32 {i}, i32 1>, ptr addrspace(1) %out")
    };
    kernel(ir, 0, |ir| (0..count).try_for_each(|i| store(ir, i)))
}

fn types(ir: &mut dyn Write, count: u32) -> Result<()> {
    (1..=count).try_for_each(|i| writeln!(ir, "%struct{i} = type {{ [{i} x i32], i32 }}"))?;
    kernel(ir, 0, |ir| {
        (1..=count).try_for_each(|i| {
            writeln!(ir, "%p{i} = getelementptr %struct{i}, ptr addrspace(1) %out, i32 %x, i32 1")?;
            writeln!(ir, "store i32 %x, ptr addrspace(1) %p{i}")
        })
    })
}

fn globals(ir: &mut dyn Write, count: u32) -> Result<()> {
    (0..count).try_for_each(|i| writeln!(ir, "@global{i} = addrspace(1) global i32 {i}"))?;
    kernel(ir, 0, |ir| (0..count).try_for_each(|i| writeln!(ir, "store i32 %x, ptr addrspace(1) @global{i}")))
}

pub(super) fn call_depth(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| writeln!(ir, "call spir_func void @f0{PARAMETERS}"))?;
    for i in 0..count {
        writeln!(
            ir,
            "define internal spir_func void @f{i}{PARAMETERS} {{\nstore i32 %x, ptr addrspace(1) %out"
        )?;
        writeln!(ir, "call spir_func void @f{}{PARAMETERS}\nret void\n}}", i + 1)?;
    }
    writeln!(ir, "define internal spir_func void @f{count}{PARAMETERS} {{\nret void\n}}")
}

fn switch_cases(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        writeln!(ir, "switch i32 %x, label %end [")?;
        (0..count).try_for_each(|i| writeln!(ir, "i32 {}, label %b{i}", 3 * i))?;
        writeln!(ir, "]")?;
        (0..count)
            .try_for_each(|i| writeln!(ir, "b{i}:\nstore i32 {i}, ptr addrspace(1) %out\nbr label %end"))?;
        writeln!(ir, "end:")
    })
}

pub(super) fn phi_inputs(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        writeln!(ir, "br label %b0")?;
        for i in 0..count {
            writeln!(ir, "b{i}:\n%c{i} = icmp eq i32 %x, {i}\nbr i1 %c{i}, label %end, label %b{}", i + 1)?;
        }
        writeln!(ir, "b{count}:\nbr label %end\nend:\n%v = phi i32 [%x, %b{count}]")?;
        (0..count).try_for_each(|i| writeln!(ir, ", [{}, %b{i}]", i ^ 5))?;
        writeln!(ir, "store i32 %v, ptr addrspace(1) %out")
    })
}

fn initialiser_bytes(ir: &mut dyn Write, count: u32) -> Result<()> {
    write!(ir, "@table = addrspace(2) constant [{count} x i8] c\"")?;
    (0..count).try_for_each(|i| write!(ir, "\\{:02X}", i.wrapping_mul(i).wrapping_mul(0x9e37_79b9) >> 24))?;
    writeln!(ir, "\"")?;
    kernel(ir, 0, |ir| {
        writeln!(
            ir,
            "%p = getelementptr i8, ptr addrspace(2) @table, i32 %x\n%v = load i8, ptr addrspace(2) %p"
        )?;
        writeln!(ir, "store i8 %v, ptr addrspace(1) %out")
    })
}
