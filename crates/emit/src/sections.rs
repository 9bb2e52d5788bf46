//! Walks the module in the logical layout of the specification's section 2.4.

use spirv::{Decoration as DecorationKind, Op};
use spirv_llc_analysis::{Analysis, Entity, MAX_NAME_BYTES, Registry, continuation};
use spirv_llc_grammar as grammar;
use spirv_llc_mir::{
    Body, ConstantKind, Decoration, FunctionId, InstId, InstructionSet, Location, Module, Operand, Sharing,
    StringId, Type, TypeId, Value,
};

use crate::ids::{Ids, LocalIds};
use crate::instruction::{Field, Head, Sink};

pub(crate) fn write<S: Sink>(module: &Module, analysis: &Analysis, ids: &Ids, sink: S) -> S {
    let no_locals = LocalIds::default();
    let mut writer = Writer { module, analysis, ids, locals: &no_locals, fields: Vec::new(), sink };
    writer.preamble();
    writer.entry_points();
    writer.debug_section();
    let declarations = |section: Section| {
        let all = analysis.registry.declarations.iter().copied();
        all.filter(move |&entity| Section::of(module, entity) == section)
    };
    declarations(Section::Aliasing).for_each(|entity| writer.declaration(entity));
    writer.annotations();
    declarations(Section::Ordinary).for_each(|entity| writer.declaration(entity));
    analysis.registry.functions.iter().for_each(|&function| writer.function(function));
    declarations(Section::Reflection).for_each(|entity| writer.declaration(entity));
    writer.sink
}

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// Before the annotations, as `SPV_INTEL_memory_access_aliasing` demands.
    Aliasing,
    Ordinary,
    /// After the functions, which it names.
    Reflection,
}

impl Section {
    fn of(module: &Module, entity: Entity) -> Self {
        let Entity::Const(id) = entity else { return Self::Ordinary };
        let ConstantKind::Instruction { op, operands, .. } = &module[id].kind else { return Self::Ordinary };
        match (op, &operands[..]) {
            (Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL, _) => {
                Self::Aliasing
            }
            (Op::ExtInst, [Operand::Set(InstructionSet::Reflection), ..]) => Self::Reflection,
            _ => Self::Ordinary,
        }
    }
}

struct Writer<'a, S> {
    module: &'a Module,
    analysis: &'a Analysis,
    ids: &'a Ids,
    /// The ids of the function at hand.
    locals: &'a LocalIds,
    /// The operands of the instruction at hand.
    fields: Vec<Field<'a>>,
    sink: S,
}

impl<'a, S: Sink> Writer<'a, S> {
    fn preamble(&mut self) {
        let Analysis { platform, requirements, registry, .. } = self.analysis;
        for &capability in &requirements.capabilities {
            self.plain(Op::Capability, None, &[Field::Word(capability as u32)]);
        }
        for extension in &requirements.extensions {
            self.plain(Op::Extension, None, &[Field::String(extension.name())]);
        }
        for &set in &registry.sets {
            self.plain(Op::ExtInstImport, Some(self.ids.import(set)), &[Field::String(set.name())]);
        }
        let models = [platform.addressing_model as u32, platform.memory_model as u32];
        self.plain(Op::MemoryModel, None, &models.map(Field::Word));
    }

    fn entry_points(&mut self) {
        let (module, ids) = (self.module, self.ids);
        for kernel in &self.analysis.entry_points {
            self.fields.extend([
                Field::Word(self.analysis.platform.execution_model as u32),
                Field::Id(ids.of(Entity::Function(kernel.function))),
                Field::String(module.functions[kernel.function].name.map_or("", |name| &module[name])),
            ]);
            self.fields.extend(kernel.interface.iter().map(|&id| Field::Id(ids.of(Entity::Global(id)))));
            self.finish(Op::EntryPoint);
        }
        for kernel in &self.analysis.entry_points {
            let id = ids.of(Entity::Function(kernel.function));
            for mode in module.functions[kernel.function].entry_point.iter().flatten() {
                self.annotate([Op::ExecutionMode, Op::ExecutionModeId], id, mode.kind as u32, &mode.operands);
            }
        }
    }

