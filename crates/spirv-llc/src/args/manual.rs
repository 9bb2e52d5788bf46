//! The help, the manual page and the shell completions, all written from the flag tables.

use std::fmt::{self, Display, Formatter};

use super::flag::{Action, Arity, Flag, Section};
use super::{Dialect, Document, clspv, translator};

const SUMMARY: &str = "compile LLVM IR to SPIR-V";
const DESCRIPTION: &str = "\
Each FILE is LLVM IR as text or bitcode; without one, standard input is read. Several
are linked, and an archive among them is a library. Options take one dash or two and
may follow FILE. @FILE reads more arguments from that file.
Under the name llvm-spirv, or with llvm-spirv as its first argument, the program takes
that tool's options too and writes a binary module by default. Under the name clspv it
does the same for clspv, and has clang compile OpenCL C.";
const HELP_WIDTH: usize = 100;
const HELP_INDENT: usize = 32;

impl Document {
    pub(crate) fn display(self, dialect: Dialect) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Help => help(f, dialect),
            Self::Version => version(f),
            Self::Man => man(f),
            Self::Bash => bash(f),
            Self::Zsh => zsh(f),
            Self::Fish => fish(f),
        })
    }
}

impl Flag {
    /// Its help as a sentence, with its choices.
    pub(super) fn description(&self) -> String {
        match self.action {
            Action::Warn => format!("Warning: {}", self.help),
            Action::Refuse => format!("Error: {}", self.help),
            _ if self.choices.is_empty() => self.help.to_owned(),
            _ => format!("{}. One of {}", self.help, self.choices.join(", ")),
        }
    }

    /// What stands before its value when both are one argument.
    fn prefix(&self) -> String {
        let joined = self.arity() == Arity::Required && self.name().len() > 1;
        format!("{}{}", self.spelling(), if joined { "=" } else { "" })
    }
}

impl Section {
    /// The names of its flags, if there is no more to say about them.
    pub(super) fn bare_list(&self) -> Option<Vec<&'static str>> {
        self.flags.iter().map(|flag| flag.help.is_empty().then(|| flag.spelling())).collect()
    }
}

/// The sections of all dialects.
pub(super) fn all_sections() -> impl Iterator<Item = &'static Section> + Clone {
    let others = [
        &translator::TRANSLATOR,
        &translator::UNPROVIDED,
        &clspv::CLSPV,
        &clspv::BUILD_OPTIONS,
        &clspv::UNPROVIDED,
    ];
    Dialect::Llc.sections().iter().copied().chain(others)
}

/// The flags that a shell should offer.
fn offered() -> impl Iterator<Item = &'static Flag> {
    Dialect::Llc.sections().iter().flat_map(|section| section.flags).filter(|flag| !flag.help.is_empty())
}

fn version(f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "spirv-llc {}", env!("CARGO_PKG_VERSION"))?;
    // Build scripts look for these words in the output of llc and llvm-spirv.
    let (major, minor, patch) = spirv_llc_frontend::llvm_version();
    writeln!(f, "LLVM version {major}.{minor}.{patch}")?;
    writeln!(f, "Registered Targets:\n  spirv32 - SPIR-V 32-bit\n  spirv64 - SPIR-V 64-bit")
}

fn help(f: &mut Formatter<'_>, dialect: Dialect) -> fmt::Result {
    writeln!(f, "spirv-llc: {SUMMARY}\n\nUsage: spirv-llc [OPTION]... [FILE]...\n\n{DESCRIPTION}")?;
    let mut listed = Vec::new();
    for section in dialect.sections() {
        writeln!(f, "\n{}:", section.title)?;
        if let Some(names) = section.bare_list() {
            wrap(f, "", 2, &names.join(" "))?;
            continue;
        }
        for flag in section.flags {
            if !listed.contains(&flag.name()) {
                listed.push(flag.name());
                wrap(f, &format!("  {}", flag.usage), HELP_INDENT, &flag.description())?;
            }
        }
    }
    Ok(())
}

