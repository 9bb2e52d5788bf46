//! `atomics`: expands the atomic instructions that the target lacks.
//!
//! One on memory that no other work-item can change becomes a load and a store. One that has no instruction
//! becomes a compare-exchange loop, on the aligned word around its value if that is narrower than a word.

use spirv_llc_mir::{
    Access, Atomic, Builder, Cursor, Extension, FloatKind, InstId, Linkage, Module, Op, Quirk, Space, Type,
    TypeId, Value, operands,
};

const WORD_BYTES: u64 = 4;

/// One atomic instruction.
struct Operation {
    op: Op,
    atomic: Atomic,
    /// The type of the object.
    ty: TypeId,
    /// The operands after those of `atomic`.
    rest: Vec<Value>,
}

/// Runs the pass.
pub fn legalize_atomics(module: &mut Module) {
    let functions = module.definitions_with(&Atomic::OPCODES);
    // An atomic instruction on the stack is undefined.
    // On Vulkan the test is cheap, and an address that has been an integer may be on the stack too.
    let stack_is_generic = module.target.vulkan().is_some()
        || !functions.is_empty() && module.casts(Space::Private, Space::Generic);
    let mut uses_whole_words = false;
    for function in functions {
        let mut cursor = Cursor::new(module, function);
        while let Some(inst) = cursor.advance() {
            if !Atomic::is_opcode(cursor.b.body[inst].op) {
                continue;
            }
            let b = &mut cursor.b;
            let operation = Operation::of(b, inst);
            let space = b.space_of(operation.atomic.pointer);
            let is_shared = !matches!(space, Some(Space::Private | Space::Constant | Space::Input));
            uses_whole_words |=
                is_shared && !operation.is_native(b) && b.layout(operation.ty).size < WORD_BYTES;
            let result = match space {
                _ if !is_shared => operation.on_private(b, operation.atomic.pointer),
                Some(Space::Generic) if stack_is_generic => operation.on_generic(b),
                _ if operation.is_native(b) => continue,
                _ => operation.on_shared(b),
            };
            match result {
                Some(result) => cursor.replace(result),
                None => cursor.remove(),
            }
        }
        cursor.finish();
    }
    if uses_whole_words {
        pad_variables(module);
    }
}

/// Makes variables whole aligned words, so that the word around a value lies inside its variable.
fn pad_variables(module: &mut Module) {
    for id in module.globals.ids() {
        let global = &module.globals[id];
        if global.linkage == Linkage::Import || module.space(global.ty) == Some(Space::Input) {
            continue;
        }
        let (held, initializer, size) = (global.held, global.initializer, module.layout(global.held).size);
        // Other modules declare an exported variable with its own type.
        let keeps_type = global.linkage != Linkage::Internal
            || global.is_constant() && module.target.works_around(Quirk::VisibleFormat);
        module.raise_alignment(id, WORD_BYTES as u32);
        if size % WORD_BYTES != 0 && !keeps_type {
            let padding = module.bytes_type(WORD_BYTES - size % WORD_BYTES);
            let zeros = module.null(padding);
            module.globals[id].held = module.packed_type(&[held, padding]);
            module.globals[id].initializer =
                initializer.map(|contents| module.packed_constant(vec![contents, zeros]));
        }
    }
}

impl Operation {
    fn of(b: &mut Builder<'_>, inst: InstId) -> Self {
        let (op, atomic, rest) =
            (b.body[inst].op, Atomic::of(&b.body, inst), b.body.values(inst).skip(3).collect());
        Self { op, atomic, ty: Atomic::object_type(b, inst), rest }
    }

