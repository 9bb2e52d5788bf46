//! Runs a [`Job`] from standard input on the first Vulkan device, knowing only what the module's
//! NonSemantic.ClspvReflection says. Any message of the validation layers fails the run.
//!
//! The first argument is the minor version of Vulkan. The second names the file for the outcomes, or is
//! `--features` to print what the device has, or `--device` to print its name.

#![expect(unsafe_code, reason = "Vulkan is a C interface")]

mod clock;
mod device;
mod dispatch;
mod images;
mod instance;
mod interface;
mod printf;
mod reflection;

use std::error::Error;
use std::{env, fs, io};

use spirv_llc_tests::vulkan::needs;
use spirv_llc_tests::{Binary, Job, Program, die_with_parent};

use crate::device::Device;
use crate::instance::Instance;
use crate::interface::Module;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    die_with_parent();
    if let Err(error) = serve() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn serve() -> Result {
    let [_, version, results] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: run-shader MINOR-VERSION RESULTS < JOB".into());
    };
    let instance = Instance::new(version.parse()?)?;
    if results == "--features" {
        println!("{}", instance.offers()?.join(" "));
        return Ok(());
    }
    if results == "--device" {
        println!("{}", instance.describe()?);
        return Ok(());
    }
    let (Program::Spirv(bytes), launches): Job = borsh::from_reader(&mut io::stdin().lock())? else {
        return Err("Vulkan takes only SPIR-V".into());
    };
    let device = Device::new(&instance, &needs(&bytes))?;
    let module = Module::load(&device, &Binary::new(&bytes))?;
    let mut outcomes = launches.iter().map(|launch| module.run(launch)).collect::<Result<Vec<_>>>()?;
    let printed = module.printed()?;
    for outcome in &mut outcomes {
        outcome.printed.clone_from(&printed);
    }
    Ok(fs::write(results, borsh::to_vec(&outcomes)?)?)
}
