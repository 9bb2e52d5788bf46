//! The module: its interned entities, variables and functions.

use std::ops::Index;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use spirv::{BuiltIn, FunctionControl, MemoryModel, Op, SourceLanguage, StorageClass};

use crate::entity::Interner;
use crate::{
    Body, ConstId, Constant, ConstantKind, Declaration, FunctionId, GlobalId, Id, LowerError, Operand,
    StringId, Table, Target, Type, TypeId, Value,
};

/// A SPIR-V module without ids, capabilities or sections.
#[derive(Debug)]
pub struct Module {
    /// What the module is compiled for.
    pub target: Target,
    /// The memory model.
    pub memory_model: MemoryModel,
    /// The language and version for `OpSource`.
    pub source: (SourceLanguage, u32),
    /// The variables at module scope, in source order.
    pub globals: Table<GlobalId, Global>,
    /// The functions, in source order.
    pub functions: Table<FunctionId, Function>,
    /// Decorations on constants, such as `SpecId`.
    pub constant_decorations: Vec<(ConstId, Decoration)>,
    /// Instructions at module scope that are emitted although nothing refers to them.
    pub roots: Vec<ConstId>,
    types: Interner<TypeId, Type>,
    int_types: [Option<TypeId>; 65],
    constants: Interner<ConstId, Constant>,
    strings: Interner<StringId, Box<str>>,
    builtin_variables: IndexMap<(BuiltIn, TypeId), GlobalId, FxBuildHasher>,
    constant_variables: IndexMap<ConstId, GlobalId, FxBuildHasher>,
    pub(crate) null_aggregates: IndexMap<TypeId, ConstId, FxBuildHasher>,
    /// How many instructions builders have made, whether or not they are still there.
    pub(crate) instructions_built: u64,
    pub(crate) helpers: IndexMap<(StringId, TypeId), FunctionId, FxBuildHasher>,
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
#[derive(Debug)]
pub struct Global {
    /// The name for `OpName` and for linking.
    pub name: Option<StringId>,
    /// The type of its address.
    pub ty: TypeId,
    /// Its first value.
    pub initializer: Option<ConstId>,
    /// How other modules see it.
    pub linkage: Linkage,
    /// Its decorations, other than linkage.
    pub decorations: Vec<Decoration>,
    /// Whether it is emitted even if nothing refers to it.
    pub retained: bool,
}

/// A function, defined or declared.
#[derive(Debug)]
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
    /// Whether the source lets single-precision subnormal operands and results become zero.
    pub flushes_denormals: bool,
    /// Whether it is emitted even if nothing refers to it.
    pub retained: bool,
}

impl Module {
    /// A module with nothing in it.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            memory_model: MemoryModel::OpenCL,
            source: (SourceLanguage::OpenCL_CPP, 100_000),
            globals: Table::default(),
            functions: Table::default(),
            constant_decorations: Vec::new(),
            roots: Vec::new(),
            types: Interner::default(),
            int_types: [None; _],
            constants: Interner::default(),
            strings: Interner::default(),
            builtin_variables: IndexMap::default(),
            constant_variables: IndexMap::default(),
            null_aggregates: IndexMap::default(),
            instructions_built: 0,
            helpers: IndexMap::default(),
        }
    }

    /// The id of `ty`.
    pub fn intern_type(&mut self, ty: Type) -> TypeId {
        self.types.intern(ty)
    }

    /// The id of the integer of `bits` bits, without hashing for the usual widths.
    pub fn int_type(&mut self, bits: u32) -> TypeId {
        match self.int_types.get_mut(bits as usize) {
            Some(known) => *known.get_or_insert_with(|| self.types.intern(Type::Int(bits))),
            None => self.intern_type(Type::Int(bits)),
        }
    }

    /// The id of a constant.
    pub fn intern_constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        self.constants.intern(Constant { ty, kind })
    }

    /// The id of `text`, which must hold no NUL.
    pub fn intern_string(&mut self, text: &str) -> StringId {
        self.strings.intern(text.into())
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

    /// Fails once there are twice as many instructions as a module may have ids. A short input can
    /// expand without bound, so lowering asks as it goes.
    pub fn check_size(&self) -> Result<(), LowerError> {
        let bound = self.target.max_id_bound.max(Target::UNIVERSAL_ID_BOUND);
        LowerError::check_limit(
            "the number of instructions",
            self.instructions_built,
            2 * (u64::from(bound) + 1),
        )
    }

    /// The name of `function`, or its number if it has none.
    pub fn function_name(&self, function: FunctionId) -> String {
        self.functions[function]
            .name
            .map_or_else(|| function.index().to_string(), |name| self[name].to_owned())
    }

    /// Declares an internal function of the function type `ty`, with parameters but no blocks.
    pub fn add_function(&mut self, name: Option<StringId>, ty: TypeId) -> FunctionId {
        let body = Body::with_params(self.signature(ty).map_or(&[], |(_, params)| params));
        self.functions.push(Function {
            name,
            ty,
            control: FunctionControl::NONE,
            linkage: Linkage::Internal,
            decorations: Vec::new(),
            entry_point: None,
            body,
            flushes_denormals: false,
            retained: false,
        })
    }

    /// Declares an internal variable that holds a `pointee`, with no initialiser.
    pub fn add_global(&mut self, name: Option<StringId>, class: StorageClass, pointee: TypeId) -> GlobalId {
        let ty = self.pointer_type(class, pointee);
        let linkage = Linkage::Internal;
        self.globals.push(Global {
            name,
            ty,
            initializer: None,
            linkage,
            decorations: Vec::new(),
            retained: false,
        })
    }

    /// A variable in constant memory that holds `contents`.
    pub fn constant_variable(&mut self, contents: ConstId) -> GlobalId {
        if let Some(&known) = self.constant_variables.get(&contents) {
            return known;
        }
        let id = self.add_global(None, StorageClass::UniformConstant, self[contents].ty);
        self.globals[id].initializer = Some(contents);
        self.globals[id].decorations.push(Decoration::new(spirv::Decoration::Constant, &[]));
        self.constant_variables.insert(contents, id);
        id
    }

    /// The variable of type `ty` through which the runtime provides `builtin`.
    pub fn builtin_variable(&mut self, builtin: BuiltIn, ty: TypeId) -> GlobalId {
        if let Some(&known) = self.builtin_variables.get(&(builtin, ty)) {
            return known;
        }
        let name = self.intern_string(&format!("__spirv_BuiltIn{builtin:?}"));
        let id = self.add_global(Some(name), StorageClass::Input, ty);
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
