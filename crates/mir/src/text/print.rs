//! Writes the text form.

use std::fmt::{self, Display, Formatter, Write};

use rustc_hash::FxHashMap;
use spirv::FunctionControl;
use spirv_llc_grammar as grammar;

use super::lexer::is_in_word;
use crate::{
    Body, Code, ConstId, ConstantKind, Decoration, Function, FunctionId, Global, GlobalId, InstId, Linkage,
    Location, Module, Operand, StringId, Type, TypeId, Value,
};

impl Module {
    /// `ty` in short. Only a vector or pointer spells out what it is made of.
    pub fn display_type(&self, ty: TypeId) -> impl Display {
        fmt::from_fn(move |f| match self[ty] {
            Type::Void => f.write_str("void"),
            Type::Bool => f.write_str("bool"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Float(kind) => f.write_str(&format!("{kind:?}").to_lowercase()),
            Type::Vector { element, lanes } => write!(f, "<{lanes} x {}>", self.display_type(element)),
            Type::Pointer(space) => write!(f, "ptr({})", space.name()),
            Type::TypedPointer { class, pointee } => {
                write!(f, "ptr({class:?}, {})", self.display_type(pointee))
            }
            _ => write!(f, "{ty:?}"),
        })
    }

    /// One instruction of `body`, on one line.
    pub fn display_inst(&self, body: &Body, inst: InstId) -> impl Display {
        fmt::from_fn(move |f| Printer::new(self, f).instruction(body, inst))
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new(self, f);
        printer.header()?;
        printer.types_and_constants()?;
        self.globals.iter().try_for_each(|(id, global)| printer.global(id, global))?;
        self.functions.iter().try_for_each(|(id, function)| printer.function(id, function))?;
        printer.lists()
    }
}

struct Printer<'a, 'f> {
    module: &'a Module,
    out: &'a mut Formatter<'f>,
    /// How many functions and variables have each name.
    name_counts: FxHashMap<StringId, usize>,
}

impl<'a, 'f> Printer<'a, 'f> {
    fn new(module: &'a Module, out: &'a mut Formatter<'f>) -> Self {
        let mut name_counts = FxHashMap::default();
        let globals = module.globals.iter().map(|(_, global)| global.name);
        for name in globals.chain(module.functions.iter().map(|(_, function)| function.name)).flatten() {
            *name_counts.entry(name).or_default() += 1;
        }
        Self { module, out, name_counts }
    }

    fn header(&mut self) -> fmt::Result {
        writeln!(self.out, "pointers {}", self.module.target.pointer_bits)?;
        if let Some((language, version)) = self.module.source {
            writeln!(self.out, "source {} {version}", language as u32)?;
        }
        if let Some(model) = self.module.memory_model {
            writeln!(self.out, "memory {model:?}")?;
        }
        let Some(platform) = self.module.platform else { return Ok(()) };
        let crate::Platform { execution_model, addressing_model, memory_model, library } = platform;
        writeln!(self.out, "platform {execution_model:?} {addressing_model:?} {memory_model:?} {library:?}")
    }

    /// A type is older than the constants that have it, and newer than those that it refers to.
    fn types_and_constants(&mut self) -> fmt::Result {
        let mut constants = self.module.constant_ids().peekable();
        for ty in self.module.type_ids() {
            for operand in self.module.type_declaration(ty).operands {
                while let Operand::Value(Value::Const(needed)) = operand
                    && let Some(constant) = constants.next_if(|&next| next <= needed)
                {
                    self.define_constant(constant)?;
                }
            }
            self.define_type(ty)?;
        }
        constants.try_for_each(|constant| self.define_constant(constant))
    }

    fn define_type(&mut self, id: TypeId) -> fmt::Result {
        let declaration = self.module.type_declaration(id);
        match &self.module[id] {
            &Type::Array { element, length } => {
                write!(self.out, "{id:?} = [")?;
                match self.module.constant_bits(length.into()) {
                    Some(length) => write!(self.out, "{length}")?,
                    None => write!(self.out, "{length:?}")?,
                }
                write!(self.out, " x {}]", self.module.display_type(element))?;
            }
            Type::Struct(structure) => {
                write!(self.out, "{id:?} = {{")?;
                self.list(&declaration.operands)?;
                self.out.write_str(if structure.packed { "} packed" } else { "}" })?;
                self.name(structure.name)?;
            }
            Type::Block { member, sharing } => {
                let word = sharing.keyword();
                write!(self.out, "{id:?} = {word} {}", self.module.display_type(*member))?;
            }
            Type::Function { .. } | Type::Image(_) | Type::Handle { .. } | Type::StridedArray { .. } => {
                write!(self.out, "{id:?} = {}", grammar::instruction(declaration.op).name())?;
                self.operands(&declaration.operands)?;
            }
            _ => return Ok(()),
        }
        writeln!(self.out)
    }

