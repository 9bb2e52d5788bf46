//! Arithmetic, comparisons, conversions and composites.

use spirv::Op;

use crate::{
    Builder, ConstId, Flags, Math, Operand, Pseudo, Quirk, Type, TypeId, Value, Version, operands,
    sign_extend,
};

impl Builder<'_> {
    /// A constant of the type of `model`, with `bits` in every lane.
    pub fn constant_like(&mut self, model: Value, bits: u64) -> Value {
        let ty = self.type_of(model);
        self.constant(ty, bits)
    }

    /// An operation whose result has the type of its operand.
    pub fn unary(&mut self, op: Op, operand: Value) -> Value {
        self.emit(op, self.type_of(operand), [operand])
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.emit(op, self.type_of(left), [left, right])
    }

    /// [`binary`](Self::binary) with a constant on the right.
    pub fn binary_const(&mut self, op: Op, left: Value, right: u64) -> Value {
        let right = self.constant_like(left, right);
        self.binary(op, left, right)
    }

    /// A test of one operand, such as `OpIsNan`, with a Boolean for each lane.
    pub fn test(&mut self, op: Op, operand: Value) -> Value {
        let shape = self.type_of(operand);
        let ty = self.bool_like(shape);
        self.emit(op, ty, [operand])
    }

    /// A comparison, with a Boolean for each lane.
    pub fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        let shape = self.type_of(left);
        let ty = self.bool_like(shape);
        self.emit(op, ty, [left, right])
    }

    /// [`compare`](Self::compare) with a constant on the right.
    pub fn compare_const(&mut self, op: Op, left: Value, right: u64) -> Value {
        let right = self.constant_like(left, right);
        self.compare(op, left, right)
    }

    /// A library operation.
    pub fn ext(&mut self, op: Math, ty: TypeId, args: impl IntoIterator<Item: Into<Operand>>) -> Value {
        let head = operands![op];
        self.emit(Op::ExtInst, ty, head.into_iter().chain(args.into_iter().map(Into::into)))
    }

    /// A library operation whose result has the type of its first operand.
    pub fn math(&mut self, op: Math, args: &[Value]) -> Value {
        self.ext(op, self.type_of(args[0]), args.iter().copied())
    }

    /// [`Math::Fmin`] or [`Math::Fmax`] with -0 below +0, which the library leaves open.
    pub fn ordered_extremum(&mut self, op: Math, left: Value, right: Value) -> Value {
        let (either, ty) = (self.math(op, &[left, right]), self.type_of(left));
        let bits = self.scalar_bits(ty).expect("the operands are floats");
        let is_nonzero = |value| self.splat_bits(value).is_some_and(|known| known << (65 - bits) != 0);
        if self.flags.contains(Flags::NO_SIGNED_ZERO) || is_nonzero(left) || is_nonzero(right) {
            return either;
        }
        self.with_flags(Flags::empty(), |b| {
            let encoding = b.int_like(ty, bits);
            let [either, left, right] =
                [either, left, right].map(|value| b.emit(Op::Bitcast, encoding, [value]));
            let any = b.binary(Op::BitwiseOr, left, right);
            let magnitudes = b.binary_const(Op::ShiftLeftLogical, any, 1);
            let are_zeros = b.compare_const(Op::IEqual, magnitudes, 0);
            let zero = if op == Math::Fmin { any } else { b.binary(Op::BitwiseAnd, left, right) };
            let result = b.select(are_zeros, zero, either);
            b.emit(Op::Bitcast, ty, [result])
        })
    }

    /// `value` with some fixed bits in place of any undefined ones.
    pub fn freeze(&mut self, value: Value) -> Value {
        match value {
            Value::Inst(_) => self.emit(Op::ExtInst, self.type_of(value), operands![Pseudo::Freeze, value]),
            Value::Const(constant) => self.defined_constant(constant).into(),
            Value::Global(_) => value,
        }
    }

    /// The conversion `op` of `value` to `ty`, or `value` itself if it has that type.
    pub fn convert(&mut self, op: Op, ty: TypeId, value: Value) -> Value {
        if self.type_of(value) == ty { value } else { self.emit(op, ty, [value]) }
    }

    /// Integers truncated or extended to `bits` bits.
    pub fn resize(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let from = self.type_of(value);
        let (ty, width) =
            (self.int_like(from, bits), self.int_bits(from).expect("only integers are resized"));
        match self.splat_bits(value) {
            Some(known) if signed => self.constant(ty, sign_extend(known, width) as u64),
            Some(known) => self.constant(ty, known),
            None => self.convert(if signed && width < bits { Op::SConvert } else { Op::UConvert }, ty, value),
        }
    }

    /// Booleans as numbers of type `ty`: the bits `if_true`, or zero.
    pub fn bool_to_number(&mut self, condition: Value, ty: TypeId, if_true: u64) -> Value {
        if let Some(known) = self.splat_bits(condition) {
            return self.constant(ty, known * if_true);
        }
        let (set, clear) = (self.constant(ty, if_true), self.constant(ty, 0));
        self.select(condition, set, clear)
    }

    /// Chooses between two values of one type, by one Boolean or by one for each lane.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_true);
        let before_1_4 = self.target.version() < Version::V1_4;
        let condition = match self[ty] {
            Type::Bool | Type::Int(_) | Type::Float(_) | Type::Pointer(_) | Type::TypedPointer { .. } => {
                condition
            }
            Type::Vector { lanes, .. } if before_1_4 => self.splat(condition, lanes),
            Type::Vector { .. } | Type::Array { .. } | Type::Struct(_) if !before_1_4 => condition,
            _ => return self.value_if(condition, if_false, |_| if_true),
        };
        self.emit(Op::Select, ty, [condition, if_true, if_false])
    }

    /// A scalar in each of `lanes` lanes. A vector that has them already is returned as it is.
    pub fn splat(&mut self, value: Value, lanes: u32) -> Value {
        let element = self.type_of(value);
        if self.lanes(element) == lanes {
            return value;
        }
        let ty = self.vector_type(element, lanes);
        self.construct(ty, &vec![value; lanes as usize])
    }

    /// Part `index` of a vector, array or structure. A scalar is its own only part.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        if let Value::Const(constant) = composite
            && let Some(part) = self.constant_part(constant, index)
        {
            return part.into();
        }
        match self.part_type(self.type_of(composite), index) {
            Some(ty) => self.emit(Op::CompositeExtract, ty, operands![composite, index]),
            None => composite,
        }
    }

    /// `composite` with `part` at `index`.
    pub fn insert(&mut self, composite: Value, part: Value, index: u32) -> Value {
        self.emit(Op::CompositeInsert, self.type_of(composite), operands![part, composite, index])
    }

    /// A vector, array or structure from all its parts. A scalar is its own only part.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        if self.part_count(ty).is_none() {
            return parts[0];
        }
        let constants: Option<Vec<ConstId>> =
            parts.iter().map(|part| if let Value::Const(id) = part { Some(*id) } else { None }).collect();
        if let Some(constants) = constants {
            return self.composite_constant(ty, constants).into();
        }
        if matches!(self[ty], Type::Vector { .. }) || !self.target.works_around(Quirk::ConstructOnStack) {
            return self.emit(Op::CompositeConstruct, ty, parts.iter().copied());
        }
        let empty = self.undef(ty).into();
        (0..).zip(parts).fold(empty, |whole, (index, &part)| self.insert(whole, part, index))
    }

    /// The number of type `ty` that starts `shift` bits into the integer `word`.
    pub fn field(&mut self, word: Value, shift: Value, ty: TypeId) -> Value {
        let lowered =
            if self.is_zero(shift) { word } else { self.binary(Op::ShiftRightLogical, word, shift) };
        let bits = self.resize(lowered, 8 * self.layout(ty).size as u32, false);
        self.convert(Op::Bitcast, ty, bits)
    }
}
