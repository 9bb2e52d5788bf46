//! Instructions and enumerants.

use std::ops::Range;

use spirv::Capability;

use crate::tables::{CAPABILITIES, EXTENSIONS, NAMES, NEEDS, OPERANDS};
use crate::{Kind, Version};

/// The start and length of a run in one of the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span(pub(crate) u16, pub(crate) u16);

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }

    pub(crate) fn name(self) -> &'static str {
        &NAMES[self.range()]
    }
}

/// Capabilities, extensions, first version and last version.
pub(crate) struct Needs(
    pub(crate) Span,
    pub(crate) Span,
    pub(crate) Option<Version>,
    pub(crate) Option<Version>,
);

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// At most once.
    Optional,
    /// Any number of times.
    Many,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// What it is.
    pub kind: Kind,
    /// How often it occurs.
    pub quantifier: Quantifier,
}

pub(crate) const fn operand(kind: Kind, quantifier: Quantifier) -> Operand {
    Operand { kind, quantifier }
}

/// An instruction, an enumerant or one bit of a mask.
#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    value: u32,
    name: Span,
    /// 1 with a result id, and 2 with a result type as well.
    results: u8,
    operands: Span,
    needs: u16,
}

pub(crate) const fn entry(value: u32, name: Span, results: u8, operands: Span, needs: u16) -> Entry {
    Entry { value, name, results, operands, needs }
}

impl Entry {
    /// The opcode, number or bit.
    pub const fn value(&self) -> u32 {
        self.value
    }

    /// The name as llc prints it; for a core instruction, without `Op`.
    pub fn name(&self) -> &'static str {
        self.name.name()
    }

    /// Whether it is a core instruction with a result type.
    pub fn has_result_type(&self) -> bool {
        self.results == 2
    }

    /// Whether it is a core instruction with a result id.
    pub fn has_result(&self) -> bool {
        self.results != 0
    }

    /// The operands after the result id, or the parameters that follow an enumerant.
    pub fn operands(&self) -> &'static [Operand] {
        &OPERANDS[self.operands.range()]
    }

    /// The capabilities of which it needs any one. For a capability: all that it implies.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> + Clone + use<> {
        CAPABILITIES[self.needs().0.range()].iter().filter_map(|&value| Capability::from_u32(value.into()))
    }

    /// The extensions of which it needs any one, in a module older than its first version.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = &'static str> + Clone + use<> {
        EXTENSIONS[self.needs().1.range()].iter().map(|span| span.name())
    }

    /// The first version that has it. With `None`, only its extensions or capabilities bring it.
    pub fn first_version(&self) -> Option<Version> {
        self.needs().2
    }

    /// The last version that has it, if a later one does not.
    pub fn last_version(&self) -> Option<Version> {
        self.needs().3
    }

    /// A small number that two entries share exactly if they need the same.
    pub fn needs_index(&self) -> usize {
        self.needs.into()
    }

    fn needs(&self) -> &'static Needs {
        &NEEDS[self.needs_index()]
    }
}