    fn define_constant(&mut self, id: ConstId) -> fmt::Result {
        let module = self.module;
        let identity = match module[id].kind {
            ConstantKind::Composite(_) => 0,
            ConstantKind::Instruction { identity, .. } => identity,
            _ => return Ok(()),
        };
        let declaration = module.constant_declaration(id);
        let name = grammar::instruction(declaration.op).name();
        write!(self.out, "{id:?}: {} = {name}", module.display_type(module[id].ty))?;
        self.operands(&declaration.operands)?;
        writeln!(self.out, "{}", if identity == 0 { "" } else { " distinct" })
    }

    /// What refers to constants and functions from outside them.
    fn lists(&mut self) -> fmt::Result {
        let module = self.module;
        for (constant, decoration) in &module.constant_decorations {
            self.out.write_str("decorate")?;
            self.operands(&[(*constant).into()])?;
            self.decoration(decoration)?;
            writeln!(self.out)?;
        }
        let functions = |list: &[FunctionId]| list.iter().map(|&id| id.into()).collect();
        let lists: [(_, Vec<Operand>); 3] = [
            ("constructors", functions(&module.constructors)),
            ("destructors", functions(&module.destructors)),
            ("roots", module.roots.iter().map(|&id| id.into()).collect()),
        ];
        for (keyword, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
            self.out.write_str(keyword)?;
            self.operands(items)?;
            writeln!(self.out)?;
        }
        Ok(())
    }

    fn global(&mut self, id: GlobalId, global: &Global) -> fmt::Result {
        self.out.write_str("variable ")?;
        self.symbol(global.name, id)?;
        let [ty, held] = [global.ty, global.held].map(|ty| self.module.display_type(ty));
        write!(self.out, ": {ty} holds {held}")?;
        if let Some(initializer) = global.initializer {
            self.out.write_str(" = ")?;
            self.operand(initializer.into())?;
        }
        self.symbol_details(global.name, global.linkage, global.retained, &global.decorations)?;
        writeln!(self.out)
    }

    fn function(&mut self, id: FunctionId, function: &Function) -> fmt::Result {
        write!(self.out, "\n{} ", if function.entry_point.is_some() { "kernel" } else { "function" })?;
        self.symbol(function.name, id)?;
        write!(self.out, " -> {}", self.module.display_type(self.module.result_type(id)))?;
        self.symbol_details(function.name, function.linkage, function.retained, &function.decorations)?;
        if function.control != FunctionControl::NONE {
            write!(self.out, " control {}", function.control.bits())?;
        }
        if function.align != 1 {
            write!(self.out, " align {}", function.align)?;
        }
        if function.flushes_denormals {
            self.out.write_str(" flushes")?;
        }
        for mode in function.entry_point.iter().flatten() {
            write!(self.out, " mode {:?}", mode.kind)?;
            self.operands(&mode.operands)?;
        }
        writeln!(self.out)?;
        self.body(&function.body)
    }

    fn body(&mut self, body: &Body) -> fmt::Result {
        let names: FxHashMap<_, _> = body.names.iter().rev().copied().collect();
        let mut decorations = FxHashMap::<_, Vec<_>>::default();
        for (inst, decoration) in &body.decorations {
            decorations.entry(*inst).or_default().push(decoration);
        }
        let blocks = body.layout.iter().map(|&block| (Some(block), &body.blocks[block][..]));
        for (label, insts) in [(None, body.params())].into_iter().chain(blocks) {
            if let Some(label) = label {
                writeln!(self.out, "{label:?}:")?;
            }
            for &inst in insts {
                self.out.write_str("  ")?;
                self.instruction(body, inst)?;
                self.name(names.get(&inst).copied())?;
                self.facts(body, inst)?;
                decorations.get(&inst).into_iter().flatten().try_for_each(|found| self.decoration(found))?;
                writeln!(self.out)?;
            }
        }
        Ok(())
    }

    fn instruction(&mut self, body: &Body, inst: InstId) -> fmt::Result {
        if !self.module.is_void(body[inst].ty) {
            write!(self.out, "{inst:?}: {} = ", self.module.display_type(body[inst].ty))?;
        }
        let operands = body.operands(inst);
        let (name, operands) = match body.code(inst) {
            Code::Core(op) => (grammar::instruction(op).name(), operands),
            Code::Library(math) => (math.name(), &operands[1..]),
            Code::Pseudo(pseudo) => (pseudo.name(), &operands[1..]),
        };
        self.out.write_str(name)?;
        self.operands(operands)?;
        body[inst].flags.iter_names().try_for_each(|(name, _)| write!(self.out, " {name}"))
    }

