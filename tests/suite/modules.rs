//! Properties of the emitted modules, above all of every one that the lit tests validate.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rspirv::binary::{Assemble, Consumer, ParseAction, parse_bytes};
use rspirv::dr::{Instruction, ModuleHeader};
use spirv_llc_tests::{compiler, run, spirv_tool, validate};

const HEADER_BYTES: usize = 20;

/// The starts of the names that spirv-val may not miss, and what asks for them all the same.
const UNCHECKED: &[(&str, &str)] = &[
    ("Kernel", "PoCL, even where another capability implies it"),
    ("ImageBasic", "any image or sampler"),
    ("ImageReadWrite", "an image with the access qualifier ReadWrite"),
    ("AtomicFloat", "each width of float; spirv-val is content with any one"),
    ("SPV_EXT_shader_atomic_float_add", "the extension for halves, which builds on it"),
    ("SPV_KHR_cooperative_matrix", "CooperativeMatrixKHR, even where another capability implies that"),
    ("SPV_KHR_float_controls", "a user who names it and no version"),
    ("SPV_KHR_no_integer_wrap_decoration", "a user who names it and no version"),
];

struct Module {
    /// The file and flags, for messages.
    origin: String,
    binary: Vec<u8>,
    text: String,
}

static MODULES: LazyLock<Vec<Module>> = LazyLock::new(|| {
    let mut files = Vec::new();
    find_tests(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../lit"), &mut files);
    files.sort();
    let modules: Vec<_> = files.iter().flat_map(|file| compile_runs(file)).collect();
    assert!(modules.len() >= 20, "only {} lit tests were understood", modules.len());
    modules
});

fn find_tests(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            find_tests(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "ll") {
            files.push(path);
        }
    }
}

/// The flags of a line of the form `RUN: spirv-llc FLAGS %s ... | spirv-val ...`.
fn validated_flags(line: &str) -> Option<Vec<&str>> {
    let (command, consumer) = line.split_once("RUN: spirv-llc ")?.1.split_once('|')?;
    let is_plain = command.contains("%s") && command.matches('%').count() == 1;
    let is_flag = |word: &&str| !matches!(*word, "%s" | "<" | "-o" | "-") && !word.contains("-filetype");
    (is_plain && consumer.trim().starts_with("spirv-val"))
        .then(|| command.split_whitespace().filter(is_flag).collect())
}

fn compile_runs(file: &Path) -> Vec<Module> {
    let source = fs::read(file).unwrap();
    let compile = |flags: &[&str], filetype| {
        run(compiler().unwrap().args(flags).args([filetype, "-o", "-"]), &source).unwrap()
    };
    let module = |flags: Vec<&str>| Module {
        origin: format!("{} {}", file.file_name().unwrap().display(), flags.join(" ")),
        binary: compile(&flags, "-filetype=obj").stdout,
        text: compile(&flags, "-filetype=asm").text(),
    };
    String::from_utf8_lossy(&source).lines().filter_map(validated_flags).map(module).collect()
}

#[test]
fn the_text_assembles_to_the_binary() {
    for Module { origin, binary, text } in &*MODULES {
        let mut assembler = spirv_tool("spirv-as").unwrap();
        assembler.args(["--preserve-numeric-ids", "-o", "-", "-"]);
        let assembled =
            run(&mut assembler, text.as_bytes()).unwrap_or_else(|error| panic!("{origin}: {error}"));
        // The text has no header, so of that only the id bound can agree.
        assert!(assembled.stdout[12..] == binary[12..], "{origin}: the two forms differ");
    }
}

#[test]
fn rspirv_reads_the_binary() {
    struct Words(Vec<u32>);

    impl Consumer for Words {
        fn initialize(&mut self) -> ParseAction {
            ParseAction::Continue
        }

        fn finalize(&mut self) -> ParseAction {
            ParseAction::Continue
        }

        fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
            ParseAction::Continue
        }

        fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
            instruction.assemble_into(&mut self.0);
            ParseAction::Continue
        }
    }

    for Module { origin, binary, .. } in &*MODULES {
        let mut words = Words(Vec::new());
        parse_bytes(binary, &mut words).unwrap_or_else(|error| panic!("{origin}: {error}"));
        assert!(
            bytemuck::cast_slice::<u32, u8>(&words.0) == &binary[HEADER_BYTES..],
            "{origin}: read back otherwise"
        );
    }
}

#[test]
fn each_capability_and_extension_is_needed() {
    let mut needless = BTreeSet::new();
    for Module { origin, binary, text } in &*MODULES {
        let mut start = HEADER_BYTES;
        for line in text.lines().map(str::trim) {
            let Some(name) = line.strip_prefix("OpCapability ").or(line.strip_prefix("OpExtension ")) else {
                break;
            };
            let name = name.trim_matches('"');
            let end = start + 4 * usize::from(u16::from_le_bytes([binary[start + 2], binary[start + 3]]));
            if !UNCHECKED.iter().any(|&(unchecked, _)| name.starts_with(unchecked))
                && validate(&[&binary[..start], &binary[end..]].concat(), &[]).is_ok()
            {
                needless.insert(format!("{name} in {origin}"));
            }
            start = end;
        }
    }
    assert!(needless.is_empty(), "spirv-val does not miss {needless:#?}");
}

#[test]
fn a_long_structure_is_continued_and_a_long_name_cut() {
    let (members, name) = (vec!["i32"; 16_385].join(", "), "é".repeat(40_000));
    let ir =
        format!("%\"{name}\" = type {{ {members} }}\n@g = addrspace(1) global %\"{name}\" zeroinitializer");
    let flags = ["-mtriple=spirv64", "--spirv-ext=+SPV_INTEL_long_composites", "-o", "-"];
    let text = run(compiler().unwrap().args(flags), ir.as_bytes()).unwrap().text();
    let operands = |opcode| text.split_once(opcode).unwrap().1.lines().next().unwrap().split(' ').count();
    assert_eq!([operands("OpTypeStruct "), operands("OpTypeStructContinuedINTEL ")], [16_383, 2]);
    assert!(text.contains(&format!("\"{}\"", "é".repeat(32_767))));
}