    fn debug_section(&mut self) {
        let (module, registry) = (self.module, &self.analysis.registry);
        registry.strings.iter().for_each(|&string| self.declaration(Entity::String(string)));
        if let Some((language, version)) = module.source {
            self.plain(Op::Source, None, &[Field::Word(language as u32), Field::Word(version)]);
        }
        let mut names = Vec::new();
        for entity in self.annotation_order() {
            names.extend(entity.name(module).map(|name| (self.ids.of(entity), name)));
            if let Entity::Function(function) = entity {
                let (body, results) = (&module.functions[function].body, &self.ids.locals(function).results);
                names.extend(body.names.iter().map(|&(inst, name)| (results[inst], name)));
            }
            // Most are in order already, which only the stable sort makes use of.
            names.sort();
            names.drain(..).for_each(|(id, name)| self.name(id, name));
        }
    }

    /// Definitions come before what they use, as in llc's output.
    fn annotation_order(&self) -> impl Iterator<Item = Entity> + use<'a, S> {
        let Registry { functions, declarations, .. } = &self.analysis.registry;
        let first_definition =
            functions.partition_point(|&id| self.module.functions[id].body.is_declaration());
        let (imports, definitions) = functions.split_at(first_definition);
        definitions.iter().chain(imports).map(|&id| Entity::Function(id)).chain(declarations.iter().copied())
    }

    fn name(&mut self, id: u32, name: StringId) {
        let name = &self.module[name];
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        self.plain(Op::Name, None, &[Field::Id(id), Field::String(name)]);
    }

    fn annotations(&mut self) {
        let module = self.module;
        for entity in self.annotation_order() {
            let id = self.ids.of(entity);
            entity.decorations(module).for_each(|decoration| self.decorate(id, decoration));
            match entity {
                Entity::Type(ty) => self.lay_out(id, ty),
                Entity::Function(function) => {
                    self.locals = self.ids.locals(function);
                    for (inst, decoration) in &module.functions[function].body.decorations {
                        self.decorate(self.locals.results[*inst], decoration);
                    }
                }
                _ => {}
            }
        }
    }

    /// Writes the decorations that say how `ty`, whose id is `id`, lies in memory.
    fn lay_out(&mut self, id: u32, ty: TypeId) {
        use DecorationKind::{ArrayStride, Block, CPacked, Coherent, NonWritable, Offset, Restrict};
        let member =
            |kind: DecorationKind| [Field::Id(id), Field::Word(0), Field::Word(kind as u32), Field::Word(0)];
        match self.module[ty] {
            Type::Struct(ref structure) if structure.packed => {
                self.decorate(id, &Decoration::new(CPacked, &[]))
            }
            Type::StridedArray { element, .. } => {
                self.decorate(id, &Decoration::new(ArrayStride, &[self.module.layout(element).size as u32]));
            }
            Type::Block { sharing, .. } => {
                self.decorate(id, &Decoration::new(Block, &[]));
                self.plain(Op::MemberDecorate, None, &member(Offset));
                let kinds: &[_] = match sharing {
                    Sharing::Plain => &[],
                    Sharing::Coherent => &[Coherent],
                    Sharing::Invariant => &[NonWritable, Restrict],
                };
                kinds.iter().for_each(|&kind| self.plain(Op::MemberDecorate, None, &member(kind)[..3]));
            }
            _ => {}
        }
    }

    fn decorate(&mut self, target: u32, decoration: &Decoration) {
        self.annotate([Op::Decorate, Op::DecorateId], target, decoration.kind as u32, &decoration.operands);
    }

    /// A decoration or execution mode, which has another opcode if its operands are ids.
    fn annotate(&mut self, [with_literals, with_ids]: [Op; 2], target: u32, kind: u32, operands: &[Operand]) {
        self.fields.extend([Field::Id(target), Field::Word(kind)]);
        self.push_operands(operands);
        let has_ids = self.fields[2..].iter().any(|field| matches!(field, Field::Id(_)));
        self.finish(if has_ids { with_ids } else { with_literals });
    }

    fn declaration(&mut self, entity: Entity) {
        let declaration = entity.declaration(self.module);
        let (op, operands) = (declaration.op, &declaration.operands[..]);
        let (continued, part_length) = continuation(op).unwrap_or((op, usize::MAX));
        let (first, rest) = operands.split_at(operands.len().min(part_length));
        match declaration.ty {
            Some(ty) if matches!(op, Op::Constant | Op::SpecConstant) => self.push_number(ty, first),
            _ => self.push_operands(first),
        }
        self.finish_with(self.head(op, declaration.ty, self.ids.of(entity)));
        for part in rest.chunks(part_length) {
            self.push_operands(part);
            self.finish(continued);
        }
    }

    fn function(&mut self, function: FunctionId) {
        let body = &self.module.functions[function].body;
        self.locals = self.ids.locals(function);
        self.declaration(Entity::Function(function));
        body.params().iter().for_each(|&param| self.instruction(body, param));
        for &block in &body.layout {
            self.plain(Op::Label, Some(self.locals.labels[block]), &[]);
            // A line ends with its block, and nothing may part a merge instruction from its branch.
            let (mut line, mut after_merge) = (None, false);
            for &inst in &body.blocks[block] {
                let location = self.module.sources.location(body[inst].origin);
                if location != line && !after_merge {
                    line = location;
                    self.line(line);
                }
                self.instruction(body, inst);
                after_merge =
                    matches!(body[inst].op, Op::LoopMerge | Op::SelectionMerge | Op::LoopControlINTEL);
            }
        }
        self.plain(Op::FunctionEnd, None, &[]);
    }

    fn line(&mut self, location: Option<Location>) {
        let Some(Location { file, line, column }) = location else {
            return self.plain(Op::NoLine, None, &[]);
        };
        let file = self.ids.of(Entity::String(file));
        self.plain(Op::Line, None, &[Field::Id(file), Field::Word(line), Field::Word(column)]);
    }

    fn instruction(&mut self, body: &Body, inst: InstId) {
        let head = self.head(body[inst].op, Some(body[inst].ty), self.locals.results[inst]);
        match (head.op, body.operands(inst)) {
            (Op::Switch, operands @ [Operand::Value(selector), _, cases @ ..]) => {
                self.push_operands(&operands[..2]);
                let ty = self.module.value_type(body, *selector);
                for case in cases.split_inclusive(|operand| operand.block().is_some()) {
                    let (number, label) = case.split_at(case.len() - 1);
                    self.push_number(ty, number);
                    self.push_operands(label);
                }
                self.finish(Op::Switch);
            }
            (_, operands) => self.sink.write(head, self.spell(operands)),
        }
    }

    /// The one or two `words` of a number of type `ty`.
    fn push_number(&mut self, ty: TypeId, words: &[Operand]) {
        let literals = words.iter().rev().filter_map(|word| word.literal());
        let bits = literals.fold(0, |high: u64, low| high << 32 | u64::from(low));
        self.fields.push(match self.module[ty] {
            Type::Float(kind) => Field::Float(kind, bits),
            Type::Int(33..) => Field::Wide(bits),
            _ => Field::Word(bits as u32),
        });
    }

    fn spell<'o>(&self, operands: &'o [Operand]) -> impl Iterator<Item = Field<'a>> + use<'a, 'o, S> {
        let Self { module, ids, locals, .. } = *self;
        operands.iter().map(move |&operand| match operand {
            Operand::Value(Value::Inst(inst)) => Field::Id(locals.results[inst]),
            Operand::Block(block) => Field::Id(locals.labels[block]),
            Operand::Set(set) => Field::Set(set, ids.import(set)),
            Operand::Literal(word) => Field::Word(word),
            Operand::String(text) => Field::String(&module[text]),
            _ => Field::Id(ids.of(Entity::of(operand).expect("no neutral operand is left"))),
        })
    }

    fn push_operands(&mut self, operands: &[Operand]) {
        self.fields.extend(self.spell(operands));
    }

    /// `op`, with a result type and id if the grammar gives it them.
    fn head(&self, op: Op, ty: Option<TypeId>, id: u32) -> Head {
        let entry = grammar::instruction(op);
        let result_type = ty.filter(|_| entry.has_result_type()).map(|ty| self.ids.of(Entity::Type(ty)));
        Head { op, result_type, result: entry.has_result().then_some(id) }
    }

    /// Writes the pushed operands as `op`, which has no result.
    fn finish(&mut self, op: Op) {
        self.finish_with(Head { op, result_type: None, result: None });
    }

    fn finish_with(&mut self, head: Head) {
        self.sink.write(head, self.fields.iter().copied());
        self.fields.clear();
    }

    fn plain(&mut self, op: Op, result: Option<u32>, fields: &[Field<'_>]) {
        self.sink.write(Head { op, result_type: None, result }, fields.iter().copied());
    }
}
