//! Known bits and sign bits of integers.
//!
//! A query walks the operands that it depends on with an explicit stack, and remembers every answer,
//! so all queries together visit each instruction once. A value that depends on itself through a phi
//! assumes nothing about itself. Wrap flags are ignored: a frozen value may have broken them.

mod facts;

use spirv::Op;

pub use self::facts::Known;
use crate::{Builder, Code, ConstantKind, Id, InstId, Math, Module, Space, Table, Value};

/// The answers so far, for one function.
#[derive(Debug, Default)]
pub(crate) struct KnownBits {
    answers: Vec<Option<Known>>,
}

/// How the facts about a result follow from those about the operands.
#[derive(Clone, Copy)]
enum Rule {
    /// From the first operand and the width of the result.
    Unary(fn(Known, u32) -> Known),
    Binary(fn(Known, Known) -> Known),
    /// Every lane is a lane of some operand, after the first `skip` operands.
    OneOf {
        skip: usize,
    },
}

enum Step {
    Enter(InstId),
    Finish(InstId, Rule),
}

impl KnownBits {
    /// What holds for every lane of `value`. Nothing is derived for the `opaque` instructions.
    pub(crate) fn of(&mut self, b: &Builder<'_>, opaque: &Table<InstId, bool>, value: Value) -> Known {
        if let Value::Inst(inst) = value {
            self.answers.resize(b.body.inst_count(), None);
            if self.answers[inst.index()].is_none() {
                self.explore(b, opaque, inst);
            }
        }
        self.answer(b, value)
    }

    fn explore(&mut self, b: &Builder<'_>, opaque: &Table<InstId, bool>, start: InstId) {
        let mut steps = vec![Step::Enter(start)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(inst) if self.answers[inst.index()].is_some() => {}
                Step::Enter(inst) => {
                    let width = b.int_bits(b.body[inst].ty);
                    self.answers[inst.index()] = Some(match (width, b.body.ranges.get(&inst)) {
                        (Some(width), Some(range)) => Known::within(width, range),
                        (Some(64), _) if reads_narrow_builtin(b, inst) => Known::at_most(64, u32::MAX.into()),
                        _ => Known::nothing(width.unwrap_or(u64::BITS)),
                    });
                    if width.is_some()
                        && opaque.get(inst) != Some(&true)
                        && let Some(rule) = rule(b.body.code(inst))
                    {
                        steps.push(Step::Finish(inst, rule));
                        steps.extend(b.body.values(inst).filter_map(|operand| match operand {
                            Value::Inst(operand) => Some(Step::Enter(operand)),
                            _ => None,
                        }));
                    }
                }
                Step::Finish(inst, rule) => {
                    if let Some(known) = self.derive(b, inst, rule) {
                        self.answers[inst.index()] = Some(known);
                    }
                }
            }
        }
    }

    fn derive(&self, b: &Builder<'_>, inst: InstId, rule: Rule) -> Option<Known> {
        let width = b.int_bits(b.body[inst].ty)?;
        let mut operands = b.body.values(inst).map(|operand| self.answer(b, operand));
        match rule {
            Rule::Unary(apply) => Some(apply(operands.next()?, width)),
            Rule::Binary(apply) => Some(apply(operands.next()?, operands.next()?)),
            // A part of a structure or array has another width than what is known of the whole.
            Rule::OneOf { skip } => operands.skip(skip).reduce(Known::either).filter(|k| k.width() == width),
        }
    }

    fn answer(&self, b: &Builder<'_>, value: Value) -> Known {
        let derived = match value {
            Value::Inst(inst) => self.answers[inst.index()],
            _ => constant(b, value),
        };
        derived.unwrap_or_else(|| Known::nothing(b.int_bits(b.type_of(value)).unwrap_or(u64::BITS)))
    }
}

/// Vulkan's builtin variables have 32 bits, whatever the source reads them as.
fn reads_narrow_builtin(b: &Builder<'_>, inst: InstId) -> bool {
    b.body[inst].op == Op::Load
        && b.target.vulkan().is_some()
        && b.space_of(b.body.value(inst, 0)) == Some(Space::Input)
}

fn constant(module: &Module, value: Value) -> Option<Known> {
    let Value::Const(id) = value else { return None };
    let width = module.int_bits(module[id].ty)?;
    match &module[id].kind {
        ConstantKind::Composite(lanes) => {
            let mut lanes = lanes.iter().map(|&lane| module.constant_bits(lane.into()));
            let first = Known::exactly(width, lanes.next()??);
            lanes.try_fold(first, |all, lane| Some(all.either(Known::exactly(width, lane?))))
        }
        _ => module.splat_bits(value).map(|bits| Known::exactly(width, bits)),
    }
}

fn rule(code: Code) -> Option<Rule> {
    use Code::{Core, Library};
    Some(match code {
        Core(Op::BitwiseAnd) => Rule::Binary(Known::and),
        Core(Op::BitwiseOr) => Rule::Binary(Known::or),
        Core(Op::BitwiseXor) => Rule::Binary(Known::xor),
        Core(Op::ShiftLeftLogical) => Rule::Binary(Known::shift_left),
        Core(Op::ShiftRightLogical) => Rule::Binary(Known::shift_right),
        Core(Op::ShiftRightArithmetic) => Rule::Binary(Known::shift_right_signed),
        Core(Op::IAdd) => Rule::Binary(Known::add),
        Core(Op::ISub) => Rule::Binary(Known::subtract),
        Core(Op::IMul) => Rule::Binary(Known::multiply),
        Core(Op::UDiv) => Rule::Binary(Known::divide),
        Core(Op::UMod) => Rule::Binary(Known::remainder),
        Core(Op::SDiv) => Rule::Binary(Known::divide_signed),
        Core(Op::SRem) => Rule::Binary(Known::remainder_signed),
        Library(Math::UMin) => Rule::Binary(Known::minimum),
        Core(Op::Not) => Rule::Unary(|operand, _| operand.not()),
        Core(Op::UConvert) => Rule::Unary(Known::resize),
        Core(Op::SConvert) => Rule::Unary(Known::resize_signed),
        Core(Op::BitCount) | Library(Math::Popcount | Math::Clz | Math::Ctz) => {
            Rule::Unary(|operand, width| Known::at_most(width, operand.width().into()))
        }
        Core(Op::Select) => Rule::OneOf { skip: 1 },
        Core(
            Op::Phi | Op::CopyObject | Op::CompositeConstruct | Op::CompositeExtract | Op::CompositeInsert,
        )
        | Library(Math::UMax | Math::SMin | Math::SMax) => Rule::OneOf { skip: 0 },
        _ => return None,
    })
}
