//! `shaders`: types the last pointers, and swaps the decorations and modes of kernels for those of shaders.

use spirv_llc_mir::spirv::{
    AddressingModel, Decoration as Kind, ExecutionMode as Mode, ExecutionModel, FunctionControl,
    GlslStd450Op, MemoryModel, StorageClass,
};
use spirv_llc_mir::{
    Body, Buffers, CallGraph, Decoration, ExecutionMode, Feature, Flags, FloatKind, FunctionId, InstId,
    InstructionSet, Mapping, Module, Op, Platform, Space, StructType, Type, operands,
};

/// The execution modes that change what a kernel computes. One that the device lacks is an error later.
const BINDING_MODES: [Mode; 4] =
    [Mode::LocalSize, Mode::DenormPreserve, Mode::DenormFlushToZero, Mode::RoundingModeRTZ];

/// The modes that give IEEE's arithmetic, each with the one by which a kernel can ask for the opposite.
const IEEE_MODES: [(Mode, Option<Mode>); 3] = [
    (Mode::SignedZeroInfNanPreserve, None),
    (Mode::RoundingModeRTE, Some(Mode::RoundingModeRTZ)),
    (Mode::DenormPreserve, Some(Mode::DenormFlushToZero)),
];

/// Runs the pass.
pub fn make_shaders(module: &mut Module) {
    // No structure is in memory that the host sees, so none needs a layout.
    let unpacked = |module: &mut Module, ty| match &module[ty] {
        Type::Struct(old) if old.packed => {
            module.intern_type(Type::Struct(StructType { packed: false, ..old.clone() }))
        }
        _ => ty,
    };
    if module.type_ids().any(|ty| matches!(&module[ty], Type::Struct(structure) if structure.packed)) {
        Mapping::of_types(module, unpacked).with_constants(module, |_, _, new| new).apply(module);
    }
    for id in module.globals.ids() {
        if module.space(module.globals[id].ty) == Some(Space::Input) {
            module.globals[id].ty = module.typed_pointer(StorageClass::Input, module.globals[id].held);
            module.globals[id].decorations.retain(|decoration| decoration.kind == Kind::BuiltIn);
        }
    }
    for id in module.definitions() {
        type_variables(module, id);
        let function = &mut module.functions[id];
        function.control &= FunctionControl::INLINE | FunctionControl::DONT_INLINE;
        function.decorations.clear();
        let strict = function.body.instructions().filter(|&inst| must_round_alone(&function.body, inst));
        function.body.decorations =
            strict.map(|inst| (inst, Decoration::new(Kind::NoContraction, &[]))).collect();
        if let Some(modes) = &mut function.entry_point {
            modes.retain(|mode| BINDING_MODES.contains(&mode.kind));
        }
    }
    control_floats(module);

    let has_addresses = module.target.vulkan().is_some_and(|vulkan| vulkan.buffers == Buffers::Addresses);
    module.source = None;
    module.platform = Some(Platform {
        execution_model: ExecutionModel::GLCompute,
        addressing_model: if has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        },
        memory_model: module.memory_model.unwrap_or(MemoryModel::GLSL450),
        library: InstructionSet::Glsl,
    });
}

fn type_variables(module: &mut Module, function: FunctionId) {
    let body = &module.functions[function].body;
    let opaque: Vec<_> =
        body.variables().filter_map(|variable| Some((variable, body.held_type(variable)?))).collect();
    for (variable, held) in opaque {
        let ty = module.typed_pointer(StorageClass::Function, held);
        let body = &mut module.functions[function].body;
        body.set_type(variable, ty);
        body.set_operands(variable, operands![StorageClass::Function as u32]);
    }
}

/// A driver may contract and reorder whatever is not decorated, so only the freedom to do both lets it.
fn must_round_alone(body: &Body, inst: InstId) -> bool {
    let rounds = match body[inst].op {
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FMod | Op::FNegate | Op::Dot => true,
        // Mesa would otherwise drop a conversion whose result is converted back.
        Op::FConvert | Op::ConvertSToF | Op::ConvertUToF => true,
        Op::ExtInst => {
            body.operands(inst).starts_with(&operands![InstructionSet::Glsl, GlslStd450Op::Fma as u32])
        }
        _ => false,
    };
    rounds && !body[inst].flags.contains(Flags::CONTRACT | Flags::REASSOCIATE)
}

/// Asks for IEEE's arithmetic, or for flushing, in each format that a kernel computes with, where the device can.
fn control_floats(module: &mut Module) {
    let calls = CallGraph::new(module);
    for kind in [FloatKind::Half, FloatKind::Float, FloatKind::Double] {
        let uses_kind = |&function: &FunctionId| {
            let body = &module.functions[function].body;
            body.instructions().any(|inst| module.float_kind(body[inst].ty) == Some(kind))
        };
        if !module.type_ids().any(|ty| module[ty] == Type::Float(kind)) {
            continue;
        }
        let reaches_kind = calls.leading_to(module.definitions().into_iter().filter(uses_kind));
        let mut wanted = IEEE_MODES.to_vec();
        if module.target.driver.flushed_widths.contains(&kind.bits()) {
            wanted.retain(|&(mode, _)| mode != Mode::DenormPreserve);
            wanted.push((Mode::DenormFlushToZero, Some(Mode::DenormPreserve)));
        }
        wanted.retain(|&(mode, _)| {
            Feature::controlling(mode, kind.bits()).is_some_and(|feature| module.target.offers(feature))
        });
        for kernel in module.kernels().into_iter().filter(|&kernel| reaches_kind[kernel]) {
            let (modes, spelt) = (module.functions[kernel].entry_point.get_or_insert_default(), |mode| {
                ExecutionMode::new(mode, &[kind.bits()])
            });
            for &(mode, opposite) in &wanted {
                if !opposite.is_some_and(|opposite| modes.contains(&spelt(opposite))) {
                    modes.push(spelt(mode));
                }
            }
        }
    }
}
