//! Entry points, and the metadata that clang attaches to kernels and modules.

use spirv_llc_legalize::{Kind, Legalizer, Ty, Typed};
use spirv_llc_mir::spirv::{self, ExecutionMode as Mode, SourceLanguage};
use spirv_llc_mir::{
    Builder, DeclaredArgument, Decoration, ExecutionMode, FloatKind, FunctionId, LowerError, Module, Operand,
    Type,
};

use super::error::Result;
use super::keys::Keys;
use super::names::{intern_name, text};
use super::symbols::Scope;
use crate::llvm::{self, Metadata};

/// The scalar types of OpenCL C, in the order of their numbers in `VecTypeHint`.
const SCALARS: [(&str, Type); 7] = [
    ("char", Type::Int(8)),
    ("short", Type::Int(16)),
    ("int", Type::Int(32)),
    ("long", Type::Int(64)),
    ("half", Type::Float(FloatKind::Half)),
    ("float", Type::Float(FloatKind::Float)),
    ("double", Type::Float(FloatKind::Double)),
];

/// Sets the language for `OpSource`.
pub(super) fn read_source(ir: llvm::Module, module: &mut Module) {
    let languages = [
        (c"opencl.cxx.version", SourceLanguage::CPP_for_OpenCL),
        (c"opencl.ocl.version", SourceLanguage::OpenCL_C),
    ];
    let source = languages.into_iter().find_map(|(name, language)| {
        // HIP states the version 0.0, for which drivers would choose the library of OpenCL 1.
        let [major @ (1..), minor, ref revision @ ..] = numbers(*ir.named_metadata(name).first()?)?[..]
        else {
            return None;
        };
        let version = major.checked_mul(100)?.checked_add(minor)?.checked_mul(1000)?;
        Some((language, version.checked_add(revision.first().copied().unwrap_or(0))?))
    });
    module.source = source;
}

fn numbers(node: Metadata) -> Option<Vec<u32>> {
    node.operands().into_iter().map(Metadata::as_u32).collect()
}

/// The string that the metadata `kind` of a kernel has for each parameter.
pub(super) fn argument_strings(
    kernel: llvm::Value<'_>,
    kind: llvm::MetadataKind,
) -> impl Iterator<Item = &[u8]> {
    let node = kernel.is_kernel().then(|| kernel.global_metadata(kind)).flatten();
    node.map(Metadata::operands).into_iter().flatten().map(|operand| operand.as_bytes().unwrap_or_default())
}

/// Records the scalars that the source of `kernel`, the function at hand, declares its parameters to point to.
pub(super) fn record_pointees(kernel: llvm::Value, keys: &Keys, b: &mut Builder) {
    let names = kernel.params().zip(argument_strings(kernel, keys.kernel_arg_base_type));
    for (index, (param, name)) in names.enumerate() {
        let name = name.strip_suffix(b"*").map(|name| name.strip_prefix(b"u").unwrap_or(name));
        // An unused parameter should not make the module ask for a capability.
        if let Some((_, scalar)) = SCALARS.iter().find(|(known, _)| Some(known.as_bytes()) == name)
            && param.ty().is_pointer()
            && param.users().next().is_some()
        {
            let (param, pointee) = (b.body.params()[index], b.intern_type(scalar.clone()));
            b.body.pointees.entry(param).or_insert(pointee);
        }
    }
}

/// How the source declares the parameters of `kernel`. Only `-cl-kernel-arg-info` has clang name them too.
fn declared_arguments(
    kernel: llvm::Value,
    keys: &Keys,
    module: &mut Module,
) -> Option<Vec<DeclaredArgument>> {
    /// `CL_KERNEL_ARG_ADDRESS_*`, for the private, global, constant and local address space.
    const SPACES: [u32; 4] = [0x119E, 0x119B, 0x119D, 0x119C];
    const ACCESSES: [(&str, u32); 4] =
        [("read_only", 0x11A0), ("write_only", 0x11A1), ("read_write", 0x11A2), ("none", 0x11A3)];
    const QUALIFIERS: [(&str, u32); 4] = [("const", 1), ("restrict", 2), ("volatile", 4), ("pipe", 8)];
    let bits = |table: &[(&str, u32)], words: &[u8]| {
        table.iter().filter(|row| text(words).contains(row.0)).map(|row| row.1).sum()
    };

    kernel.global_metadata(keys.kernel_arg_name)?;
    let spaces = numbers(kernel.global_metadata(keys.kernel_arg_addr_space)?)?;
    let strings = |kind| argument_strings(kernel, kind);
    let details = strings(keys.kernel_arg_access_qual).zip(strings(keys.kernel_arg_type_qual));
    let mut arguments = Vec::new();
    for ((type_name, space), (access, qualifiers)) in strings(keys.kernel_arg_type).zip(spaces).zip(details) {
        let qualifiers =
            [*SPACES.get(space as usize)?, bits(&ACCESSES, access), bits(&QUALIFIERS, qualifiers)];
        arguments.push(DeclaredArgument { type_name: intern_name(module, type_name)?, qualifiers });
    }
    Some(arguments)
}

