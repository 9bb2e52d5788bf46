//! Address spaces, and addresses as a base and an offset.

use smallvec::SmallVec;
use spirv::{Op, StorageClass};

use crate::{Body, Module, Operand, Type, TypeId, Value, sign_extend};

/// The memory that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// The work-item's stack.
    Private,
    /// Buffers and writable variables.
    Global,
    /// Memory that no kernel writes.
    Constant,
    /// The memory of the work-group.
    Local,
    /// Private, global or local memory.
    Generic,
    /// LLVM's address space 0, until the pass `address-spaces` makes it private or generic.
    Plain,
    /// Global memory that only the device reaches.
    DeviceOnly,
    /// Global memory that lies on the host.
    HostOnly,
    /// The builtin variables.
    Input,
    /// Functions.
    Code,
}

impl Space {
    /// Every space, with its name in text and in messages.
    pub const NAMES: [(Self, &str); 10] = [
        (Self::Private, "private"),
        (Self::Global, "global"),
        (Self::Constant, "constant"),
        (Self::Local, "local"),
        (Self::Generic, "generic"),
        (Self::Plain, "plain"),
        (Self::DeviceOnly, "device_only"),
        (Self::HostOnly, "host_only"),
        (Self::Input, "input"),
        (Self::Code, "code"),
    ];

    /// Its name in text and in messages.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// The storage class that stands for it in an operand, and in a kernel of OpenCL.
    pub fn class(self) -> StorageClass {
        match self {
            Self::Private | Self::Plain => StorageClass::Function,
            Self::Global => StorageClass::CrossWorkgroup,
            Self::Constant => StorageClass::UniformConstant,
            Self::Local => StorageClass::Workgroup,
            Self::Generic => StorageClass::Generic,
            Self::DeviceOnly => StorageClass::DeviceOnlyALTERA,
            Self::HostOnly => StorageClass::HostOnlyALTERA,
            Self::Input => StorageClass::Input,
            Self::Code => StorageClass::CodeSectionINTEL,
        }
    }

    /// `Global` for the kinds of global memory; any other space as it is.
    #[must_use]
    pub fn memory(self) -> Self {
        if matches!(self, Self::DeviceOnly | Self::HostOnly) { Self::Global } else { self }
    }

    /// Whether a source that declares this space can mean `space`. A plain pointer can mean a private one.
    pub fn admits(self, space: Self) -> bool {
        self == space || (self, space) == (Self::Plain, Self::Private)
    }

    /// Whether a pointer of this space may point into more than one kind of memory.
    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::Generic | Self::Plain)
    }
}

impl Module {
    /// Whether an instruction or a constant casts a pointer into `from` to one into `to`.
    pub fn casts(&self, from: Space, to: Space) -> bool {
        let is_cast = |body: &Body, ty, op, operands: &[Operand]| match (op, operands) {
            (Op::Bitcast, &[Operand::Value(source)]) => {
                self.space(ty) == Some(to) && self.space(self.value_type(body, source)) == Some(from)
            }
            _ => false,
        };
        let in_function = |function| {
            let body: &Body = &self.functions[function].body;
            body.instructions().any(|inst| is_cast(body, body[inst].ty, body[inst].op, body.operands(inst)))
        };
        let no_body = Body::default();
        let in_constant = |id| {
            self.constant_definition(id)
                .is_some_and(|(op, operands)| is_cast(&no_body, self[id].ty, op, operands))
        };
        self.knows_space(to)
            && (self.definitions_with(&[Op::Bitcast]).into_iter().any(in_function)
                || self.constant_ids().any(in_constant))
    }
}

/// The operands of an untyped access chain. The types give the offset, and hint at what lies there.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a> {
    /// Whether the result is promised to lie in the object of `base`.
    pub in_bounds: bool,
    /// What is taken to lie at `base`.
    pub stride: TypeId,
    /// The address to start from.
    pub base: Value,
    /// How many `stride`s to move on.
    pub element: Option<Value>,
    /// The path into the `stride` that lies there.
    pub indices: &'a [Operand],
}