/// Writes `head`, and beside or below it `text` in a column that starts at `indent`.
fn wrap(f: &mut Formatter<'_>, head: &str, indent: usize, text: &str) -> fmt::Result {
    let margin = indent - 1;
    write!(f, "{head:margin$}")?;
    let mut column = if head.len() < margin { margin } else { HELP_WIDTH };
    for word in text.split(' ') {
        if column + 1 + word.len() > HELP_WIDTH {
            write!(f, "\n{:margin$}", "")?;
            column = margin;
        }
        write!(f, " {word}")?;
        column += 1 + word.len();
    }
    writeln!(f)
}

fn man(f: &mut Formatter<'_>) -> fmt::Result {
    let roff = |text: &str| text.replace('-', "\\-");
    writeln!(f, ".TH SPIRV\\-LLC 1 \"\" \"spirv\\-llc {}\"\n.nh\n.ad l", env!("CARGO_PKG_VERSION"))?;
    writeln!(f, ".SH NAME\nspirv\\-llc \\- {}", roff(SUMMARY))?;
    writeln!(f, ".SH SYNOPSIS\n.B spirv\\-llc\n[\\fIOPTION\\fR]... [\\fIFILE\\fR]...")?;
    writeln!(f, ".SH DESCRIPTION\n{}\n.SH OPTIONS", roff(DESCRIPTION))?;
    for section in all_sections() {
        writeln!(f, ".SS {}", roff(section.title))?;
        match section.bare_list() {
            Some(names) => writeln!(f, "{}", roff(&names.join(",\n"))),
            None => section.flags.iter().try_for_each(|flag| {
                writeln!(f, ".TP\n\\fB{}\\fR\n{}.", roff(flag.usage), roff(&flag.description()))
            }),
        }?;
    }
    f.write_str(include_str!("manual-tail.roff"))
}

fn bash(f: &mut Formatter<'_>) -> fmt::Result {
    // Bash makes a word of each equals sign.
    f.write_str(
        r#"# shellcheck shell=bash
_spirv_llc() {
    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=
    [[ $word == = ]] && word=
    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}
    case $flag in
"#,
    )?;
    for flag in offered().filter(|flag| !flag.choices.is_empty()) {
        writeln!(f, "        -{0} | --{0}) words='{1}' ;;", flag.name(), flag.choices.join(" "))?;
    }
    let prefixes: Vec<_> = offered().map(Flag::prefix).collect();
    writeln!(f, "        *) [[ $word == -* ]] && words='{}' ;;", prefixes.join(" "))?;
    f.write_str(
        r#"    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace
    return 0
}
complete -o default -F _spirv_llc spirv-llc
"#,
    )
}

fn zsh(f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "#compdef spirv-llc\n\n_arguments \\")?;
    for flag in offered() {
        let help = flag.help.replace('\'', "'\\''").replace(':', "\\:");
        let (joint, value) = match (flag.arity(), flag.action) {
            (Arity::Switch, _) => ("", String::new()),
            (Arity::Optional, _) => ("=-", "::value:".to_owned()),
            (_, Action::Path(_)) => ("", ":file:_files".to_owned()),
            _ => (if flag.name() == "O" { "+" } else { "=" }, format!(":value:({})", flag.choices.join(" "))),
        };
        writeln!(f, "  '*{}{joint}[{help}]{value}' \\", flag.spelling())?;
    }
    writeln!(f, "  '1:LLVM IR:_files -g \"*.(ll|bc)\"'")
}

fn fish(f: &mut Formatter<'_>) -> fmt::Result {
    offered().try_for_each(|flag| {
        let style = match flag.name().len() {
            1 => "-s",
            _ if flag.usage.starts_with("--") => "-l",
            _ => "-o",
        };
        let value = match (flag.arity(), flag.action) {
            (Arity::Switch | Arity::Optional, _) => String::new(),
            (_, Action::Path(_)) => " -r".to_owned(),
            _ => format!(" -x -a '{}'", flag.choices.join(" ")),
        };
        writeln!(
            f,
            "complete -c spirv-llc {style} {}{value} -d '{}'",
            flag.name(),
            flag.help.replace('\'', "\\'")
        )
    })
}