    /// What the side tables know of `inst`.
    fn facts(&mut self, body: &Body, inst: InstId) -> fmt::Result {
        if let Some(error) = body.max_error.get(&inst) {
            write!(self.out, " ulp {error}")?;
        }
        if let Some(range) = body.ranges.get(&inst) {
            write!(self.out, " range {} {}", range.start(), range.end())?;
        }
        if let Some(bytes) = body.dereferenceable.get(&inst) {
            write!(self.out, " dereferenceable {bytes}")?;
        }
        if let Some(&pointee) = body.pointees.get(&inst) {
            write!(self.out, " to {}", self.module.display_type(pointee))?;
        }
        if let Some(Location { file, line, column }) = self.module.sources.location(body[inst].origin) {
            self.out.write_str(" at ")?;
            self.string(file)?;
            write!(self.out, " {line} {column}")?;
        }
        Ok(())
    }

    /// Whether `name` can serve as a label: it is one word, and the label of nothing else.
    fn is_label(&self, name: StringId) -> bool {
        let text = &self.module[name];
        self.name_counts[&name] == 1
            && !text.is_empty()
            && !text.starts_with('%')
            && text.chars().all(is_in_word)
    }

    fn symbol(&mut self, name: Option<StringId>, id: impl fmt::Debug) -> fmt::Result {
        match name.filter(|&name| self.is_label(name)) {
            Some(name) => write!(self.out, "@{}", &self.module[name]),
            None => write!(self.out, "@%{id:?}"),
        }
    }

    fn symbol_details(
        &mut self,
        name: Option<StringId>,
        linkage: Linkage,
        retained: bool,
        decorations: &[Decoration],
    ) -> fmt::Result {
        self.name(name.filter(|&name| !self.is_label(name)))?;
        if linkage != Linkage::Internal {
            write!(self.out, " {linkage:?}")?;
        }
        if retained {
            self.out.write_str(" retained")?;
        }
        decorations.iter().try_for_each(|decoration| self.decoration(decoration))
    }

    fn name(&mut self, name: Option<StringId>) -> fmt::Result {
        let Some(name) = name else { return Ok(()) };
        self.out.write_str(" named ")?;
        self.string(name)
    }

    fn decoration(&mut self, decoration: &Decoration) -> fmt::Result {
        write!(self.out, " !{:?}", decoration.kind)?;
        self.operands(&decoration.operands)
    }

    fn string(&mut self, string: StringId) -> fmt::Result {
        self.out.write_char('"')?;
        for character in self.module[string].chars() {
            if character.is_ascii_control() || matches!(character, '"' | '\\') {
                write!(self.out, "\\{:02X}", u32::from(character))?;
            } else {
                self.out.write_char(character)?;
            }
        }
        self.out.write_char('"')
    }

    fn operands(&mut self, operands: &[Operand]) -> fmt::Result {
        self.out.write_str(if operands.is_empty() { "" } else { " " })?;
        self.list(operands)
    }

    fn list(&mut self, operands: &[Operand]) -> fmt::Result {
        for (position, &operand) in operands.iter().enumerate() {
            self.out.write_str(if position == 0 { "" } else { ", " })?;
            self.operand(operand)?;
        }
        Ok(())
    }

    fn operand(&mut self, operand: Operand) -> fmt::Result {
        let module = self.module;
        match operand {
            Operand::Value(Value::Inst(id)) => write!(self.out, "{id:?}"),
            Operand::Value(Value::Const(id)) => self.constant(id),
            Operand::Value(Value::Global(id)) => self.symbol(module.globals[id].name, id),
            Operand::Function(id) => self.symbol(module.functions[id].name, id),
            Operand::Type(id) => module.display_type(id).fmt(self.out),
            Operand::Block(id) => write!(self.out, "{id:?}"),
            Operand::Set(set) => write!(self.out, "{set:?}"),
            Operand::Math(math) => self.out.write_str(math.name()),
            Operand::Pseudo(pseudo) => self.out.write_str(pseudo.name()),
            Operand::Literal(word) => write!(self.out, "{word}"),
            Operand::String(id) => self.string(id),
            Operand::StringRef(id) => self.out.write_char('&').and_then(|()| self.string(id)),
        }
    }

    fn constant(&mut self, id: ConstId) -> fmt::Result {
        let module = self.module;
        let ty = module.display_type(module[id].ty);
        match module[id].kind {
            ConstantKind::Null => write!(self.out, "{ty} null"),
            ConstantKind::Undef => write!(self.out, "{ty} undef"),
            ConstantKind::Scalar(bits) if module.float_kind(module[id].ty).is_some() => {
                write!(self.out, "{ty} {bits:#x}")
            }
            ConstantKind::Scalar(bits) => write!(self.out, "{ty} {bits}"),
            ConstantKind::Composite(_) | ConstantKind::Instruction { .. } => write!(self.out, "{id:?}"),
        }
    }
}
