//! What the walk over the sections hands to either form of output.

use spirv::Op;
use spirv_llc_grammar::Entry;
use spirv_llc_mir::FloatKind;

/// An operand, ready to be spelt.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field<'a> {
    Id(u32),
    /// A number, an enumerant or a mask: the grammar tells which.
    Word(u32),
    /// A 64-bit integer.
    Wide(u64),
    /// The bits of a floating-point number.
    Float(FloatKind, u64),
    String(&'a str),
    /// The number of an extended instruction, whose operands follow.
    Extended(&'static Entry),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction<'a> {
    pub(crate) op: Op,
    pub(crate) result_type: Option<u32>,
    pub(crate) result: Option<u32>,
    pub(crate) fields: &'a [Field<'a>],
}

/// A form of output.
pub(crate) trait Sink {
    fn write(&mut self, instruction: Instruction<'_>);
}
