//! Prints diagnostics as the command line asks.

use std::env;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use spirv_llc_mir as mir;

use crate::args::Command;
use crate::system::blocking;
use crate::{Diagnostic, Error, Severity};

const DEFAULT_ERROR_LIMIT: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Reporter {
    colour: bool,
    error_limit: usize,
    fatal_warnings: bool,
    no_warnings: bool,
}

impl Reporter {
    pub(super) fn new(command: &Command) -> Self {
        Self {
            colour: command.colour.unwrap_or_else(terminal_has_colour),
            error_limit: match command.error_limit.unwrap_or(DEFAULT_ERROR_LIMIT) {
                0 => usize::MAX,
                limit => limit,
            },
            fatal_warnings: command.fatal_warnings,
            no_warnings: command.no_warnings,
        }
    }

    /// What stands before the message of an error about `subject`.
    pub(super) fn error_prefix(self, subject: &str) -> String {
        Diagnostic::new(mir::Diagnostic::error(""), Some(subject)).display(self.colour).to_string()
    }

    /// Prints warnings and remarks, unless the command line makes a failure of them.
    pub(super) fn advise(self, mut diagnostics: Vec<Diagnostic>) -> Result<(), Error> {
        let has_warning = diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Warning);
        if has_warning && self.fatal_warnings && !self.no_warnings {
            let report = mir::Diagnostic::error("a warning is an error with --fatal-warnings");
            diagnostics.push(Diagnostic::new(report, None));
            return Err(Error { diagnostics });
        }
        self.print(&diagnostics);
        Ok(())
    }

    pub(super) fn print(self, diagnostics: &[Diagnostic]) {
        let mut errors = 0;
        for diagnostic in diagnostics {
            let is_shown = match diagnostic.severity() {
                Severity::Error => {
                    errors += 1;
                    errors <= self.error_limit
                }
                Severity::Warning => !self.no_warnings,
                Severity::Remark => true,
            };
            if is_shown {
                print_line(diagnostic.display(self.colour));
            }
        }
        if errors > self.error_limit {
            let report =
                mir::Diagnostic::error(format!("only {} of {errors} errors are shown", self.error_limit));
            let summary =
                Diagnostic::new(report.with_help("--error-limit=0 shows all that were found"), None);
            print_line(summary.display(self.colour));
        }
    }
}

/// Prints to standard error in few pieces, so that the lines of a parallel build do not mix.
pub(super) fn print_line(text: impl Display) {
    // If standard error fails, there is nowhere to say so.
    let _ = writeln!(BufWriter::new(blocking(io::stderr())), "{text}");
}

fn terminal_has_colour() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
}
