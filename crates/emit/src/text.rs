//! The text form: llc's, wherever spirv-as reads that back as the same words.
//!
//! A few declarations and decorations in llc's spelling would be refused or misread. They are spelt for
//! the assembler, and a comment repeats them as llc has them, which users' FileCheck tests look for.

use spirv::Op;
use spirv_llc_grammar::{self as grammar, Cursor, Kind};
use spirv_llc_mir::FloatKind;

use crate::float::push_float;
use crate::instruction::{Field, Instruction, Sink};

/// About what real kernels have.
const BYTES_PER_ID: usize = 56;

/// The enumerations at module scope that llc prints as numbers.
const NUMBERED_IN_LLC: [Kind; 5] = [
    Kind::FPEncoding,
    Kind::HostAccessQualifier,
    Kind::InitializationModeQualifier,
    Kind::LoadCacheControl,
    Kind::StoreCacheControl,
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Assembler,
    Llc,
}

pub(crate) struct Text {
    pub(crate) text: String,
}

impl Text {
    pub(crate) fn new(bound: u32) -> Self {
        Self { text: String::with_capacity(bound as usize * BYTES_PER_ID) }
    }

    fn push_number(&mut self, number: impl itoa::Integer) {
        self.text.push_str(itoa::Buffer::new().format(number));
    }

    fn push_id(&mut self, id: u32) {
        self.text.push('%');
        self.push_number(id);
    }

    fn push_word(&mut self, kind: Kind, word: u32) {
        if kind == Kind::LiteralFloat {
            return push_float(&mut self.text, FloatKind::Float, word.into());
        }
        let mut entries = kind.decode(word);
        let Some(first) = entries.next() else { return self.push_number(word) };
        self.text.push_str(first.name());
        entries.for_each(|bit| self.text.extend(["|", bit.name()]));
    }

    fn push_string(&mut self, text: &str) {
        self.text.push('"');
        for character in text.chars() {
            if matches!(character, '"' | '\\') {
                self.text.push('\\');
            }
            self.text.push(character);
        }
        self.text.push('"');
    }

    /// Appends `instruction`, and says whether the two dialects spell it differently.
    fn push_instruction(&mut self, instruction: Instruction<'_>, dialect: Dialect) -> bool {
        let entry = grammar::instruction(instruction.op);
        if let Some(id) = instruction.result {
            self.push_id(id);
            self.text.push_str(" = ");
        }
        self.text.extend(["Op", entry.name()]);
        if let Some(id) = instruction.result_type {
            self.text.push(' ');
            self.push_id(id);
        }
        let mut cursor = Cursor::new(entry);
        let mut differs = false;
        for &field in instruction.fields {
            let word = if let Field::Word(word) = field { Some(word) } else { None };
            let kind = cursor.advance(word).unwrap_or(Kind::LiteralInteger);
            let raw = raw_in_llc(instruction.op, kind, field);
            differs |= raw.is_some();
            self.text.push(' ');
            match (raw, field) {
                (Some((low, high)), _) if dialect == Dialect::Llc => {
                    self.push_number(low);
                    if let Some(high) = high {
                        self.text.push(' ');
                        self.push_number(high);
                    }
                }
                (_, Field::Id(id)) => self.push_id(id),
                (_, Field::Word(word)) => self.push_word(kind, word),
                (_, Field::Wide(number)) => self.push_number(number),
                (_, Field::Float(kind, bits)) => push_float(&mut self.text, kind, bits),
                // A comment ends with its line.
                (_, Field::String(text)) if dialect == Dialect::Llc => {
                    self.push_string(&text.replace('\n', " "))
                }
                (_, Field::String(text)) => self.push_string(text),
                (_, Field::Extended(extended)) => {
                    self.text.push_str(extended.name());
                    cursor = Cursor::new(extended);
                }
            }
        }
        differs
    }
}

/// The one or two bare words that llc prints for `field`, where the assembler wants a name or a value.
fn raw_in_llc(op: Op, kind: Kind, field: Field<'_>) -> Option<(u32, Option<u32>)> {
    match field {
        Field::Word(word) if NUMBERED_IN_LLC.contains(&kind) => Some((word, None)),
        Field::Wide(bits) | Field::Float(FloatKind::Double, bits) if op == Op::SpecConstant => {
            Some((bits as u32, Some((bits >> 32) as u32)))
        }
        Field::Float(kind, bits) if op == Op::SpecConstant || kind.bits() == 16 => Some((bits as u32, None)),
        _ => None,
    }
}

impl Sink for Text {
    fn write(&mut self, instruction: Instruction<'_>) {
        self.text.push('\t');
        if self.push_instruction(instruction, Dialect::Assembler) {
            self.text.push_str(" ; llc: ");
            self.push_instruction(instruction, Dialect::Llc);
        }
        self.text.push('\n');
    }
}
