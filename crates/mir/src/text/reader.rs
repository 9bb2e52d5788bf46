//! Reads types, constants and operands.

use rustc_hash::FxHashMap;
use spirv::{AccessQualifier, Dim, ImageFormat, Op, StorageClass};
use spirv_llc_grammar::Kind;

use super::lexer::{Line, Parsed};
use crate::{
    ConstId, Decoration, FloatKind, ImageType, InstructionSet, Module, Operand, Sharing, Space, StringId,
    StructType, Type, TypeId, Value,
};

/// How deeply one line may nest types.
const MAX_DEPTH: u32 = 64;

const SIMPLE_TYPES: [(&str, Type); 6] = [
    ("void", Type::Void),
    ("bool", Type::Bool),
    ("half", Type::Float(FloatKind::Half)),
    ("bfloat", Type::Float(FloatKind::BFloat)),
    ("float", Type::Float(FloatKind::Float)),
    ("double", Type::Float(FloatKind::Double)),
];

/// The module so far, and what the labels in the text stand for.
pub(super) struct Reader<'t> {
    pub(super) module: Module,
    pub(super) labels: FxHashMap<&'t str, Operand>,
    depth: u32,
}

/// Whether `token` is `prefix` and a number.
pub(super) fn is_numbered(token: &str, prefix: &str) -> bool {
    token.strip_prefix(prefix).is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The enumerant of `kind` that the next token names.
pub(super) fn enumerant<T>(line: &mut Line<'_>, kind: Kind, from_number: fn(u32) -> Option<T>) -> Parsed<T> {
    line.read(&format!("a {kind:?}"), |name| from_number(kind.named(name)?.value()))
}

pub(super) fn instruction_set(token: &str) -> Option<InstructionSet> {
    InstructionSet::ALL.into_iter().find(|set| format!("{set:?}") == token)
}

impl<'t> Reader<'t> {
    pub(super) fn new(module: Module) -> Self {
        Self { module, labels: FxHashMap::default(), depth: 0 }
    }

    pub(super) fn define(&mut self, label: &'t str, meaning: impl Into<Operand>) -> Parsed<()> {
        match self.labels.insert(label, meaning.into()) {
            Some(_) => Err(format!("'{label}' is defined twice")),
            None => Ok(()),
        }
    }

    pub(super) fn string(&mut self, line: &mut Line<'t>) -> Parsed<StringId> {
        line.string().map(|text| self.module.intern_string(&text))
    }

    fn starts_type(token: &str) -> bool {
        matches!(token, "<" | "[" | "{" | "ptr")
            || is_numbered(token, "i")
            || is_numbered(token, "type")
            || SIMPLE_TYPES.iter().any(|&(name, _)| name == token)
    }

    pub(super) fn ty(&mut self, line: &mut Line<'t>) -> Parsed<TypeId> {
        if self.depth == MAX_DEPTH {
            return Err("the type nests too deeply".to_owned());
        }
        self.depth += 1;
        let ty = self.nested_type(line);
        self.depth -= 1;
        ty
    }

    fn nested_type(&mut self, line: &mut Line<'t>) -> Parsed<TypeId> {
        let token = line.next();
        let width = token.strip_prefix('i').and_then(|bits| bits.parse().ok());
        let ty = match (token, width, self.labels.get(token)) {
            (.., Some(&Operand::Type(ty))) => return Ok(ty),
            (_, Some(bits @ 1..=64), _) => Type::Int(bits),
            ("<", ..) => {
                let lanes =
                    line.read("2 to 16 lanes", |lanes| lanes.parse().ok().filter(|n| (2..=16).contains(n)))?;
                Type::Vector { element: self.element(line, ">")?, lanes }
            }
            ("[", ..) if is_numbered(line.peek(), "const") => {
                let length = self.constant(line)?;
                Type::Array { element: self.element(line, "]")?, length }
            }
            ("[", ..) => {
                let (length, element) = (line.number()?, self.element(line, "]")?);
                return Ok(self.module.array_type(element, length));
            }
            ("interface_block", ..) => Type::Block { member: self.ty(line)?, sharing: Sharing::Plain },
            ("coherent_block", ..) => Type::Block { member: self.ty(line)?, sharing: Sharing::Coherent },
            ("invariant_block", ..) => Type::Block { member: self.ty(line)?, sharing: Sharing::Invariant },
            ("{", ..) => Type::Struct(self.structure(line)?),
            ("ptr", ..) => self.pointer(line)?,
            _ => match SIMPLE_TYPES.iter().find(|&&(name, _)| name == token) {
                Some((_, ty)) => ty.clone(),
                None => self.declared_type(token, line)?,
            },
        };
        Ok(self.module.intern_type(ty))
    }

    fn element(&mut self, line: &mut Line<'t>, closing: &str) -> Parsed<TypeId> {
        line.expect("x")?;
        let element = self.ty(line)?;
        line.expect(closing).map(|()| element)
    }

    fn structure(&mut self, line: &mut Line<'t>) -> Parsed<StructType> {
        let members = types(&self.operands(line)?)?;
        line.expect("}")?;
        let packed = line.accept("packed");
        let name = if line.accept("named") { Some(self.string(line)?) } else { None };
        Ok(StructType { members, packed, name })
    }

    fn pointer(&mut self, line: &mut Line<'t>) -> Parsed<Type> {
        line.expect("(")?;
        let ty = if let Some(&(space, _)) = Space::NAMES.iter().find(|(_, name)| line.accept(name)) {
            Type::Pointer(space)
        } else {
            let class = enumerant(line, Kind::StorageClass, StorageClass::from_u32)?;
            line.expect(",")?;
            Type::TypedPointer { class, pointee: self.ty(line)? }
        };
        line.expect(")").map(|()| ty)
    }

    /// A type that is spelt as the instruction `name` that declares it.
    fn declared_type(&mut self, name: &str, line: &mut Line<'t>) -> Parsed<Type> {
        let op = Kind::Op
            .named(name)
            .filter(|_| name.starts_with("Type"))
            .and_then(|entry| Op::from_u32(entry.value()));
        let op = op.ok_or_else(|| format!("expected a type, found '{name}'"))?;
        let operands = self.operands(line)?;
        match (op, &operands[..]) {
            (Op::TypeFunction, [Operand::Type(result), params @ ..]) => {
                Ok(Type::Function { result: *result, params: types(params)? })
            }
            (Op::TypeArray | Op::TypeRuntimeArray, [Operand::Type(element), length @ ..]) => {
                Ok(Type::StridedArray {
                    element: *element,
                    length: length.first().and_then(|length| length.constant()),
                })
            }
            (Op::TypeImage, _) => {
                image(&operands).map(Type::Image).ok_or_else(|| "expected an image".to_owned())
            }
            _ => Ok(Type::Handle { op, operands: operands.into() }),
        }
    }

    pub(super) fn constant(&mut self, line: &mut Line<'t>) -> Parsed<ConstId> {
        match self.operand(line)? {
            Some(Operand::Value(Value::Const(constant))) => Ok(constant),
            _ => Err("expected a constant".to_owned()),
        }
    }

    /// Operands with commas between them; there may be none.
    pub(super) fn operands(&mut self, line: &mut Line<'t>) -> Parsed<Vec<Operand>> {
        let mut operands = Vec::from_iter(self.operand(line)?);
        while !operands.is_empty() && line.accept(",") {
            operands.push(
                self.operand(line)?.ok_or_else(|| format!("expected an operand, found '{}'", line.peek()))?,
            );
        }
        Ok(operands)
    }

    /// The next operand, unless something else comes next.
    fn operand(&mut self, line: &mut Line<'t>) -> Parsed<Option<Operand>> {
        let token = line.peek();
        let is_label =
            token.starts_with(['%', '@']) || is_numbered(token, "const") || is_numbered(token, "block");
        Ok(Some(if is_label {
            *self.labels.get(line.next()).ok_or_else(|| format!("'{token}' is not defined"))?
        } else if Self::starts_type(token) {
            let ty = self.ty(line)?;
            self.simple_constant(ty, line)?.map_or(ty.into(), Operand::from)
        } else if token.starts_with(|first: char| first.is_ascii_digit()) {
            Operand::Literal(line.number()?)
        } else if token == "\"" {
            Operand::String(self.string(line)?)
        } else if line.accept("&") {
            Operand::StringRef(self.string(line)?)
        } else if let Some(set) = instruction_set(token) {
            line.next();
            set.into()
        } else {
            return Ok(None);
        }))
    }

    /// The constant of type `ty` whose value comes next, if one does.
    fn simple_constant(&mut self, ty: TypeId, line: &mut Line<'t>) -> Parsed<Option<ConstId>> {
        if line.accept("null") {
            return Ok(Some(self.module.null(ty)));
        }
        if line.accept("undef") {
            return Ok(Some(self.module.undef(ty)));
        }
        let is_scalar = matches!(self.module[ty], Type::Bool | Type::Int(_) | Type::Float(_));
        if !is_scalar || !line.peek().starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            return Ok(None);
        }
        let bits = line.read("a number", |token| match token.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => token.parse::<i128>().ok().map(|number| number as u64),
        })?;
        Ok(Some(self.module.scalar_constant(ty, bits)))
    }

    /// A decoration, after its `!`.
    pub(super) fn decoration(&mut self, line: &mut Line<'t>) -> Parsed<Decoration> {
        let kind = enumerant(line, Kind::Decoration, spirv::Decoration::from_u32)?;
        Ok(Decoration { kind, operands: self.operands(line)?.into() })
    }
}

fn types(operands: &[Operand]) -> Parsed<Box<[TypeId]>> {
    operands.iter().map(|operand| operand.ty().ok_or_else(|| "expected a type".to_owned())).collect()
}

fn image(operands: &[Operand]) -> Option<ImageType> {
    let (sampled_type, rest) = operands.split_first()?;
    let words: Vec<_> = rest.iter().map(|word| word.literal()).collect::<Option<_>>()?;
    let [dim, depth, arrayed, multisampled, sampled, format, ref access @ ..] = words[..] else {
        return None;
    };
    Some(ImageType {
        sampled_type: sampled_type.ty()?,
        dim: Dim::from_u32(dim)?,
        depth: depth as u8,
        arrayed: arrayed != 0,
        multisampled: multisampled != 0,
        sampled: sampled as u8,
        format: ImageFormat::from_u32(format)?,
        access: AccessQualifier::from_u32(access.first().copied().unwrap_or_default())?,
    })
}
