//! The module: its interned entities, variables and functions.

use std::ops::Index;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spirv::{AddressingModel, BuiltIn, ExecutionModel, FunctionControl, MemoryModel, Op, SourceLanguage};

use crate::entity::Interner;
use crate::{
    Body, Code, ConstId, Constant, ConstantKind, Declaration, FunctionId, GlobalId, Id, InstructionSet,
    Layout, LowerError, Operand, SourceMap, Space, StringId, Table, Target, Type, TypeId, Value,
};

/// A SPIR-V module without ids, capabilities or sections.
#[derive(Debug)]
pub struct Module {
    /// What the module is compiled for.
    pub target: Target,
    /// The memory model, if the source states one.
    pub memory_model: Option<MemoryModel>,
    /// The language and version for `OpSource`, if the source states them.
    pub source: Option<(SourceLanguage, u32)>,
    /// What the target's passes have made of the module. Until then it is neutral.
    pub platform: Option<Platform>,
    /// Where each instruction comes from.
    pub sources: SourceMap,
    /// The functions that must run before any kernel, in order.
    pub constructors: Vec<FunctionId>,
    /// The functions that run when the module is unloaded, in order.
    pub destructors: Vec<FunctionId>,
    /// The variables at module scope, in source order.
    pub globals: Table<GlobalId, Global>,
    /// The functions, in source order.
    pub functions: Table<FunctionId, Function>,
    /// Decorations on constants, such as `SpecId`.
    pub constant_decorations: Vec<(ConstId, Decoration)>,
    /// Instructions at module scope that are emitted although nothing refers to them.
    pub roots: Vec<ConstId>,
    /// How many instructions builders may make: at first, twice as many as a module may have ids.
    pub instruction_limit: u64,
    types: Interner<TypeId, Type>,
    layouts: Table<TypeId, Layout>,
    void: Option<TypeId>,
    pointer_types: [Option<TypeId>; Space::NAMES.len()],
    int_types: [Option<TypeId>; 65],
    constants: Interner<ConstId, Constant>,
    strings: Interner<StringId, Box<str>>,
    builtin_variables: IndexMap<(BuiltIn, TypeId), GlobalId, FxBuildHasher>,
    pub(crate) constant_variables: IndexMap<ConstId, GlobalId, FxBuildHasher>,
    pub(crate) null_aggregates: IndexMap<TypeId, ConstId, FxBuildHasher>,
    pub(crate) defined_constants: IndexMap<ConstId, ConstId, FxBuildHasher>,
    /// How many instructions builders have made, whether or not they are still there.
    pub(crate) instructions_built: u64,
    pub(crate) helpers: IndexMap<(StringId, TypeId), FunctionId, FxBuildHasher>,
}

/// The header of a module that is in its target's form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    /// What the kernels are.
    pub execution_model: ExecutionModel,
    /// What the pointers are.
    pub addressing_model: AddressingModel,
    /// How memory is ordered.
    pub memory_model: MemoryModel,
    /// The set that is imported even if nothing uses it.
    pub library: InstructionSet,
}

/// How other modules see a function or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Not at all. Entry points are found by name, and are internal as far as linking goes.
    Internal,
    /// They may import it.
    Export,
    /// One of them defines it.
    Import,
    /// They may import it, and may hold a copy of their own.
    LinkOnceOdr,
}

/// A decoration, without its target.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    /// Which decoration it is.
    pub kind: spirv::Decoration,
    /// Its extra operands.
    pub operands: SmallVec<[Operand; 2]>,
}

impl Decoration {
    /// The decoration `kind` with literal operands.
    pub fn new(kind: spirv::Decoration, literals: &[u32]) -> Self {
        Self { kind, operands: literals.iter().map(|&word| Operand::Literal(word)).collect() }
    }

    /// The alignment that it states, if it states one.
    pub fn alignment(&self) -> Option<u32> {
        self.operands.first().filter(|_| self.kind == spirv::Decoration::Alignment)?.literal()
    }
}

/// An execution mode, without its entry point.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExecutionMode {
    /// Which mode it is.
    pub kind: spirv::ExecutionMode,
    /// Its extra operands.
    pub operands: SmallVec<[Operand; 3]>,
}

impl ExecutionMode {
    /// The mode `kind` with literal operands.
    pub fn new(kind: spirv::ExecutionMode, literals: &[u32]) -> Self {
        Self { kind, operands: literals.iter().map(|&word| Operand::Literal(word)).collect() }
    }
}

