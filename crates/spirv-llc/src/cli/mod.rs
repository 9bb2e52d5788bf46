//! The program: files, the terminal and the process, around the pipeline.

mod clang;
mod files;
mod product;
mod report;
mod trace;
mod validate;

use std::ffi::OsString;
use std::panic;

use spirv_llc_frontend as frontend;
use spirv_llc_mir as mir;

use self::product::Product;
use self::report::Reporter;
use self::trace::Trace;
use crate::args::{Command, FileType};
use crate::diagnostic::{BUG_HELP, panic_message};
use crate::pipeline::Pipeline;
use crate::{Diagnostic, Error, system};

/// Runs the `spirv-llc` program with `args`, its own name first, and ends the process.
///
/// This takes over the process's signal handlers, panic hook and resource limits. It is for a program
/// that stands in for `spirv-llc`; anything else should call [`compile`](crate::compile).
pub fn run_command_line(args: impl IntoIterator<Item = OsString>) -> ! {
    system::ignore_write_signals();
    let (reporter, outcome) = match Command::parse(args) {
        Ok(command) => {
            let reporter = Reporter::new(&command);
            report_sudden_ends(reporter.error_prefix(command.options.subject()));
            (reporter, run(&command, reporter))
        }
        Err(error) => (Reporter::new(&Command::default()), Err(error)),
    };
    if let Err(error) = &outcome {
        reporter.print(error.diagnostics());
    }
    system::exit(outcome.is_ok())
}

/// From now on, reports panics, fatal signals and LLVM's fatal errors after `prefix`.
fn report_sudden_ends(prefix: String) {
    system::report_crashes(prefix);
    frontend::on_fatal_error(|reason| system::die(&["LLVM cannot read the input: ", reason.trim_end()]));
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|location| format!(" at {location}")).unwrap_or_default();
        system::die(&["internal error: ", panic_message(panic.payload()), &place, "\n  help: ", BUG_HELP])
    }));
}

fn run(command: &Command, reporter: Reporter) -> Result<(), Error> {
    if let Some(document) = command.document {
        return files::write(None, document.display(command.dialect).to_string().as_bytes());
    }
    let warnings = command.warnings.iter().map(|warning| Diagnostic::new(warning.clone(), None));
    reporter.advise(warnings.collect())?;

    let mut trace = Trace::new(command);
    let pipeline = Pipeline::new(&command.options, &mut trace)?.along(command.route.clone());
    let output = command.output();
    let reflection_file = command.reflection.as_deref().map(|path| Some(path).filter(|&path| path != "-"));
    let is_binary =
        matches!(command.file_type, FileType::Object | FileType::Bitcode) && !command.route.ends_early();
    if is_binary && files::is_terminal(output.as_deref()) {
        let report = mir::Diagnostic::error("a binary module is not written to a terminal");
        return Err(Error::new(report.with_help("name a file with -o, or pass -filetype=asm"), None));
    }
    let has_output = command.file_type != FileType::Null;
    if has_output && reflection_file.is_some_and(|file| files::are_same(file, output.as_deref())) {
        let report = mir::Diagnostic::error("the module and its reflection cannot go to the same file");
        return Err(Error::new(report, None));
    }

    let product = Product::new(command, pipeline, reporter)?;
    match (reflection_file, &product.reflection) {
        (None, _) if has_output => files::write(output.as_deref(), &product.output())?,
        (None, _) => {}
        (Some(file), Some(json)) if has_output => {
            files::write_both((output.as_deref(), &product.output()), (file, json.as_bytes()))?
        }
        (Some(file), Some(json)) => files::write(file, json.as_bytes())?,
        (Some(_), None) => {
            let report = mir::Diagnostic::error("only a finished module for Vulkan has a reflection");
            return Err(Error::new(
                report.with_help("pass --target-env=vulkan1.3, or leave out --reflection"),
                None,
            ));
        }
    }
    trace.finish();
    Ok(())
}
