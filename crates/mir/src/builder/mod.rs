//! Appends instructions to a function.
//!
//! The builder chooses the form that the module's version of SPIR-V has. It folds no arithmetic, so what
//! the source computes is what the module computes.

mod atomic;
mod control;
mod memory;
mod origin;
mod values;

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use spirv::Op;

pub use atomic::Atomic;
pub use control::Loop;
pub use memory::Access;

use crate::{
    BlockId, Body, Decoration, Flags, FunctionId, Id, InstId, Module, Operand, Origin, Site, TypeId, Value,
    operands,
};

/// Up to this many instructions, bodies keep their spare room, which the next pass would only ask for again.
const SMALL_MODULE: u64 = 50_000;

/// Builds or edits one function. It dereferences to the module, for types and constants.
#[derive(Debug)]
pub struct Builder<'m> {
    /// The function's body, which [`finish`](Self::finish) gives back to the module.
    pub body: Body,
    /// The origin that new instructions get.
    pub origin: Origin,
    /// The flags that new instructions get.
    pub flags: Flags,
    module: &'m mut Module,
    function: FunctionId,
    block: BlockId,
    void: TypeId,
    /// New variables, which must lead the entry block.
    variables: Vec<InstId>,
    /// The latest cast of each pointer to each type, and the block in which it can be used again.
    casts: FxHashMap<(Value, TypeId), (BlockId, Value)>,
}

impl<'m> Builder<'m> {
    /// Starts on `function`. A declaration gets an entry block, and new instructions go there.
    pub fn new(module: &'m mut Module, function: FunctionId) -> Self {
        let mut builder = Self {
            body: std::mem::take(&mut module.functions[function].body),
            origin: Origin::NONE,
            flags: Flags::empty(),
            void: module.void_type(),
            module,
            function,
            block: BlockId::new(0),
            variables: Vec::new(),
            casts: FxHashMap::default(),
        };
        if builder.body.is_declaration() {
            let entry = builder.new_block();
            builder.start_block(entry);
        }
        builder.block = builder.body.layout[0];
        builder
    }

    /// Gives the body back to the module.
    pub fn finish(mut self) {
        self.place_variables();
        if self.module.instructions_built > SMALL_MODULE {
            self.body.shrink_to_fit();
        }
        self.module.functions[self.function].body = self.body;
    }

    /// Puts the variables that were made so far at the start of the entry block.
    pub fn place_variables(&mut self) {
        let entry = self.body.layout[0];
        self.body.blocks[entry].splice(..0, self.variables.drain(..));
    }

    /// The place that a message about the instructions at hand names.
    pub fn site(&self) -> Site {
        Site::Function(self.function, self.origin)
    }

    /// The function that is being built.
    pub fn function(&self) -> FunctionId {
        self.function
    }

    /// Parameter `index` of the function.
    pub fn param(&self, index: usize) -> Value {
        self.body.params()[index].into()
    }

    /// The type of `value`.
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.value_type(&self.body, value)
    }

    /// The opcode and operands of the instruction that computes `value`, if one does.
    pub fn definition(&self, value: Value) -> Option<(Op, &[Operand])> {
        if let Value::Inst(inst) = value {
            Some((self.body[inst].op, self.body.operands(inst)))
        } else {
            None
        }
    }

    /// [`definition`](Self::definition), which also sees the instructions at module scope and the
    /// operation in an `OpSpecConstantOp`.
    pub fn derivation(&self, value: Value) -> Option<(Op, &[Operand])> {
        match value {
            Value::Const(constant) => self.constant_definition(constant),
            _ => self.definition(value),
        }
    }

    /// Appends an instruction with a result of type `ty`.
    pub fn emit(&mut self, op: Op, ty: TypeId, operands: impl IntoIterator<Item: Into<Operand>>) -> Value {
        self.append_new(op, ty, operands.into_iter().map(Into::into)).into()
    }

    /// Appends an instruction without a result.
    pub fn emit_void(&mut self, op: Op, operands: impl IntoIterator<Item: Into<Operand>>) {
        self.emit(op, self.void, operands);
    }

    fn append_new(&mut self, op: Op, ty: TypeId, operands: impl IntoIterator<Item = Operand>) -> InstId {
        let inst = self.body.create(op, ty, self.origin, operands);
        self.body.set_flags(inst, self.flags);
        self.module.instructions_built += 1;
        self.append(inst);
        inst
    }

    /// Appends an instruction that exists already, and is in no block.
    pub fn append(&mut self, inst: InstId) {
        self.body.blocks[self.block].push(inst);
    }

    /// Runs `build` with exactly `flags` on the instructions that it appends.
    pub fn with_flags<T>(&mut self, flags: Flags, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.flags, flags);
        let result = build(self);
        self.flags = outer;
        result
    }

    /// Decorates `value`, if it is a result or a parameter.
    pub fn decorate(&mut self, value: Value, kind: spirv::Decoration, literals: &[u32]) {
        if let Value::Inst(inst) = value {
            self.body.decorations.push((inst, Decoration::new(kind, literals)));
        }
    }

    /// Calls `callee` with arguments of exactly its parameters' types.
    pub fn call(&mut self, callee: FunctionId, args: &[Value]) -> Value {
        let result = self.result_type(callee);
        let args = args.iter().map(|&arg| Operand::Value(arg));
        self.emit(Op::FunctionCall, result, operands![callee].into_iter().chain(args))
    }

    /// Calls a generated function, which `build` defines the first time that a module needs `name`
    /// with this signature. `build` gets the parameters and returns the result, if there is one.
    ///
    /// The name must not look like an LLVM intrinsic: some drivers turn such functions back into one.
    pub fn call_helper(
        &mut self,
        name: &str,
        result: TypeId,
        args: &[Value],
        build: impl FnOnce(&mut Builder<'_>, &[Value]) -> Option<Value>,
    ) -> Value {
        let param_types: Vec<_> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let key = (self.intern_string(name), self.function_type(result, &param_types));
        let helper = self.helpers.get(&key).copied().unwrap_or_else(|| {
            let unique_name = format!("{name}.{}", self.helpers.len());
            let helper = self.add_generated_function(&unique_name, result, &param_types);
            self.helpers.insert(key, helper);
            let mut builder = Builder::new(self.module, helper);
            let params: Vec<_> = builder.body.params().iter().map(|&param| param.into()).collect();
            let returned = build(&mut builder, &params);
            builder.ret(returned);
            builder.finish();
            helper
        });
        self.call(helper, args)
    }
}

impl Deref for Builder<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}