    /// Whether the target has the instruction.
    fn is_native(&self, b: &Builder<'_>) -> bool {
        // Vulkan has a feature for each memory and format, of which only this one is used.
        let is_float_in_buffer = b[self.ty] == Type::Float(FloatKind::Float)
            && b.space_of(self.atomic.pointer).map(Space::memory) == Some(Space::Global);
        let extension = match (self.op, &b[self.ty]) {
            (Op::AtomicFAddEXT, _) if b.target.vulkan().is_some() && !is_float_in_buffer => return false,
            (_, Type::Vector { .. }) => return true,
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => Extension::ExtShaderAtomicFloatMinMax,
            // A driver that adds halves also loads, stores and exchanges them.
            (_, Type::Float(FloatKind::Half)) => Extension::ExtShaderAtomicFloat16Add,
            (Op::AtomicFAddEXT, _) => Extension::ExtShaderAtomicFloatAdd,
            (_, Type::Int(16)) => Extension::Intel16bitAtomics,
            _ => return b.layout(self.ty).size >= WORD_BYTES,
        };
        b.target.has(extension)
    }

    fn on_private(&self, b: &mut Builder<'_>, pointer: Value) -> Option<Value> {
        let old = b.load(self.ty, pointer, Access::default());
        if self.op != Op::AtomicLoad {
            let new = Atomic::new_value(b, self.op, old, &self.rest);
            b.store(pointer, new, Access::default());
        }
        Atomic::result(b, self.op, old)
    }

    fn on_generic(&self, b: &mut Builder<'_>) -> Option<Value> {
        // A device with one flat memory may say that a pointer is in every space.
        let [private, global, local] = [Space::Private, Space::Global, Space::Local].map(|space| {
            let (ty, size) = (b.pointer_type(space), b.size_type());
            let cast = b.emit(
                Op::GenericCastToPtrExplicit,
                ty,
                operands![self.atomic.pointer, space.class() as u32],
            );
            (cast, b.emit(Op::ConvertPtrToU, size, [cast]))
        });
        let elsewhere = b.binary(Op::BitwiseOr, global.1, local.1);
        let is_private = b.compare_const(Op::IEqual, elsewhere, 0);
        let [on_stack, shared, merge] = [(); 3].map(|()| b.new_block());
        b.branch_if(is_private, on_stack, shared);
        b.start_block(on_stack);
        let first = self.on_private(b, private.0);
        b.branch(merge);
        b.start_block(shared);
        let (second, end) = (self.on_shared(b), b.block());
        b.branch(merge);
        b.start_block(merge);
        let (first, second) = first.zip(second)?;
        let phi = b.phi(b.type_of(first));
        b.body.set_phi_inputs(phi, &[(first, on_stack), (second, end)]);
        Some(phi.into())
    }

    fn on_shared(&self, b: &mut Builder<'_>) -> Option<Value> {
        if self.is_native(b) {
            let result = match self.op {
                Op::AtomicStore | Op::AtomicFlagClear => b.void_type(),
                Op::AtomicFlagTestAndSet => b.bool_type(),
                _ => self.ty,
            };
            return Some(self.atomic.emit(b, self.op, result, &self.rest)).filter(|_| !b.is_void(result));
        }
        let old = if b.layout(self.ty).size < WORD_BYTES {
            self.in_word(b)
        } else {
            self.atomic.update(b, self.ty, |b, old| Atomic::new_value(b, self.op, old, &self.rest))
        };
        Atomic::result(b, self.op, old)
    }

    /// Does the operation on the word around the object, and returns what the object held.
    fn in_word(&self, b: &mut Builder<'_>) -> Value {
        let bits = 8 * b.layout(self.ty).size as u32;
        let (size, byte, word, narrow) = (b.size_type(), b.int_type(8), b.int_type(32), b.int_type(bits));
        let address = b.emit(Op::ConvertPtrToU, size, [self.atomic.pointer]);
        let offset = b.binary_const(Op::BitwiseAnd, address, WORD_BYTES - 1);
        let back = b.unary(Op::SNegate, offset);
        let around = Atomic { pointer: b.element_pointer(byte, self.atomic.pointer, back), ..self.atomic };
        let offset = b.resize(offset, 32, false);
        let shift = b.binary_const(Op::ShiftLeftLogical, offset, 3);
        around.on_field(b, self.op, (word, shift, self.ty), |b, old| {
            let new = Atomic::new_value(b, self.op, old, &self.rest);
            let bits = b.convert(Op::Bitcast, narrow, new);
            // The neighbours must not be spoilt by a new value that is poison.
            b.freeze(bits)
        })
    }
}
