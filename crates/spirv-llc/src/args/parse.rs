//! Arguments to flags, by LLVM's rules: one dash or two, in any order, and no abbreviations.

use std::ffi::{OsStr, OsString};

use spirv_llc_mir::Diagnostic;

use super::Command;
use super::flag::{Arity, Flag, Section};
use crate::system::os_string;

/// Applies a command line, without the program's name, to `command`.
pub(super) fn apply(command: &mut Command, args: Vec<OsString>) -> Result<(), Diagnostic> {
    let inputs = apply_flags(command, command.dialect.sections(), args)?;
    command.inputs = inputs.into_iter().map(Into::into).collect();
    if command.inputs.is_empty() {
        command.inputs.push("-".into());
    }
    Ok(())
}

/// Applies the flags among `args`, and returns the other arguments.
pub(super) fn apply_flags(
    command: &mut Command,
    sections: &[&'static Section],
    args: Vec<OsString>,
) -> Result<Vec<OsString>, Diagnostic> {
    let flags = sections.iter().flat_map(|section| section.flags);
    let mut operands = Vec::new();
    let mut args = args.into_iter();
    while let Some(arg) = args.next() {
        let (name, value) = match arg.as_encoded_bytes() {
            b"--" => {
                operands.extend(args);
                break;
            }
            [b'-', b'-', rest @ ..] | [b'-', rest @ ..] if !rest.is_empty() => split(rest),
            _ => {
                operands.push(arg);
                continue;
            }
        };
        let flag = flags.clone().find(|flag| flag.name().as_bytes() == name);
        let flag = flag.ok_or_else(|| unknown(&arg, name, flags.clone()))?;
        if value.is_none() && flag.arity() == Arity::Required {
            let missing = || Diagnostic::error(format!("{} needs a value", flag.spelling()));
            let next = args.next().ok_or_else(|| missing().with_help(format!("write {}", flag.usage)))?;
            flag.apply(command, Some(&next))?;
        } else {
            flag.apply(command, value.map(|value| os_string(value.to_vec())).as_deref())?;
        }
    }
    Ok(operands)
}

/// The name of a flag, and the value that the same argument holds.
fn split(flag: &[u8]) -> (&[u8], Option<&[u8]>) {
    match (flag, flag.iter().position(|&byte| byte == b'=')) {
        ([b'O' | b'I' | b'D' | b'U', next, ..], _) if *next != b'=' => (&flag[..1], Some(&flag[1..])),
        (_, Some(equals)) => (&flag[..equals], Some(&flag[equals + 1..])),
        (_, None) => (flag, None),
    }
}

fn unknown<'a>(arg: &OsStr, name: &[u8], flags: impl Iterator<Item = &'a Flag>) -> Diagnostic {
    let name = String::from_utf8_lossy(name);
    let nearest = flags
        .map(|flag| (strsim::osa_distance(&name, flag.name()), flag.spelling()))
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance * 3 <= name.len());
    Diagnostic::error(format!("unknown option '{}'", arg.display())).with_help(match nearest {
        Some((_, spelling)) => format!("did you mean {spelling}?"),
        None => "spirv-llc --help lists the options".to_owned(),
    })
}