/// A variable at module scope.
#[derive(Clone, Debug)]
pub struct Global {
    /// The name for `OpName` and for linking.
    pub name: Option<StringId>,
    /// The type of its address.
    pub ty: TypeId,
    /// The type of what it holds.
    pub held: TypeId,
    /// Its first value.
    pub initializer: Option<ConstId>,
    /// How other modules see it.
    pub linkage: Linkage,
    /// Its decorations, other than linkage.
    pub decorations: Vec<Decoration>,
    /// Whether it is emitted even if nothing refers to it.
    pub retained: bool,
}

impl Global {
    /// Whether it never changes.
    pub fn is_constant(&self) -> bool {
        self.decorations.iter().any(|decoration| decoration.kind == spirv::Decoration::Constant)
    }

    /// The alignment that it states, if it states one.
    pub fn alignment(&self) -> Option<u32> {
        self.decorations.iter().find_map(Decoration::alignment)
    }

    /// Lets it change after all.
    pub fn make_writable(&mut self) {
        self.decorations.retain(|decoration| decoration.kind != spirv::Decoration::Constant);
    }
}

/// A function, defined or declared.
#[derive(Clone, Debug)]
pub struct Function {
    /// The name for `OpName`, for linking and for the entry point.
    pub name: Option<StringId>,
    /// Its function type.
    pub ty: TypeId,
    /// Its inlining and purity hints.
    pub control: FunctionControl,
    /// How other modules see it.
    pub linkage: Linkage,
    /// Its decorations, other than linkage.
    pub decorations: Vec<Decoration>,
    /// The execution modes of a kernel; `None` for any other function.
    pub entry_point: Option<Vec<ExecutionMode>>,
    /// Its parameters and, unless it is a declaration, its blocks.
    pub body: Body,
    /// What its address is a multiple of.
    pub align: u32,
    /// Whether the source lets single-precision subnormal operands and results become zero.
    pub flushes_denormals: bool,
    /// Whether it is emitted even if nothing refers to it.
    pub retained: bool,
    /// How the source declares the parameters of a kernel; empty unless the host is to be told.
    pub declared_arguments: Vec<DeclaredArgument>,
}

/// A parameter of a kernel, as `clGetKernelArgInfo` describes it.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredArgument {
    /// Its type, without qualifiers.
    pub type_name: StringId,
    /// Its address, access and type qualifiers, by OpenCL's numbers.
    pub qualifiers: [u32; 3],
}

impl Function {
    /// Whether the host or another module can call it.
    pub fn is_visible(&self) -> bool {
        self.entry_point.is_some() || matches!(self.linkage, Linkage::Export | Linkage::LinkOnceOdr)
    }
}

impl Module {
    /// A module with nothing in it.
    pub fn new(target: Target) -> Self {
        let bound = target.max_id_bound.max(Target::UNIVERSAL_ID_BOUND);
        Self {
            target,
            instruction_limit: 2 * (u64::from(bound) + 1),
            memory_model: None,
            source: None,
            platform: None,
            sources: SourceMap::default(),
            constructors: Vec::new(),
            destructors: Vec::new(),
            globals: Table::default(),
            functions: Table::default(),
            constant_decorations: Vec::new(),
            roots: Vec::new(),
            types: Interner::default(),
            layouts: Table::default(),
            void: None,
            pointer_types: [None; _],
            int_types: [None; _],
            constants: Interner::default(),
            strings: Interner::default(),
            builtin_variables: IndexMap::default(),
            constant_variables: IndexMap::default(),
            null_aggregates: IndexMap::default(),
            defined_constants: IndexMap::default(),
            instructions_built: 0,
            helpers: IndexMap::default(),
        }
    }

