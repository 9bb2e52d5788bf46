//! `--validate`: a second opinion from `spirv-val`.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use spirv_llc_mir::Diagnostic;
use spirv_llc_target::Vulkan;

use crate::read::describe;
use crate::{Error, Options};

/// Fails unless the validator accepts `binary`.
pub(super) fn run(binary: &[u8], options: &Options, vulkan: Option<Vulkan>) -> Result<(), Error> {
    let program = env::var_os("SPIRV_VAL").unwrap_or_else(|| "spirv-val".into());
    let mut validator = Command::new(&program);
    // The validator has no name for OpenCL 3.0, so there it applies the rules of SPIR-V alone.
    let vulkan = vulkan.map(Vulkan::name);
    if let Some(name) = vulkan.or(options.target_env.as_deref()).filter(|&name| name != "opencl3.0") {
        validator.args(["--target-env", name]);
    }
    if let Some(bound) = options.max_id_bound {
        validator.args(["--max-id-bound", &bound.to_string()]);
    }
    let output = feed(validator.arg("-"), binary).map_err(|error| {
        let report = Diagnostic::error(format!("cannot run {}: {}", program.display(), describe(&error)));
        Error::new(report.with_help("install SPIRV-Tools, or set SPIRV_VAL to the path of spirv-val"), None)
    })?;
    if output.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let (reason, excerpt) = complaint.trim().split_once('\n').unwrap_or((complaint.trim(), ""));
    let report = Diagnostic {
        instruction: Some(excerpt.to_owned()),
        ..Diagnostic::error(format!("spirv-val rejects the module: {}", reason.trim_start_matches("error: ")))
            .with_help(
                "unless the validator is too old for the extensions in use, this is a bug in spirv-llc",
            )
    };
    Err(Error::new(report, Some(options.subject())))
}

fn feed(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // A validator that stops reading has a complaint, which says more than the broken pipe.
        let _ = stdin.write_all(input);
    }
    child.wait_with_output()
}
