//! Modules that are large in one of the things that Vulkan restricts: control flow, pointers and calls.

use std::io::{Result, Write};

use crate::bench::synthetic::{Dimension, PARAMETERS, call_depth, kernel, phi_inputs};

pub(super) const DIMENSIONS: &[Dimension] = &[
    Dimension { name: "branches", count: 2_000, write: branches },
    Dimension { name: "early exits", count: 3_000, write: phi_inputs },
    Dimension { name: "irreducible blocks", count: 1_000, write: irreducible_blocks },
    Dimension { name: "loop depth", count: 90, write: |ir, depth| nests(ir, depth, false) },
    Dimension { name: "loop depth with exits", count: 40, write: |ir, depth| nests(ir, depth, true) },
    Dimension { name: "loop depth, unoptimised", count: 90, write: counters_in_variables },
    Dimension { name: "private pointers", count: 2_000, write: private_pointers },
    Dimension { name: "generic pointers", count: 1_000, write: generic_pointers },
    Dimension { name: "pointers in memory", count: 1_000, write: pointers_in_memory },
    Dimension { name: "calls", count: 1_000, write: calls },
    Dimension { name: "call depth", count: 2_000, write: call_depth },
    Dimension { name: "kernels and shared calls", count: 1_000, write: shared_calls },
];

/// Defines `%c{name}`, a condition that no compiler can foresee.
fn condition(ir: &mut dyn Write, name: impl std::fmt::Display) -> Result<()> {
    writeln!(ir, "%v{name} = load volatile i32, ptr addrspace(1) %out\n%c{name} = icmp ult i32 %v{name}, %x")
}

/// One `if` after another, each with a phi at its end.
fn branches(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        writeln!(ir, "br label %b0\nb0:\n%sum0 = add i32 %x, 1")?;
        for (i, next) in (0..count).zip(1..) {
            condition(ir, i)?;
            writeln!(ir, "br i1 %c{i}, label %then{i}, label %b{next}")?;
            writeln!(ir, "then{i}:\n%more{i} = add i32 %sum{i}, %v{i}\nbr label %b{next}")?;
            writeln!(ir, "b{next}:\n%sum{next} = phi i32 [%sum{i}, %b{i}], [%more{i}, %then{i}]")?;
        }
        writeln!(ir, "store i32 %sum{count}, ptr addrspace(1) %out")
    })
}

/// Each block goes on to the next or jumps to a scattered one, forwards or back.
fn irreducible_blocks(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        writeln!(ir, "br label %b0")?;
        for i in 0..count {
            writeln!(ir, "b{i}:")?;
            condition(ir, i)?;
            writeln!(
                ir,
                "br i1 %c{i}, label %b{}, label %b{}",
                i + 1,
                (i + 1).wrapping_mul(0x9e37_79b9) % count
            )?;
        }
        writeln!(ir, "b{count}:")
    })
}

/// SPIR-V limits the depth, so one nest alone would take less time than the program's start.
const NESTS: u32 = 16;

/// Nests of counted loops. With `exits`, each level can also leave its whole nest.
fn nests(ir: &mut dyn Write, depth: u32, exits: bool) -> Result<()> {
    let nest = |ir: &mut dyn Write, n: u32| {
        let mut before = format!("start{n}");
        for level in 0..depth {
            let at = format!("{n}.{level}");
            writeln!(ir, "br label %head{at}\nhead{at}:")?;
            writeln!(ir, "%i{at} = phi i32 [0, %{before}], [%next{at}, %latch{at}]")?;
            if exits {
                condition(ir, &at)?;
                writeln!(ir, "br i1 %c{at}, label %start{}, label %body{at}", n + 1)?;
            } else {
                writeln!(ir, "br label %body{at}")?;
            }
            writeln!(ir, "body{at}:\nstore volatile i32 %i{at}, ptr addrspace(1) %out")?;
            before = format!("body{at}");
        }
        for level in (0..depth).rev() {
            let at = format!("{n}.{level}");
            writeln!(ir, "br label %latch{at}\nlatch{at}:\n%next{at} = add i32 %i{at}, 1")?;
            writeln!(ir, "%again{at} = icmp ult i32 %next{at}, %x")?;
            writeln!(ir, "br i1 %again{at}, label %head{at}, label %done{at}\ndone{at}:")?;
        }
        writeln!(ir, "br label %start{0}\nstart{0}:", n + 1)
    };
    kernel(ir, 0, |ir| {
        writeln!(ir, "br label %start0\nstart0:")?;
        (0..NESTS).try_for_each(|n| nest(ir, n))
    })
}

/// A chain of choices among `%p0` to `%p{count}`, each of which is read and written.
fn choices(ir: &mut dyn Write, count: u32, pointer: &str) -> Result<()> {
    writeln!(ir, "%q0 = getelementptr i32, {pointer} %p0, i32 0")?;
    for (last, i) in (0..count).zip(1..) {
        condition(ir, i)?;
        writeln!(ir, "%q{i} = select i1 %c{i}, {pointer} %q{last}, {pointer} %p{i}")?;
        writeln!(ir, "%old{i} = load i32, {pointer} %q{i}\nstore i32 %v{i}, {pointer} %q{i}")?;
        writeln!(ir, "store volatile i32 %old{i}, ptr addrspace(1) %out")?;
    }
    Ok(())
}