    /// The id of `ty`.
    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        let id = self.types.intern(ty);
        if self.layouts.get(id).is_none() {
            self.layouts.push(Layout::of(&self[id], self));
        }
        id
    }

    /// The size, alignment and member offsets of `ty`.
    pub fn layout(&self, ty: TypeId) -> &Layout {
        &self.layouts[ty]
    }

    /// `void`, which is also the type of an instruction without a result.
    pub fn void_type(&mut self) -> TypeId {
        let ty = self.void.unwrap_or_else(|| self.intern_type(Type::Void));
        *self.void.insert(ty)
    }

    /// The id of the integer of `bits` bits, without hashing for the usual widths.
    pub fn int_type(&mut self, bits: u32) -> TypeId {
        let Some(&known) = self.int_types.get(bits as usize) else {
            return self.intern_type(Type::Int(bits));
        };
        let ty = known.unwrap_or_else(|| self.intern_type(Type::Int(bits)));
        *self.int_types[bits as usize].insert(ty)
    }

    /// The opaque pointer into `space`.
    pub fn pointer_type(&mut self, space: Space) -> TypeId {
        let ty = self.pointer_types[space as usize].unwrap_or_else(|| self.intern_type(Type::Pointer(space)));
        *self.pointer_types[space as usize].insert(ty)
    }

    /// Whether the type of a pointer into `space` was ever made. If not, nothing has that type.
    pub fn knows_space(&self, space: Space) -> bool {
        self.types.find(&Type::Pointer(space)).is_some()
    }

    /// The id of a constant.
    pub fn intern_constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        self.constants.intern(Constant { ty, kind })
    }

    /// The id of `text`, which must hold no NUL.
    pub fn intern_string(&mut self, text: &str) -> StringId {
        self.strings.find(text).unwrap_or_else(|| self.strings.intern(text.into()))
    }

    /// Every type, parts before wholes.
    pub fn type_ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        self.types.ids()
    }

    /// Every constant, parts before wholes.
    pub fn constant_ids(&self) -> impl ExactSizeIterator<Item = ConstId> + use<> {
        self.constants.ids()
    }

    /// Every string.
    pub fn string_ids(&self) -> impl ExactSizeIterator<Item = StringId> + use<> {
        self.strings.ids()
    }

    /// The type of `value`, which belongs to `body` or to the module.
    pub fn value_type(&self, body: &Body, value: Value) -> TypeId {
        match value {
            Value::Inst(id) => body[id].ty,
            Value::Const(id) => self[id].ty,
            Value::Global(id) => self.globals[id].ty,
        }
    }

    /// Fails past the [limit](Self::instruction_limit). A short input can expand without bound, so lowering
    /// asks as it goes.
    pub fn check_size(&self) -> Result<(), LowerError> {
        LowerError::check_limit("the number of instructions", self.instructions_built, self.instruction_limit)
    }

    /// The name of `function`, or its number if it has none.
    pub fn function_name(&self, function: FunctionId) -> String {
        self.functions[function]
            .name
            .map_or_else(|| function.index().to_string(), |name| self[name].to_owned())
    }

    /// Declares an internal function of the function type `ty`, with parameters but no blocks.
    pub fn add_function(&mut self, name: Option<StringId>, ty: TypeId) -> FunctionId {
        let body = Body::with_params(self.signature(ty).expect("a function has a function type").1);
        self.functions.push(Function {
            name,
            ty,
            control: FunctionControl::NONE,
            linkage: Linkage::Internal,
            decorations: Vec::new(),
            entry_point: None,
            body,
            align: 1,
            flushes_denormals: false,
            declared_arguments: Vec::new(),
            retained: false,
        })
    }

    /// Declares an internal function that the compiler generates, with a name that is its own.
    pub fn add_generated_function(&mut self, name: &str, result: TypeId, params: &[TypeId]) -> FunctionId {
        let (name, ty) = (self.generated_name(name), self.function_type(result, params));
        self.add_function(Some(name), ty)
    }

    /// `name` with the prefix that the compiler keeps for itself.
    pub fn generated_name(&mut self, name: &str) -> StringId {
        self.intern_string(&format!("__spirv_llc_{name}"))
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> Vec<FunctionId> {
        self.functions.ids().filter(|&id| !self.functions[id].body.is_declaration()).collect()
    }

    /// The definitions in which an instruction [may have](Body::may_contain) one of `codes`.
    pub fn definitions_with<C: Into<Code> + Copy>(&self, codes: &[C]) -> Vec<FunctionId> {
        let has_code =
            |body: &Body| !body.is_declaration() && codes.iter().any(|&code| body.may_contain(code));
        self.functions.ids().filter(|&id| has_code(&self.functions[id].body)).collect()
    }

    /// The kernels, in source order.
    pub fn kernels(&self) -> Vec<FunctionId> {
        self.functions.ids().filter(|&id| self.functions[id].entry_point.is_some()).collect()
    }

    /// Whether there is a kernel. A module without one is a library.
    pub fn has_kernels(&self) -> bool {
        self.functions.iter().any(|(_, function)| function.entry_point.is_some())
    }

    /// What `function` returns.
    pub fn result_type(&self, function: FunctionId) -> TypeId {
        self.signature(self.functions[function].ty).expect("a function has a function type").0
    }

    /// Gives `function` the type that has its body's parameters, and returns `result`.
    pub fn update_signature(&mut self, function: FunctionId, result: TypeId) {
        let body = &self.functions[function].body;
        let params: Vec<_> = body.params().iter().map(|&param| body[param].ty).collect();
        self.functions[function].ty = self.function_type(result, &params);
    }

    /// Declares an internal variable that holds a `held`, with no initialiser.
    pub fn add_global(&mut self, name: Option<StringId>, space: Space, held: TypeId) -> GlobalId {
        let ty = self.pointer_type(space);
        let linkage = Linkage::Internal;
        self.globals.push(Global {
            name,
            ty,
            held,
            initializer: None,
            linkage,
            decorations: Vec::new(),
            retained: false,
        })
    }

    /// What the address of `global` is a multiple of.
    pub fn alignment_of(&self, global: GlobalId) -> u64 {
        let global = &self.globals[global];
        global.alignment().map_or(self.layout(global.held).align, u64::from)
    }

    /// Makes the address of `global` a multiple of `align` at least.
    pub fn raise_alignment(&mut self, global: GlobalId, align: u32) {
        if self.alignment_of(global) < align.into() {
            let decorations = &mut self.globals[global].decorations;
            decorations.retain(|decoration| decoration.alignment().is_none());
            decorations.push(Decoration::new(spirv::Decoration::Alignment, &[align]));
        }
    }

    /// A variable in constant memory that holds `contents`.
    pub fn constant_variable(&mut self, contents: ConstId) -> GlobalId {
        if let Some(&known) = self.constant_variables.get(&contents) {
            return known;
        }
        let id = self.add_global(None, Space::Constant, self[contents].ty);
        self.globals[id].initializer = Some(contents);
        self.globals[id].decorations.push(Decoration::new(spirv::Decoration::Constant, &[]));
        self.constant_variables.insert(contents, id);
        id
    }

    /// Whether [`constant_variable`](Self::constant_variable) made `global`.
    pub fn is_generated_constant(&self, global: GlobalId) -> bool {
        let contents = self.globals[global].initializer;
        contents.is_some_and(|contents| self.constant_variables.get(&contents) == Some(&global))
    }

    /// The variable of type `ty` through which the runtime provides `builtin`.
    pub fn builtin_variable(&mut self, builtin: BuiltIn, ty: TypeId) -> GlobalId {
        if let Some(&known) = self.builtin_variables.get(&(builtin, ty)) {
            return known;
        }
        let name = self.intern_string(&format!("__spirv_BuiltIn{builtin:?}"));
        let id = self.add_global(Some(name), Space::Input, ty);
        self.globals[id].decorations = vec![
            Decoration::new(spirv::Decoration::BuiltIn, &[builtin as u32]),
            Decoration::new(spirv::Decoration::Constant, &[]),
        ];
        self.builtin_variables.insert((builtin, ty), id);
        id
    }

    /// An instruction that is spelt like `original`, but is not the same.
    pub fn distinct_copy(&mut self, original: ConstId) -> ConstId {
        let Declaration { op, operands, .. } = self.constant_declaration(original);
        self.distinct_instruction(op, self[original].ty, &operands)
    }

    /// An instruction at module scope that is never shared, so that it can have its own decorations.
    pub fn distinct_instruction(&mut self, op: Op, ty: TypeId, operands: &[Operand]) -> ConstId {
        let identity = self.constant_ids().len() as u32 + 1;
        self.intern_constant(ty, ConstantKind::Instruction { op, operands: operands.into(), identity })
    }
}

impl Index<TypeId> for Module {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        self.types.get(id)
    }
}

impl Index<ConstId> for Module {
    type Output = Constant;

    fn index(&self, id: ConstId) -> &Constant {
        self.constants.get(id)
    }
}

impl Index<StringId> for Module {
    type Output = str;

    fn index(&self, id: StringId) -> &str {
        self.strings.get(id)
    }
}
