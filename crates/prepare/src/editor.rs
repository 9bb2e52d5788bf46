//! What a rewrite sees of a function, and how it changes it.
//!
//! The blocks stay as they are while a rewrite runs. Its insertions and replacements are collected,
//! and applied in one sweep when it ends, so a rewrite that finds nothing only reads the function.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv_llc_mir::{
    BlockId, Body, Builder, ClOp, Flags, FunctionId, InstId, Module, Op, Site, StorageClass, Table, TypeId,
    Value,
};

use crate::dead_code::count_uses;
use crate::edits::{Edits, Side};
use crate::known_bits::{Known, KnownBits};
use crate::layout::Layouts;
use crate::rewrites::Rewrite;
use crate::{Options, Remark};

/// What an instruction computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    Core(Op),
    /// An instruction of `OpenCL.std`.
    Std(ClOp),
}

impl Code {
    pub(crate) fn of(body: &Body, inst: InstId) -> Self {
        match body[inst].op {
            Op::ExtInst => body.extended_op(inst).map_or(Self::Core(Op::ExtInst), Self::Std),
            op => Self::Core(op),
        }
    }
}

/// An instruction with no decoration that could change its meaning.
#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub(crate) id: InstId,
    pub(crate) code: Code,
    pub(crate) ty: TypeId,
    pub(crate) flags: Flags,
    /// The values among its operands, after the replacements so far.
    pub(crate) args: SmallVec<[Value; 4]>,
}

/// What takes the place of an instruction, and the remark that explains it.
pub(crate) struct Replacement {
    pub(crate) value: Value,
    pub(crate) why: String,
}

/// What the functions of one module share.
pub(crate) struct Context<'a> {
    pub(crate) options: &'a Options,
    pub(crate) has_generic_pointers: bool,
    pub(crate) layouts: OnceCell<Layouts>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(module: &Module, options: &'a Options) -> Self {
        let is_generic = |ty| matches!(module.pointer_parts(ty), Some((StorageClass::Generic, _)));
        Self { options, has_generic_pointers: module.type_ids().any(is_generic), layouts: OnceCell::new() }
    }
}

