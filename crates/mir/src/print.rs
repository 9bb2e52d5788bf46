//! The MIR as text, for people. Nothing reads it back.

use std::fmt::{self, Display, Formatter};

use crate::{
    Body, ConstId, ConstantKind, Declaration, Decoration, Flags, Function, FunctionId, InstId, Module,
    Operand, StringId, Type, TypeId, Value,
};

impl Module {
    /// `ty` in short. Only a vector or pointer spells out what it is made of.
    pub fn display_type(&self, ty: TypeId) -> impl Display {
        fmt::from_fn(move |f| self.write_type(f, ty))
    }

    /// One instruction of `body`, on one line.
    pub fn display_inst(&self, body: &Body, inst: InstId) -> impl Display {
        fmt::from_fn(move |f| self.write_inst(f, body, inst))
    }

    fn write_type(&self, f: &mut Formatter<'_>, ty: TypeId) -> fmt::Result {
        match self[ty] {
            Type::Void => f.write_str("void"),
            Type::Bool => f.write_str("bool"),
            Type::Int(bits) => write!(f, "i{bits}"),
            Type::Float(kind) => f.write_str(&format!("{kind:?}").to_lowercase()),
            Type::Vector { element, lanes } => write!(f, "<{lanes} x {}>", self.display_type(element)),
            Type::Pointer { class, pointee } => write!(f, "{class:?}*{}", self.display_type(pointee)),
            _ => write!(f, "{ty:?}"),
        }
    }

    fn write_constant(&self, f: &mut Formatter<'_>, id: ConstId) -> fmt::Result {
        let ty = self.display_type(self[id].ty);
        match self[id].kind {
            ConstantKind::Null => write!(f, "{ty} null"),
            ConstantKind::Undef => write!(f, "{ty} undef"),
            ConstantKind::Scalar(bits) if self.float_kind(self[id].ty).is_some() => {
                write!(f, "{ty} {bits:#x}")
            }
            ConstantKind::Scalar(bits) => write!(f, "{ty} {bits}"),
            ConstantKind::Composite(_) | ConstantKind::Instruction { .. } => write!(f, "{id:?}"),
        }
    }

    fn write_symbol(
        &self,
        f: &mut Formatter<'_>,
        name: Option<StringId>,
        id: impl fmt::Debug,
    ) -> fmt::Result {
        match name {
            Some(name) => write!(f, "@{}", &self[name]),
            None => write!(f, "@{id:?}"),
        }
    }

    fn write_operands(&self, f: &mut Formatter<'_>, operands: &[Operand]) -> fmt::Result {
        for (position, &operand) in operands.iter().enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            match operand {
                Operand::Value(Value::Inst(id)) => write!(f, "{id:?}"),
                Operand::Value(Value::Const(id)) => self.write_constant(f, id),
                Operand::Value(Value::Global(id)) => self.write_symbol(f, self.globals[id].name, id),
                Operand::Function(id) => self.write_symbol(f, self.functions[id].name, id),
                Operand::Type(id) => self.write_type(f, id),
                Operand::Block(id) => write!(f, "{id:?}"),
                Operand::Set(set) => write!(f, "{set:?}"),
                Operand::Literal(word) => write!(f, "{word}"),
                Operand::String(id) | Operand::StringRef(id) => write!(f, "{:?}", &self[id]),
            }?;
        }
        Ok(())
    }

    fn write_decorations(&self, f: &mut Formatter<'_>, decorations: &[Decoration]) -> fmt::Result {
        decorations.iter().try_for_each(|decoration| {
            write!(f, " !{:?}", decoration.kind)?;
            self.write_operands(f, &decoration.operands)
        })
    }

    fn write_declaration(&self, f: &mut Formatter<'_>, declaration: &Declaration) -> fmt::Result {
        if let Some(ty) = declaration.ty {
            write!(f, ": {}", self.display_type(ty))?;
        }
        write!(f, " = {:?}", declaration.op)?;
        self.write_operands(f, &declaration.operands)
    }

    fn write_inst(&self, f: &mut Formatter<'_>, body: &Body, inst: InstId) -> fmt::Result {
        if !self.is_void(body[inst].ty) {
            write!(f, "{inst:?}: {} = ", self.display_type(body[inst].ty))?;
        }
        write!(f, "{:?}", body[inst].op)?;
        let operands = body.operands(inst);
        match body.extended_op(inst) {
            Some(op) => write!(f, " {op:?}").and_then(|()| self.write_operands(f, &operands[2..])),
            None => self.write_operands(f, operands),
        }?;
        (body[inst].flags - Flags::GLUE).iter_names().try_for_each(|(name, _)| write!(f, " {name}"))
    }

    fn write_function(&self, f: &mut Formatter<'_>, id: FunctionId, function: &Function) -> fmt::Result {
        let body = &function.body;
        write!(f, "\n{} ", if function.entry_point.is_some() { "kernel" } else { "function" })?;
        self.write_symbol(f, function.name, id)?;
        write!(f, ": {:?} {:?}", function.ty, function.linkage)?;
        self.write_decorations(f, &function.decorations)?;
        writeln!(f)?;
        for param in body.params() {
            writeln!(f, "  {}", self.display_inst(body, param))?;
        }
        for &block in &body.layout {
            writeln!(f, "{block:?}:")?;
            body.blocks[block]
                .iter()
                .try_for_each(|&inst| writeln!(f, "  {}", self.display_inst(body, inst)))?;
        }
        body.decorations.iter().try_for_each(|(inst, decoration)| {
            write!(f, "  {inst:?}")?;
            self.write_decorations(f, std::slice::from_ref(decoration))?;
            writeln!(f)
        })
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for id in self.type_ids() {
            if let Type::Array { .. }
            | Type::Struct(_)
            | Type::Function { .. }
            | Type::Image(_)
            | Type::Handle { .. } = self[id]
            {
                write!(f, "{id:?}")?;
                self.write_declaration(f, &self.type_declaration(id))?;
                writeln!(f)?;
            }
        }
        for id in self.constant_ids() {
            if let ConstantKind::Composite(_) | ConstantKind::Instruction { .. } = self[id].kind {
                write!(f, "{id:?}")?;
                self.write_declaration(f, &self.constant_declaration(id))?;
                writeln!(f)?;
            }
        }
        for (id, global) in self.globals.iter() {
            self.write_symbol(f, global.name, id)?;
            self.write_declaration(f, &self.global_declaration(id))?;
            self.write_decorations(f, &global.decorations)?;
            writeln!(f, " {:?}", global.linkage)?;
        }
        self.functions.iter().try_for_each(|(id, function)| self.write_function(f, id, function))
    }
}