impl<'a> Chain<'a> {
    /// The chain that `op` and `operands` spell, if they spell one.
    pub fn of(op: Op, operands: &'a [Operand]) -> Option<Self> {
        let (in_bounds, has_element) = match op {
            Op::UntypedAccessChainKHR => (false, false),
            Op::UntypedInBoundsAccessChainKHR => (true, false),
            Op::UntypedPtrAccessChainKHR => (false, true),
            Op::UntypedInBoundsPtrAccessChainKHR => (true, true),
            _ => return None,
        };
        let &[Operand::Type(stride), Operand::Value(base), ref rest @ ..] = operands else { return None };
        let (element, indices) =
            if has_element { (Some(rest.first()?.value()?), &rest[1..]) } else { (None, rest) };
        Some(Self { in_bounds, stride, base, element, indices })
    }

    /// The opcode of a chain that starts with an element.
    pub fn opcode(in_bounds: bool) -> Op {
        if in_bounds { Op::UntypedInBoundsPtrAccessChainKHR } else { Op::UntypedPtrAccessChainKHR }
    }

    /// The type that the indices lead to.
    pub fn target(&self, module: &Module) -> TypeId {
        self.indices.iter().fold(self.stride, |ty, &index| step(module, ty, index).0)
    }

    /// How far the result lies from the base.
    pub fn offset(&self, module: &Module, body: &Body) -> Offset {
        let mut offset = Offset::default();
        if let Some(element) = self.element {
            offset.add(module, body, element, module.layout(self.stride).size);
        }
        let mut ty = self.stride;
        for &index in self.indices {
            let (part, start) = step(module, ty, index);
            match (start, index) {
                (Some(start), _) => offset.constant = offset.constant.wrapping_add(start),
                (None, Operand::Value(index)) => offset.add(module, body, index, module.layout(part).size),
                (None, _) => unreachable!("an index is a value"),
            }
            ty = part;
        }
        offset
    }
}

/// The part of `ty` that `index` selects, and its offset if it is a member of a structure.
fn step(module: &Module, ty: TypeId, index: Operand) -> (TypeId, Option<u64>) {
    match &module[ty] {
        Type::Struct(_) => {
            let member = index.value().and_then(|index| module.constant_bits(index));
            let (part, start) =
                member.and_then(|member| module.part_at(ty, member)).expect("a constant selects a member");
            (part, Some(start))
        }
        Type::Handle { op: Op::TypeCooperativeMatrixKHR, operands } => match operands[0] {
            Operand::Type(component) => (component, None),
            _ => unreachable!("a matrix type starts with its component"),
        },
        _ => (module.part_type(ty, 0).expect("only a composite is indexed"), None),
    }
}

/// A distance in bytes, which wraps round as addresses do.
#[derive(Clone, Debug, Default)]
pub struct Offset {
    /// The part that is known.
    pub constant: u64,
    /// The signed indices that are not, each with the size of its step.
    pub terms: SmallVec<[(Value, u64); 2]>,
}

impl Offset {
    fn add(&mut self, module: &Module, body: &Body, index: Value, size: u64) {
        match module.constant_bits(index).zip(module.int_bits(module.value_type(body, index))) {
            Some((bits, width)) => {
                self.constant =
                    self.constant.wrapping_add((sign_extend(bits, width) as u64).wrapping_mul(size));
            }
            None if size == 0 => {}
            None => self.terms.push((index, size)),
        }
    }

    /// The whole distance, if it is known.
    pub fn known(&self) -> Option<u64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The bits of the known part and of every step. A power of two that divides this divides the distance.
    pub fn step_bits(&self) -> u64 {
        self.terms.iter().fold(self.constant, |bits, &(_, size)| bits | size)
    }
}
