//! Guesses what pointer parameters point to. A good guess saves casts, and a poor one costs only those.

use rustc_hash::FxHashMap;
use spirv_llc_mir::TypeId;

use super::symbols::{Callee, Scope};
use crate::llvm::{self, Opcode::*};

/// How many instructions are searched for the first use of a pointer parameter.
const HINT_DISTANCE: usize = 64;

impl Scope<'_> {
    /// What the first uses of a function's parameters take them to point to.
    pub(super) fn pointee_hints(&mut self, function: llvm::Value) -> FxHashMap<llvm::Value, TypeId> {
        let mut hints = FxHashMap::default();
        let mut open = function.params().filter(|param| param.ty().is_pointer()).count();
        let mut instructions = function.blocks().flat_map(llvm::Block::instructions).take(HINT_DISTANCE);
        while let Some(inst) = instructions.next().filter(|_| open > 0) {
            let (pointer, pointee) = match inst.opcode() {
                LLVMLoad | LLVMAtomicRMW => (inst.operand(0), inst.ty()),
                LLVMStore => (inst.operand(1), inst.operand(0).ty()),
                LLVMGetElementPtr => (inst.operand(0), inst.source_element_type()),
                LLVMCall => {
                    for (arg, pointee) in self.pointees_of_call(inst) {
                        hints.entry(arg).or_insert(pointee);
                    }
                    continue;
                }
                _ => continue,
            };
            if pointer.kind() == llvm::ValueKind::LLVMArgumentValueKind
                && !hints.contains_key(&pointer)
                && let Ok(pointee) = self.memory_type(pointee)
            {
                hints.insert(pointer, pointee);
                open -= 1;
            }
        }
        hints
    }

    /// The pointees that the callee of `call` is known or likely to want for its arguments.
    fn pointees_of_call(&mut self, call: llvm::Value) -> Vec<(llvm::Value, TypeId)> {
        let callee = call.callee();
        if let Some(Ok(Callee::Function(id))) = self.symbols.callees.get(&callee) {
            let params =
                self.module.signature(self.module.functions[*id].ty).map_or(&[][..], |(_, params)| params);
            let pointee = |(arg, &param)| Some((arg, self.module.pointer_parts(param)?.1));
            return call.args().zip(params).filter_map(pointee).collect();
        }
        let is_declared = callee.kind() == llvm::ValueKind::LLVMFunctionValueKind && callee.is_declaration();
        let pointer =
            call.args().find(|arg| is_declared && arg.ty().is_pointer() && arg.ty().address_space() != 0);
        if let Some(builtin) = pointer.and_then(|_| self.symbols.builtin(callee)) {
            let pointee = |(index, arg)| Some((arg, builtin.pointee(index, self.module)?));
            let mangled: Vec<_> = call.args().enumerate().filter_map(pointee).collect();
            if !mangled.is_empty() {
                return mangled;
            }
        }
        // Any other function that returns numbers and takes a pointer mostly reads them there.
        let number =
            pointer.and_then(|_| self.value_type(call.ty()).ok()).map(|result| self.module.scalar(result));
        pointer.zip(number.filter(|&number| self.module.scalar_bits(number).is_some())).into_iter().collect()
    }
}
