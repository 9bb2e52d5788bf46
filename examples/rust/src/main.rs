//! Compiles the kernel `saxpy` from LLVM IR, and runs it on Vulkan as its reflection says.
//!
//! `cargo xtask example --vulkan` gives it the same kernel in OpenCL C, CUDA and Rust.

mod gpu;

use std::process::ExitCode;
use std::{env, fs};

use serde_json::Value;
use spirv_llc::Options;

use crate::gpu::Gpu;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let Err(error) = saxpy() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn saxpy() -> Result {
    let path = env::args().nth(1).ok_or("usage: saxpy-vulkan saxpy.bc")?;
    // CUDA's IR and Rust's are for other targets, and Rust cannot say that a function is a kernel.
    let options = Options::new().triple("spirv64").target_env("vulkan1.3").kernel("saxpy").input_name(&path);
    let module = spirv_llc::compile(&fs::read(&path)?, &options)?;
    for warning in module.diagnostics() {
        eprintln!("{warning}");
    }
    let reflection: Value = serde_json::from_str(module.reflection().ok_or("no reflection")?)?;

    let gpu = Gpu::open()?;
    let (a, x, y) = (2f32, gpu.buffer(&[1.0, 2.0, 3.0, 4.0])?, gpu.buffer(&[10.0, 20.0, 30.0, 40.0])?);
    let values: [&[u8]; 3] = [&a.to_ne_bytes(), &x.address.to_ne_bytes(), &y.address.to_ne_bytes()];

    // On Vulkan 1.3, values and the addresses of buffers are push constants while they fit.
    let mut push_constants = [0; 128];
    for (argument, value) in list(&reflection["kernels"][0]["arguments"]).zip(values) {
        match argument["kind"].as_str() {
            Some("pod_push_constant" | "pointer_push_constant") => {
                let offset = number(&argument["offset"])? as usize;
                push_constants[offset..][..value.len()].copy_from_slice(value);
            }
            _ => return Err(format!("this host cannot supply {argument}").into()),
        }
    }

    // The size of a work-group is a specialisation constant for each dimension.
    let mut constants = Vec::new();
    for constant in list(&reflection["spec_constants"]).filter(|each| each["kind"] == "workgroup_size") {
        for (id, size) in list(&constant["spec_ids"]).zip([2, 1, 1]) {
            constants.push((number(id)?, size));
        }
    }

    gpu.run(module.words(), c"saxpy", &constants, &push_constants, [2, 1, 1])?;
    println!("{}", y.read().iter().map(f32::to_string).collect::<Vec<_>>().join(" "));
    Ok(())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn number(value: &Value) -> Result<u32> {
    Ok(value.as_u64().ok_or("the reflection lacks a number")?.try_into()?)
}