/// Edits one function. It dereferences to a [`Builder`], which may be used inside [`Self::before`].
pub(crate) struct Editor<'a> {
    pub(crate) context: &'a Context<'a>,
    builder: Builder<'a>,
    remarks: &'a mut Vec<Remark>,
    /// The name of the rewrite that is running.
    rewrite: &'static str,
    /// A block outside the layout, where the builder puts new instructions.
    scratch: BlockId,
    edits: Edits,
    changed: bool,
    decorated: FxHashSet<InstId>,
    known_bits: KnownBits,
    use_counts: OnceCell<Table<InstId, u32>>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(
        module: &'a mut Module,
        function: FunctionId,
        context: &'a Context<'a>,
        remarks: &'a mut Vec<Remark>,
    ) -> Self {
        let mut builder = Builder::new(module, function);
        let scratch = builder.new_block();
        builder.reopen_block(scratch);
        Self {
            context,
            remarks,
            rewrite: "",
            scratch,
            edits: Edits::default(),
            changed: false,
            decorated: builder.body.decorations.iter().map(|&(inst, _)| inst).collect(),
            known_bits: KnownBits::default(),
            use_counts: OnceCell::new(),
            builder,
        }
    }

    /// Runs `rewrite` on the whole function.
    pub(crate) fn apply(&mut self, rewrite: &Rewrite) {
        self.rewrite = rewrite.name;
        (rewrite.run)(self);
        if !self.edits.is_empty() {
            std::mem::take(&mut self.edits).commit(&mut self.builder.body);
            self.use_counts.take();
            self.changed = true;
        }
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.changed
    }

    /// Gives the function back to the module.
    pub(crate) fn finish(self) {
        self.builder.finish();
    }

    /// The instructions that are `wanted`, each after those that dominate it.
    pub(crate) fn find(&self, wanted: impl Fn(Code) -> bool) -> Vec<InstId> {
        self.body.instructions().filter(|&inst| wanted(Code::of(&self.body, inst))).collect()
    }

    /// Offers each `wanted` instruction to `rewrite`, which may build something to take its place.
    pub(crate) fn replace_each(
        &mut self,
        wanted: impl Fn(Code) -> bool,
        rewrite: impl Fn(&mut Self, &Operation) -> Option<Replacement>,
    ) {
        for inst in self.find(wanted) {
            if let Some(operation) = self.operation(inst.into())
                && let Some(Replacement { value, why }) = self.before(inst, |e| rewrite(e, &operation))
            {
                self.replace(inst, value);
                self.remark(inst, why);
            }
        }
    }

    /// Puts what `build` builds before `anchor`, with its origin.
    pub(crate) fn before<T>(&mut self, anchor: InstId, build: impl FnOnce(&mut Self) -> T) -> T {
        self.insert(anchor, Side::Before, build)
    }

    /// Puts what `build` builds where every user of `value` can use it.
    pub(crate) fn after<T>(&mut self, value: Value, build: impl FnOnce(&mut Self) -> T) -> T {
        match value {
            Value::Inst(inst) if self.body[inst].op != Op::FunctionParameter => {
                self.insert(inst, Side::After, build)
            }
            _ => self.before(self.body.blocks[self.body.layout[0]][0], build),
        }
    }

    fn insert<T>(&mut self, anchor: InstId, side: Side, build: impl FnOnce(&mut Self) -> T) -> T {
        self.builder.origin = self.body[anchor].origin;
        let result = build(self);
        for inst in self.builder.reopen_block(self.scratch) {
            self.edits.insert(anchor, side, inst);
        }
        result
    }

    /// Puts what `build` builds before the terminator of `block`.
    pub(crate) fn at_end_of<T>(&mut self, block: BlockId, build: impl FnOnce(&mut Self) -> T) -> T {
        let insts = &self.body.blocks[block];
        self.before(insts[insts.len() - 1], build)
    }

    pub(crate) fn set_operand(&mut self, inst: InstId, position: usize, value: Value) {
        self.body.operands_mut(inst)[position] = value.into();
        self.changed = true;
    }

    /// Takes `inst` out, and lets its users use `value`.
    pub(crate) fn replace(&mut self, inst: InstId, value: Value) {
        self.edits.replace(inst, value);
        if let (Value::Inst(heir), Some(counts)) = (value, self.use_counts.get_mut()) {
            while counts.get(heir).is_none() {
                counts.push(0);
            }
            counts[heir] += counts[inst];
        }
    }

    pub(crate) fn remark(&mut self, inst: InstId, message: String) {
        let site = Site::Function(self.function(), self.body[inst].origin);
        self.remarks.push(Remark { site, rewrite: self.rewrite, message });
    }

    /// What stands for `value` after the replacements so far.
    pub(crate) fn current(&self, value: Value) -> Value {
        self.edits.current(value)
    }

    /// The operation that computes `value`, if there is one that may be looked into.
    pub(crate) fn operation(&self, value: Value) -> Option<Operation> {
        let Value::Inst(id) = value else { return None };
        (!self.is_decorated(id)).then(|| Operation {
            id,
            code: Code::of(&self.body, id),
            ty: self.body[id].ty,
            flags: self.body[id].flags,
            args: self.body.values(id).map(|arg| self.current(arg)).collect(),
        })
    }

    /// The operation that computes `value`, if it is a `code`.
    pub(crate) fn matching(&self, value: Value, code: Code) -> Option<Operation> {
        let is_code = matches!(value, Value::Inst(inst) if Code::of(&self.body, inst) == code);
        if is_code { self.operation(value) } else { None }
    }

    pub(crate) fn is_decorated(&self, inst: InstId) -> bool {
        self.decorated.contains(&inst)
    }

    /// The value that `phi` takes after each predecessor.
    pub(crate) fn phi_inputs(&self, phi: InstId) -> Vec<(Value, BlockId)> {
        let pairs = self.body.operands(phi).chunks_exact(2);
        pairs.filter_map(|pair| Some((self.current(pair[0].value()?), pair[1].block()?))).collect()
    }

    /// What is known of every lane of the integer `value`.
    pub(crate) fn known(&mut self, value: Value) -> Known {
        self.known_bits.of(&self.builder, &self.decorated, value)
    }

    /// [`Builder::resize`], but without a new conversion where that would only undo another.
    pub(crate) fn resize_source(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let conversion =
            [Op::UConvert, Op::SConvert].iter().find_map(|&op| self.matching(value, Code::Core(op)));
        if let Some(source) = conversion.map(|conversion| conversion.args[0])
            && self.int_bits(self.type_of(source)) == Some(bits)
            && let Some(width) = self.int_bits(self.type_of(value))
        {
            let size = if signed { Known::signed_bits } else { Known::unsigned_bits };
            if width > bits || size(self.known(source)) <= width {
                return source;
            }
        }
        self.resize(value, bits, signed)
    }

    /// Whether `value` has a single use. It guides cost and never correctness:
    /// uses by what the running rewrite has built are not counted.
    pub(crate) fn has_one_use(&self, value: Value) -> bool {
        let counts = self.use_counts.get_or_init(|| count_uses(&self.body));
        matches!(value, Value::Inst(inst) if counts.get(inst) == Some(&1))
    }
}

impl<'a> Deref for Editor<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Editor<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
