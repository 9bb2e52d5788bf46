//! `spirv.ExecutionMode`, and the kernel attributes of `SPV_INTEL_kernel_attributes`.

use rustc_hash::FxHashMap;
use spirv_llc_grammar::{Entry, Kind};
use spirv_llc_mir::spirv::ExecutionMode::{self as Mode, *};
use spirv_llc_mir::spirv::FPFastMathMode;
use spirv_llc_mir::{ExecutionMode, Extension, FunctionId, LowerError, Operand, Type};

use super::fields::{enumerant, is_fast_math_mode, malformed};
use crate::llvm::{self, Metadata};
use crate::lower::error::{Blame, Result};
use crate::lower::symbols::Scope;

/// The attachments of a kernel that hold the operands of a mode. Those left out are 1.
const ATTRIBUTES: [(&str, Mode); 5] = [
    ("max_work_group_size", MaxWorkgroupSizeINTEL),
    ("max_global_work_dim", MaxWorkDimINTEL),
    ("no_global_work_offset", NoGlobalOffsetINTEL),
    ("num_simd_work_items", NumSIMDWorkitemsINTEL),
    ("scheduler_target_fmax_mhz", SchedulerTargetFmaxMhzINTEL),
];

/// Whether a kernel computes the same without `mode`, which only advises or permits.
fn is_hint(mode: Mode) -> bool {
    ATTRIBUTES.iter().any(|&(_, attribute)| attribute == mode)
        || matches!(
            mode,
            LocalSizeHint
                | LocalSizeHintId
                | VecTypeHint
                | FPFastMathDefault
                | MaximallyReconvergesKHR
                | StreamingInterfaceINTEL
                | RegisterMapInterfaceINTEL
                | MaximumRegistersINTEL
                | MaximumRegistersIdINTEL
                | NamedMaximumRegistersINTEL
        )
}

/// Whether `mode` changes how a kernel runs or what it computes.
fn is_binding(mode: Mode) -> bool {
    matches!(
        mode,
        LocalSize
            | LocalSizeId
            | SubgroupSize
            | SubgroupsPerWorkgroup
            | SubgroupsPerWorkgroupId
            | Initializer
            | Finalizer
            | ContractionOff
            | DenormPreserve
            | DenormFlushToZero
            | SignedZeroInfNanPreserve
            | RoundingModeRTE
            | RoundingModeRTZ
            | RoundingModeRTPINTEL
            | RoundingModeRTNINTEL
            | FloatingPointModeALTINTEL
            | FloatingPointModeIEEEINTEL
            | SharedLocalMemorySizeINTEL
            | NamedBarrierCountINTEL
    )
}

/// What `mode` decides, and for which floats. A kernel has one mode for each.
fn topic(mode: &ExecutionMode) -> (Mode, Option<Operand>) {
    let floats = mode.operands.first().copied();
    match mode.kind {
        DenormPreserve | DenormFlushToZero => (DenormPreserve, floats),
        RoundingModeRTE | RoundingModeRTZ | RoundingModeRTPINTEL | RoundingModeRTNINTEL => {
            (RoundingModeRTE, floats)
        }
        FloatingPointModeALTINTEL | FloatingPointModeIEEEINTEL => (FloatingPointModeALTINTEL, floats),
        SignedZeroInfNanPreserve | FPFastMathDefault => (mode.kind, floats),
        LocalSizeId => (LocalSize, None),
        kind => (kind, None),
    }
}

/// The nodes of `spirv.ExecutionMode` that are about each function.
pub(in crate::lower) type StatedModes<'ir> = FxHashMap<llvm::Value<'ir>, Vec<Metadata<'ir>>>;