/// The last pointer can point to any of the variables.
fn private_pointers(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        (0..=count).try_for_each(|i| writeln!(ir, "%p{i} = alloca i32"))?;
        choices(ir, count, "ptr")
    })
}

/// The pointers lead to private, global and local memory in turn.
fn generic_pointers(ir: &mut dyn Write, count: u32) -> Result<()> {
    writeln!(ir, "@shared = internal addrspace(3) global [64 x i32] undef")?;
    kernel(ir, 0, |ir| {
        for i in 0..=count {
            let (pointer, source) = match i % 3 {
                0 => ("ptr", "alloca i32".to_owned()),
                1 => ("ptr addrspace(1)", format!("getelementptr i32, ptr addrspace(1) %out, i32 {i}")),
                _ => (
                    "ptr addrspace(3)",
                    format!("getelementptr i32, ptr addrspace(3) @shared, i32 {}", i % 64),
                ),
            };
            writeln!(ir, "%s{i} = {source}\n%p{i} = addrspacecast {pointer} %s{i} to ptr addrspace(4)")?;
        }
        choices(ir, count, "ptr addrspace(4)")
    })
}

/// A linked list of variables, which the kernel follows from a place that is unknown until run time.
fn pointers_in_memory(ir: &mut dyn Write, count: u32) -> Result<()> {
    kernel(ir, 0, |ir| {
        (0..=count).try_for_each(|i| writeln!(ir, "%node{i} = alloca {{ ptr, i32 }}"))?;
        (0..=count).try_for_each(|i| writeln!(ir, "store ptr %node{}, ptr %node{i}", (i + 1) % count))?;
        condition(ir, 0)?;
        writeln!(ir, "%p0 = select i1 %c0, ptr %node0, ptr %node{count}")?;
        for (last, i) in (0..count).zip(1..) {
            writeln!(ir, "%p{i} = load ptr, ptr %p{last}\n%field{i} = getelementptr i8, ptr %p{i}, i32 8")?;
            writeln!(ir, "%old{i} = load i32, ptr %field{i}\nstore i32 %x, ptr %field{i}")?;
            writeln!(ir, "store volatile i32 %old{i}, ptr addrspace(1) %out")?;
        }
        Ok(())
    })
}

/// Each function has an array of its own, and lends it to one helper that all of them share.
fn calls(ir: &mut dyn Write, count: u32) -> Result<()> {
    writeln!(ir, "define internal spir_func i32 @swap(ptr %array, i32 %x) {{")?;
    writeln!(ir, "%at = getelementptr i32, ptr %array, i32 %x\n%old = load i32, ptr %at")?;
    writeln!(ir, "store i32 %x, ptr %array\nret i32 %old\n}}")?;
    for i in 0..count {
        writeln!(ir, "define internal spir_func void @f{i}{PARAMETERS} {{\n%array = alloca [4 x i32]")?;
        writeln!(ir, "store i32 {i}, ptr %array\n%old = call spir_func i32 @swap(ptr %array, i32 %x)")?;
        writeln!(ir, "store volatile i32 %old, ptr addrspace(1) %out\nret void\n}}")?;
    }
    kernel(ir, 0, |ir| (0..count).try_for_each(|i| writeln!(ir, "call spir_func void @f{i}{PARAMETERS}")))
}

/// Nests of loops as clang writes them at `-O0`.
fn counters_in_variables(ir: &mut dyn Write, depth: u32) -> Result<()> {
    let nest = |ir: &mut dyn Write, n: u32| {
        for level in 0..depth {
            let at = format!("{n}.{level}");
            writeln!(ir, "store i32 0, ptr %counter{at}\nbr label %head{at}\nhead{at}:")?;
            writeln!(ir, "%i{at} = load i32, ptr %counter{at}\n%more{at} = icmp ult i32 %i{at}, %x")?;
            writeln!(ir, "br i1 %more{at}, label %body{at}, label %done{at}\nbody{at}:")?;
            writeln!(ir, "store volatile i32 %i{at}, ptr addrspace(1) %out")?;
        }
        (0..depth).rev().map(|level| format!("{n}.{level}")).try_for_each(|at| {
            writeln!(ir, "%next{at} = add i32 %i{at}, 1\nstore i32 %next{at}, ptr %counter{at}")?;
            writeln!(ir, "br label %head{at}\ndone{at}:")
        })
    };
    kernel(ir, 0, |ir| {
        (0..NESTS * depth)
            .try_for_each(|i| writeln!(ir, "%counter{}.{} = alloca i32", i / depth, i % depth))?;
        (0..NESTS).try_for_each(|n| nest(ir, n))
    })
}

/// As many kernels as there are functions in the one chain that they all call.
fn shared_calls(ir: &mut dyn Write, count: u32) -> Result<()> {
    call_depth(ir, count)?;
    (1..count)
        .try_for_each(|number| kernel(ir, number, |ir| writeln!(ir, "call spir_func void @f0{PARAMETERS}")))
}
