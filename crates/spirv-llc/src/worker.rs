//! Runs a library call on a thread of its own, so that bad input cannot take the caller with it.
//!
//! The thread has a stack to fit the input, whatever the caller's is. A panic ends only that thread,
//! and so does a fatal error of LLVM, which would otherwise end the process.

use std::cell::Cell;
use std::sync::Once;
use std::sync::mpsc::{self, Sender};
use std::thread;

use spirv_llc_analysis::Analysis;
use spirv_llc_frontend as frontend;
use spirv_llc_mir as mir;

use crate::diagnostic::{internal_error, panic_message};
use crate::pipeline::{Observer, Pipeline};
use crate::source::joint_name;
use crate::{Diagnostic, Error, Options, Source};

thread_local! {
    /// Where this thread reports a fatal error of LLVM. Dropping it says that there was none.
    static FATAL_ERROR: Cell<Option<Sender<String>>> = const { Cell::new(None) };
}

/// Where the threads of one call report a fatal error of LLVM.
struct Caller(Sender<String>);

impl Observer for Caller {
    fn begin_thread(&self) {
        FATAL_ERROR.set(Some(self.0.clone()));
    }
}

/// Compiles `sources` to what `emit` makes, and returns that with the warnings and remarks.
pub(crate) fn compile<T: Send + 'static>(
    sources: &[Source],
    options: &Options,
    emit: fn(&mir::Module, &Analysis) -> T,
) -> Result<(T, Vec<Diagnostic>), Error> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| frontend::on_fatal_error(abandon_thread));

    // An abandoned thread outlives this call, so it cannot borrow.
    let sources: Vec<_> = sources.iter().map(Source::copy).collect();
    let subject = joint_name(&sources.iter().map(|source| &source.name).collect::<Vec<_>>());
    let options = options.clone().input_name(&subject);
    let fail = |report| Error::new(report, Some(&subject));
    let (sender, fatal_error) = mpsc::channel();
    let worker = thread::Builder::new()
        .name("spirv-llc".to_owned())
        .stack_size(frontend::stack_size(sources.iter().map(|source| source.bytes.len()).sum()))
        .spawn(move || {
            let caller = Caller(sender);
            caller.begin_thread();
            Pipeline::new(&options, caller)?.compile(sources, emit)
        })
        .map_err(|error| fail(mir::Diagnostic::error(format!("cannot start a thread: {error}"))))?;

    if let Ok(reason) = fatal_error.recv() {
        return Err(fail(mir::Diagnostic::error(format!("LLVM cannot read the input: {reason}"))));
    }
    worker.join().unwrap_or_else(|panic| Err(fail(internal_error(panic_message(&*panic)))))
}

/// LLVM exits if its handler returns, and its frames cannot be unwound, so a worker stops here for good.
fn abandon_thread(reason: &str) {
    let Some(caller) = FATAL_ERROR.take() else {
        // The host uses the same LLVM on a thread of its own: do as LLVM does without a handler.
        return eprintln!("LLVM ERROR: {reason}");
    };
    if caller.send(reason.to_owned()).is_ok() {
        loop {
            thread::park();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(emit: fn(&mir::Module, &Analysis)) -> String {
        let options = Options::new().triple("spirv64");
        compile(&[Source::input("<input>", b"define void @f() { ret void }")], &options, emit)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_panic_is_an_internal_error() {
        assert!(failure(|_, _| panic!("broken")).starts_with("<input>: error: internal error: broken"));
    }

    #[test]
    fn a_fatal_error_of_llvm_ends_only_its_own_call() {
        for _ in 0..2 {
            assert_eq!(
                failure(|_, _| abandon_thread("fatal")),
                "<input>: error: LLVM cannot read the input: fatal"
            );
        }
    }
}