pub(in crate::lower) fn stated_modes(ir: llvm::Module<'_>) -> StatedModes<'_> {
    let mut modes = StatedModes::default();
    for node in ir.named_metadata(c"spirv.ExecutionMode") {
        // The optimiser leaves a null where it deletes a function.
        if let Some(kernel) = node.operands().first().and_then(|field| field.as_value()) {
            modes.entry(kernel).or_default().push(node);
        }
    }
    modes
}

impl<'ir> Scope<'_, 'ir> {
    /// Gives the entry point `id` the modes that metadata states for `kernel`.
    pub(in crate::lower) fn read_execution_modes(
        &mut self,
        kernel: llvm::Value<'ir>,
        id: FunctionId,
    ) -> Result<()> {
        if self.module.target.has(Extension::IntelKernelAttributes) && kernel.is_kernel() {
            self.read_attributes(kernel, id)?;
        }
        for node in self.symbols.stated_modes.remove(&kernel).unwrap_or_default() {
            let fields = node.operands();
            let added = enumerant(Kind::ExecutionMode, &fields[1..]).and_then(|(entry, fields)| {
                let operands = self.parameters(entry, fields)?;
                self.add_mode(id, entry, &operands)
            });
            self.progress.record(added.blame(kernel));
        }
        Ok(())
    }

    fn read_attributes(&mut self, kernel: llvm::Value<'ir>, id: FunctionId) -> Result<()> {
        for (name, mode) in ATTRIBUTES {
            let node = kernel.global_metadata(self.symbols.ir.metadata_kind(name));
            let Some((node, entry)) = node.zip(Kind::ExecutionMode.entry(mode as u32)) else { continue };
            let given: Option<Vec<_>> =
                node.operands().into_iter().map(|field| field.as_u32().map(Operand::Literal)).collect();
            let count = entry.operands().len();
            let mut operands = given
                .filter(|given| given.len() <= count)
                .ok_or_else(|| malformed(format!("{name} holds at most {count} integers")))?;
            operands.resize(count, Operand::Literal(1));
            self.add_mode(id, entry, &operands)?;
        }
        Ok(())
    }

    /// Gives the kernel `id` the mode `entry`, in place of any that decides the same.
    fn add_mode(&mut self, id: FunctionId, entry: &Entry, operands: &[Operand]) -> Result<()> {
        let kind = Mode::from_u32(entry.value()).filter(|&kind| is_hint(kind) || is_binding(kind));
        let kind = kind.ok_or_else(|| {
            LowerError::unsupported(format!("a kernel with the execution mode {}", entry.name()))
        })?;
        let number = |operand: &Operand| {
            operand.literal().or_else(|| Some(self.module.constant_bits(operand.value()?)? as u32))
        };
        let is_valid = match (kind, operands) {
            (FPFastMathDefault, [Operand::Type(ty), flags]) => {
                matches!(self.module[*ty], Type::Float(_))
                    && number(flags).is_some_and(|flags| {
                        is_fast_math_mode(flags) && flags & FPFastMathMode::FAST.bits() == 0
                    })
            }
            (FPFastMathDefault, _) => false,
            (LocalSize | LocalSizeId, _) => operands
                .iter()
                .try_fold(1u32, |all, size| all.checked_mul(number(size)?))
                .is_some_and(|all| all != 0),
            _ => operands.iter().all(|operand| number(operand).is_some()),
        };
        if !is_valid {
            return Err(malformed(format!("the operands of {} are not valid", entry.name())));
        }
        if is_hint(kind) && !self.module.target.supports(entry) {
            return Ok(());
        }
        let mode = ExecutionMode { kind, operands: operands.into() };
        let modes = self.module.functions[id].entry_point.get_or_insert_default();
        modes.retain(|earlier| topic(earlier) != topic(&mode));
        modes.push(mode);
        // These two may not stand beside a default for fast math, which only ever permits.
        if modes.iter().any(|mode| matches!(mode.kind, ContractionOff | SignedZeroInfNanPreserve)) {
            modes.retain(|mode| mode.kind != FPFastMathDefault);
        }
        Ok(())
    }
}