/// Parameter `index` of the function at hand, in value form. An entry point gets it in memory form.
pub(super) fn argument(legalizer: &mut Legalizer, index: usize, ty: Ty) -> Result<Typed> {
    let (param, function) = (legalizer.b.param(index), &legalizer.b.functions[legalizer.b.function()]);
    let value = if function.entry_point.is_some() { legalizer.value_form(param, ty)? } else { param };
    Ok(Typed { value, ty })
}

impl<'ir> Scope<'_, 'ir> {
    pub(super) fn declare_entry_point(&mut self, kernel: llvm::Value<'ir>) -> Result<FunctionId> {
        let id = self.declare_function(kernel, true)?;
        if kernel.symbol_name().is_empty()
            || kernel.value_type().result().kind() != llvm::TypeKind::LLVMVoidTypeKind
        {
            return Err(LowerError::unsupported("a kernel that has a result or no name"));
        }
        self.module.functions[id].name = intern_name(self.module, self.symbols.selection.kernel_name(kernel));
        self.module.functions[id].entry_point = Some(Vec::new());
        self.progress.entry_points.insert(self.symbols.number(kernel), id);
        Ok(id)
    }

    /// Gives the entry point `id` what the metadata of `kernel` says.
    pub(super) fn describe_entry_point(&mut self, kernel: llvm::Value<'ir>, id: FunctionId) -> Result<()> {
        let keys = &self.symbols.keys;
        if self.module.target.vulkan().is_some() {
            self.module.functions[id].declared_arguments =
                declared_arguments(kernel, keys, self.module).unwrap_or_default();
        }
        let sizes = [
            (keys.reqd_work_group_size, Mode::LocalSize, 3),
            (keys.work_group_size_hint, Mode::LocalSizeHint, 3),
            (keys.intel_reqd_sub_group_size, Mode::SubgroupSize, 1),
        ];
        let (vector_hint, names, qualifiers) =
            (keys.vec_type_hint, keys.kernel_arg_name, keys.kernel_arg_type_qual);
        let mut modes = Vec::new();
        for (node, mode, count) in sizes
            .into_iter()
            .filter_map(|(kind, mode, count)| Some((kernel.global_metadata(kind)?, mode, count)))
        {
            let mut sizes =
                numbers(node).filter(|sizes| (1..=count).contains(&sizes.len())).ok_or_else(|| {
                    LowerError::Malformed(format!(
                        "the metadata for the execution mode {mode:?} must hold 1 to {count} integers"
                    ))
                })?;
            if mode == Mode::LocalSize && sizes.contains(&0) {
                return Err(LowerError::Malformed("reqd_work_group_size has a size of zero".to_owned()));
            }
            sizes.resize(count, 1);
            modes.push(ExecutionMode::new(mode, &sizes));
        }
        modes.extend(kernel.global_metadata(vector_hint).and_then(|node| self.vector_hint(node)));

        let unnamed = kernel
            .params()
            .zip(self.module.functions[id].body.params().to_vec())
            .zip(argument_strings(kernel, names));
        let names: Vec<_> = unnamed
            .filter(|((param, _), _)| param.name().is_empty())
            .filter_map(|((_, inst), name)| Some((inst, intern_name(self.module, name)?)))
            .collect();
        let function = &mut self.module.functions[id];
        function.body.names.extend(names);
        for ((param, inst), qualifiers) in
            kernel.params().zip(function.body.params().to_vec()).zip(argument_strings(kernel, qualifiers))
        {
            if param.ty().is_pointer() && text(qualifiers).contains("volatile") {
                function.body.decorations.push((inst, Decoration::new(spirv::Decoration::Volatile, &[])));
            }
        }
        function.entry_point = Some(modes);
        self.read_execution_modes(kernel, id)
    }

    fn vector_hint(&mut self, node: Metadata<'ir>) -> Option<ExecutionMode> {
        let ty = self.ty(node.operands().first()?.as_value()?.ty()).ok()?;
        let lanes = if let Kind::Vector { lanes, .. } = self.types[ty].kind { lanes } else { 0 };
        let scalar = &self.module[self.types[self.types.scalar(ty)].value];
        let number = SCALARS.iter().position(|(_, known)| known == scalar)? as u32;
        let mut hint = ExecutionMode::new(Mode::VecTypeHint, &[lanes << 16 | number]);
        // The mode has no sign. On Vulkan it only serves the reflection, which names the type.
        if self.module.target.vulkan().is_some() {
            hint.operands.extend(node.operands().get(1).and_then(|sign| sign.as_u32()).map(Operand::Literal));
        }
        Some(hint)
    }
}
