use std::fmt::Write;
use std::{env, fs};

use spirv_llc_target::Version;

use super::*;
use crate::OptLevel;
use crate::pipeline::Pipeline;
use crate::system::os_string;

fn parse(line: &str) -> Result<Command, Error> {
    Command::parse(line.split(' ').map(OsString::from))
}

fn complaint(line: &str) -> String {
    parse(line).unwrap_err().to_string()
}

#[test]
fn dashes_order_and_equals_signs_do_not_matter() {
    for line in [
        "llc -mtriple=spirv32 -O1 -filetype=obj -o out k.ll",
        "llc k.ll --mtriple spirv32 --O1 --filetype obj --o=out",
        "llc -O3 -o=out -mtriple spirv32 -march=spirv64 -O=1 -filetype=obj -- k.ll",
    ] {
        let command = parse(line).unwrap();
        assert_eq!(command.options.triple.as_deref(), Some("spirv32"));
        assert_eq!((command.options.opt_level, command.file_type), (OptLevel::O1, FileType::Object));
        assert_eq!((command.output(), command.inputs), (Some("out".into()), vec!["k.ll".into()]));
    }
}

#[test]
fn a_switch_takes_true_or_false() {
    assert!(parse("llc -verify-machineinstrs=1").unwrap().options.verify_mir);
    assert!(!parse("llc -verify-machineinstrs -verify-machineinstrs=false").unwrap().options.verify_mir);
    assert!(complaint("llc --remarks=maybe").contains("invalid value 'maybe' for --remarks"));
}

#[test]
fn default_outputs_are_those_of_each_tool() {
    for (line, expected) in [
        ("llc dir/k.ll", Some("dir/k.s")),
        ("llc k.x.bc -filetype=obj", Some("k.x.o")),
        ("llc k.txt", Some("k.txt.s")),
        ("llc k.ll -stop-after=lower", Some("k.mir")),
        ("llc --library m.bc a.ll b.ll", Some("a.s")),
        ("llc k.ll -o -", None),
        ("llc -", None),
        ("llc", None),
        ("/usr/bin/llvm-spirv-22 k.bc", Some("k.spv")),
        ("llc llvm-spirv k.ir", Some("k.spv")),
        ("llvm-spirv k.spv", Some("k.spv.spv")),
        ("/opt/clspv k.cl", Some("a.spv")),
        ("llc clspv --output-format=bc", Some("a.bc")),
    ] {
        assert_eq!(parse(line).unwrap().output(), expected.map(PathBuf::from), "{line}");
    }
}

#[test]
fn mistakes_get_advice() {
    assert!(complaint("llc -mtripel=spirv64").ends_with("help: did you mean -mtriple?"));
    assert!(complaint("llc -O4").ends_with("help: expected one of 0, 1, 2, 3"));
    assert!(complaint("llc k.ll -o").starts_with("spirv-llc: error: -o needs a value"));
    assert!(complaint("llc --spirv-max-version=1.1").contains("unknown option"));
}

#[test]
fn the_translator_dialect_has_its_own_extension_lists() {
    let line =
        "llvm-spirv --spirv-max-version=1.1 --spirv-ext=+all,-all,+SPV_EXT_optnone,+SPV_NO_such,-SPV_NO_more";
    let command = parse(line).unwrap();
    assert_eq!(command.options.max_version, Some(Version::V1_1));
    assert_eq!(command.options.extensions, ["+SPV_EXT_optnone"]);
    assert_eq!(command.warnings[0].message, "unknown extensions are not used: SPV_NO_such");
}

#[test]
fn response_files_split_as_gcc_does() {
    let args = response::split(b" a\r\n'b \"c' \"\" d\\ e\tf\"g h\"");
    assert_eq!(args, ["a", "b \"c", "", "d e", "fg h"]);
}

#[test]
fn no_mutated_command_line_panics() {
    let flags = manual::all_sections().flat_map(|section| section.flags);
    let mut words: Vec<String> =
        flags.clone().flat_map(|flag| [flag.usage, flag.spelling()]).map(Into::into).collect();
    words.extend(
        flags.flat_map(|flag| flag.choices.iter().map(|choice| format!("{}={choice}", flag.spelling()))),
    );
    words.extend(["", "-", "--", "k.ll", "..", "/", "llvm-spirv", "--spirv-ext=+all,-,KHR"].map(Into::into));
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut args = vec![OsString::from(["llc", "llvm-spirv", "clspv"][random.usize(..3)])];
        for _ in 0..random.usize(..4) {
            let mut word = words[random.usize(..words.len())].clone().into_bytes();
            let at = random.usize(..=word.len());
            match random.u8(..6) {
                0 => word.truncate(at),
                1 => word.insert(at, b"=,-+\xff\xc3\0 "[random.usize(..8)]),
                _ => {}
            }
            args.push(os_string(word));
        }
        let outcome = Command::parse(args).and_then(|command| {
            command.output();
            Pipeline::new(&command.options, ()).map(drop)
        });
        match outcome {
            Ok(()) => accepted += 1,
            Err(error) => assert!(error.to_string().starts_with("spirv-llc: error: ")),
        }
    }
    assert!((400..1500).contains(&accepted), "{accepted} lines were accepted");
}

/// With `BLESS=1` in the environment, this rewrites the page instead.
#[test]
fn the_manual_lists_every_flag() {
    const MARK: &str =
        "<!-- The rest of this page comes from the flag tables: BLESS=1 cargo test -p spirv-llc -->\n";
    let mut reference = String::new();
    for section in manual::all_sections() {
        writeln!(reference, "\n### {}\n", section.title).unwrap();
        if let Some(names) = section.bare_list() {
            writeln!(reference, "`{}`", names.join("`, `")).unwrap();
            continue;
        }
        reference.push_str("| Option | Effect |\n|---|---|\n");
        for flag in section.flags {
            writeln!(reference, "| `{}` | {} |", flag.usage, flag.description()).unwrap();
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/command-line.md");
    let page = fs::read_to_string(path).unwrap();
    let (prose, listed) = page.split_once(MARK).unwrap();
    if env::var_os("BLESS").is_some() {
        return fs::write(path, [prose, MARK, &reference].concat()).unwrap();
    }
    assert!(listed == reference, "docs/command-line.md is out of date: {MARK}");
}
