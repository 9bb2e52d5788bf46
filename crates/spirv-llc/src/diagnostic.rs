//! Diagnostics as callers see them, and the one form in which they are printed.

use std::any::Any;
use std::fmt::{self, Display, Formatter, Write};

use spirv_llc_mir as mir;

/// How many characters of a name or an instruction are printed.
const EXCERPT_LIMIT: usize = 240;

pub(crate) const BUG_HELP: &str =
    "this is a bug in spirv-llc; please report it, with the input and the options";

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// There is no module.
    Error,
    /// There is a module, but it may not be what you expect.
    Warning,
    /// An account that an option asked for.
    Remark,
}

/// An error, warning or remark. It displays as the program prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    report: Box<mir::Diagnostic>,
    /// The file that it is about, unless the report's position names another.
    subject: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(report: mir::Diagnostic, subject: Option<&str>) -> Self {
        Self { report: Box::new(report), subject: subject.map(str::to_owned) }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        match self.report.severity {
            mir::Severity::Error => Severity::Error,
            mir::Severity::Warning => Severity::Warning,
            mir::Severity::Remark => Severity::Remark,
        }
    }

    /// What happened.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// The source file that debug information names, or else the input. `None` for a wrong option.
    pub fn file(&self) -> Option<&str> {
        let source = self.report.position.as_ref().and_then(|position| position.file.as_deref());
        source.or(self.subject.as_deref())
    }

    /// The line of [`file`](Self::file), from 1.
    pub fn line(&self) -> Option<u32> {
        self.report.position.as_ref().map(|position| position.line).filter(|&line| line != 0)
    }

    /// The column, from 1.
    pub fn column(&self) -> Option<u32> {
        self.report.position.as_ref().map(|position| position.column).filter(|&column| column != 0)
    }

    /// The name of the function that it is about.
    pub fn function(&self) -> Option<&str> {
        self.report.function.as_deref()
    }

    /// The instruction, global or line that it is about, as LLVM IR.
    pub fn instruction(&self) -> Option<&str> {
        self.report.instruction.as_deref()
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.report.help.as_deref()
    }

    /// The printed form, with a terminal's colours if `colour` is set.
    pub(crate) fn display(&self, colour: bool) -> impl Display {
        fmt::from_fn(move |f| self.write(f, colour))
    }

    fn write(&self, f: &mut Formatter<'_>, colour: bool) -> fmt::Result {
        let paint = |code| fmt::from_fn(move |f| if colour { write!(f, "\x1b[{code}m") } else { Ok(()) });
        let (label, hue) = match self.severity() {
            Severity::Error => ("error", "1;31"),
            Severity::Warning => ("warning", "1;35"),
            Severity::Remark => ("remark", "1;34"),
        };
        write!(f, "{}{}", paint("1"), printable(self.file().unwrap_or("spirv-llc"), usize::MAX))?;
        for number in [self.line(), self.column()].into_iter().map_while(|number| number) {
            write!(f, ":{number}")?;
        }
        write!(f, ": {}{label}:{} {}", paint(hue), paint("0"), printable(self.message(), usize::MAX))?;
        if let Some(function) = self.function() {
            write!(f, "\n  in function '{}'", printable(function, EXCERPT_LIMIT))?;
        }
        for line in self.instruction().into_iter().flat_map(str::lines) {
            write!(f, "\n  | {}", printable(line.trim(), EXCERPT_LIMIT))?;
        }
        match self.help() {
            Some(help) => {
                write!(f, "\n  {}help:{} {}", paint("1;36"), paint("0"), printable(help, usize::MAX))
            }
            None => Ok(()),
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, false)
    }
}

/// The first `limit` characters of `text`, which comes from the input and must not steer a terminal.
fn printable(text: &str, limit: usize) -> impl Display {
    fmt::from_fn(move |f| {
        let mut characters = text.chars();
        for character in characters.by_ref().take(limit) {
            match character {
                '\t' => f.write_char(' '),
                control if control.is_control() => write!(f, "\\{:02X}", u32::from(control)),
                plain => f.write_char(plain),
            }?;
        }
        characters.next().map_or(Ok(()), |_| f.write_str(" ..."))
    })
}

/// Why there is no module. It displays as its diagnostics do, one below the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The error that `report` tells about the file `subject`.
    pub(crate) fn new(report: mir::Diagnostic, subject: Option<&str>) -> Self {
        Self { diagnostics: vec![Diagnostic::new(report, subject)] }
    }

    /// At least one error, with the warnings that came before it.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// A fault of the compiler and not of its input.
pub(crate) fn internal_error(problem: impl Display) -> mir::Diagnostic {
    mir::Diagnostic::error(format!("internal error: {problem}")).with_help(BUG_HELP)
}

pub(crate) fn panic_message(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn located() -> Diagnostic {
        let report = mir::Diagnostic {
            position: Some(mir::SourcePosition { file: Some("k.cl".into()), line: 3, column: 7 }),
            function: Some("f".into()),
            instruction: Some("  ret void".into()),
            ..mir::Diagnostic::error("no").with_help("do this")
        };
        Diagnostic::new(report, Some("k.bc"))
    }

    #[test]
    fn the_source_position_wins_over_the_input() {
        let expected = "k.cl:3:7: error: no\n  in function 'f'\n  | ret void\n  help: do this";
        assert_eq!(located().to_string(), expected);
    }

    #[test]
    fn colour_marks_the_label() {
        assert!(
            located().display(true).to_string().starts_with("\x1b[1mk.cl:3:7: \x1b[1;31merror:\x1b[0m no")
        );
    }

    #[test]
    fn text_from_the_input_is_escaped_and_cut() {
        assert_eq!(printable("a\x1b[2J\nbcd", 7).to_string(), "a\\1B[2J\\0Ab ...");
    }
}
