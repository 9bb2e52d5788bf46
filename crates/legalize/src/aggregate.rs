//! Arrays and structures as values, and the conversions to and from the form of their members.

use spirv_llc_mir::{Flags, Op, Operand, Value, operands};

use crate::bits::regroup;
use crate::int::Int;
use crate::types::Storage;
use crate::{Kind, Legalizer, Result, Ty, Typed, lanes};

impl Legalizer<'_> {
    /// The type that `indices` lead to in `aggregate`, and the same path in its SPIR-V type.
    fn path(&self, aggregate: Ty, indices: &[u32]) -> (Ty, Vec<u32>) {
        let mut ty = aggregate;
        let path = indices.iter().map(|&index| {
            let member = self.types.member(ty, index);
            ty = member.ty;
            member.index
        });
        let path = path.collect();
        (ty, path)
    }

    /// `extractvalue`.
    pub fn extract_member(&mut self, aggregate: Typed, indices: &[u32]) -> Result<Value> {
        let (ty, path) = self.path(aggregate.ty, indices);
        let stored = match path[..] {
            [index] => lanes::part(aggregate.value, index, &mut self.b),
            _ => {
                let operands =
                    operands![aggregate.value].into_iter().chain(path.into_iter().map(Operand::Literal));
                self.b.emit(Op::CompositeExtract, self.types[ty].memory, operands)
            }
        };
        self.value_form(stored, ty)
    }

    /// `insertvalue`.
    pub fn insert_member(&mut self, aggregate: Typed, member: Typed, indices: &[u32]) -> Result<Value> {
        let (stored, (_, path)) = (self.memory_form(member)?, self.path(aggregate.ty, indices));
        let operands =
            operands![stored, aggregate.value].into_iter().chain(path.into_iter().map(Operand::Literal));
        Ok(self.b.emit(Op::CompositeInsert, self.types[aggregate.ty].value, operands))
    }

    /// The structure or array of type `ty` with these members. It vanishes if it is only taken apart again.
    pub fn structure(&mut self, ty: Ty, members: &[Value]) -> Result<Value> {
        let empty = self.b.undef(self.types[ty].value).into();
        self.with_flags(Flags::GLUE, |this| {
            (0..).zip(members).try_fold(empty, |whole, (index, &value)| {
                let member = Typed { value, ty: this.types.member(ty, index).ty };
                this.insert_member(Typed { value: whole, ty }, member, &[index])
            })
        })
    }

    /// `source` as a member, element or kernel argument holds it.
    pub fn memory_form(&mut self, source: Typed) -> Result<Value> {
        let info = &self.types[source.ty];
        let (memory, size) = (info.memory, info.size as usize);
        match info.storage {
            Storage::Direct => self.coerce(source.value, memory),
            Storage::Padded => {
                let (value, empty) = (self.coerce(source.value, info.value)?, self.b.undef(memory));
                Ok(self.b.with_flags(Flags::GLUE, |b| b.insert(empty.into(), value, 0)))
            }
            Storage::Bits => {
                let (width, count) = self.b.int_bits(memory).map_or((8, size), |bits| (bits, 1));
                let source = self.freeze_lanes(source)?;
                let pieces = self.split_bits(source)?;
                let words = regroup(&pieces, std::iter::repeat_n(width, count), &mut self.b);
                let words: Vec<_> = words.iter().map(|word| word.value).collect();
                Ok(lanes::assemble(memory, &words, &mut self.b))
            }
        }
    }

    /// The value of type `ty` whose memory form is `stored`.
    pub fn value_form(&mut self, stored: Value, ty: Ty) -> Result<Value> {
        let info = &self.types[ty];
        let value = match info.storage {
            Storage::Direct => stored,
            Storage::Padded => lanes::part(stored, 0, &mut self.b),
            Storage::Bits => {
                if let Some(condition) = self.stored_bool(stored).filter(|_| info.kind == Kind::Int(1)) {
                    return Ok(condition);
                }
                let pieces: Vec<_> = match self.b.int_bits(info.memory) {
                    Some(bits) => vec![Int { value: stored, bits }],
                    None => lanes::parts(stored, info.size as u32, &mut self.b)
                        .map(|value| Int { value, bits: 8 })
                        .collect(),
                };
                return self.join_bits(ty, &pieces);
            }
        };
        Ok(self.clear_spare_bits(Typed { value, ty }))
    }

    /// The Boolean that `stored` was made from a moment ago, as in the result of an overflow check.
    fn stored_bool(&self, stored: Value) -> Option<Value> {
        let (Op::Select, &[condition, if_true, if_false]) = self.b.definition(stored)? else { return None };
        let bits = |operand: Operand| self.b.constant_bits(operand.value()?);
        condition.value().filter(|_| (bits(if_true), bits(if_false)) == (Some(1), Some(0)))
    }

    /// Restores the rule for the bits above an integer's width, which memory need not keep.
    pub(crate) fn clear_spare_bits(&mut self, source: Typed) -> Value {
        match self.types.scalar_kind(source.ty) {
            Kind::Int(bits @ 2..) if !self.types[source.ty].split => {
                Int::masked(source.value, bits, &mut self.b).value
            }
            _ => source.value,
        }
    }
}
