//! Turns the parameters of each kernel into what a Vulkan host can set, and says so in the reflection.
//!
//! Values and device addresses are push constants, or a uniform buffer if they do not fit. A buffer in a slot and
//! local memory become variables with a [`Home`].

use spirv_llc_mir::spirv::{Decoration as Kind, FunctionParameterAttribute as Attribute, StorageClass};
use spirv_llc_mir::{
    Access, Builder, ConstId, Cursor, Decoration, FunctionId, GlobalId, InstId, LowerError, Module, Op,
    Operand, Origin, Report, Site, Space, StringId, Table, Type, TypeId, Value, operands,
};

use super::accesses::{has_attribute, load_parts, stated_alignment, value_copy};
use super::block::Block;
use super::data::Data;
use super::handles::{self, DETAIL_BYTES, handle_binding};
use super::resources::{ADDRESS_BYTES, Addressing, Home, Resources, needs_addresses};
use super::slots::Slot;
use crate::reflection::{Fact, SpecIds, attributes, state};
use crate::split;
use crate::work_items::required_size;

/// What every device has.
const PUSH_CONSTANT_BYTES: u64 = 128;
const UNIFORM_BYTES: u64 = 16_384;
/// The least alignment of local memory that is an argument.
const LOCAL_ALIGNMENT: u32 = 16;

/// How an argument reaches its kernel.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    /// A value whose address the kernel takes.
    Copy(TypeId),
    Buffer(Slot),
    Local,
    /// An image or a sampler, which this fact describes.
    Handle(Fact),
}

struct Argument {
    param: InstId,
    passing: Passing,
    /// Its bytes among the values, if it has any.
    offset: u64,
    size: u64,
}

struct Lowering<'a> {
    resources: &'a mut Resources,
    /// The slots whose addresses lead the push constants.
    header: Vec<Slot>,
    /// The variables that describe a split launch, with the offsets of their values, which come next.
    launch: Vec<(GlobalId, u64)>,
    header_size: u64,
    spec_ids: SpecIds,
    holds_pointer: Table<TypeId, bool>,
    prints: Table<FunctionId, bool>,
}

pub(super) fn lower_kernels(
    module: &mut Module,
    resources: &mut Resources,
    data: &Data,
) -> Result<(), Report> {
    let header: Vec<_> =
        data.slots().filter(|_| resources.addressing != Addressing::SlotDescriptors).collect();
    let (mut launch, mut header_size) = (Vec::new(), header.len() as u32 * ADDRESS_BYTES);
    for (variable, fact) in split::pushed_variables(module) {
        module.globals[variable].ty =
            module.typed_pointer(StorageClass::Private, module.globals[variable].held);
        state(module, fact, &[], &[header_size, split::BYTES], None);
        launch.push((variable, header_size.into()));
        header_size += split::BYTES;
    }
    let holds_pointer = module.types_holding(|ty| matches!(ty, Type::Pointer(_)));
    let mut lowering = Lowering {
        resources,
        header,
        launch,
        header_size: header_size.into(),
        spec_ids: SpecIds::new(module),
        holds_pointer,
        prints: data.printing(module),
    };
    for kernel in module.kernels() {
        lowering.lower(module, kernel).map_err(|error| error.at(Site::Function(kernel, Origin::NONE)))?;
    }
    Ok(())
}

impl Lowering<'_> {
    fn lower(&mut self, module: &mut Module, kernel: FunctionId) -> Result<(), LowerError> {
        let questions = handles::questions(module, kernel);
        let header_size = self.header_size + questions.len() as u64 * u64::from(DETAIL_BYTES);
        let what = "the size in bytes of the push constants that describe a kernel's images and samplers";
        LowerError::check_limit(what, header_size, PUSH_CONSTANT_BYTES)?;
        let mut arguments = self.classify(module, kernel)?;
        let end = place(module, kernel, &mut arguments, header_size);
        let header = Block::add(module, None, if end <= PUSH_CONSTANT_BYTES { end } else { header_size });
        let mut values = header;
        if end > PUSH_CONSTANT_BYTES {
            let end = place(module, kernel, &mut arguments, 0);
            LowerError::check_limit(
                "on Vulkan, the size in bytes of a kernel's arguments",
                end,
                UNIFORM_BYTES,
            )?;
            let is_bound =
                |argument: &&Argument| matches!(argument.passing, Passing::Buffer(_)) && argument.size == 0;
            let binding = arguments.iter().filter(is_bound).count() as u32;
            values = Block::add(module, Some([self.resources.argument_set, binding]), end);
        }

        let described = describe_kernel(module, kernel, arguments.len(), self.prints[kernel]);
        let mut cursor = Cursor::at_entry(module, kernel);
        cursor.b.body.take_params();
        for (offset, &slot) in (0..).step_by(ADDRESS_BYTES as usize).zip(&self.header) {
            let address = header.pair(&mut cursor.b, offset);
            self.resources.store_slot_address(&mut cursor.b, slot, address);
        }
        for &(variable, offset) in &self.launch {
            let ty = cursor.b.globals[variable].held;
            let value = header.numbers(&mut cursor.b, ty, offset);
            cursor.b.store(variable.into(), value, Access::default());
        }
        for (ordinal, argument) in (0..).zip(&arguments) {
            let (fact, numbers) = if let Passing::Handle(fact) = argument.passing {
                (fact, vec![self.resources.argument_set, handle_binding(arguments.len(), ordinal)])
            } else {
                let (value, fact, numbers) = self.receive(&mut cursor.b, argument, values)?;
                cursor.replace_uses(argument.param, value);
                (fact, numbers)
            };
            self.resources.binds_arguments |= !matches!(
                fact,
                Fact::ArgumentPodPushConstant | Fact::ArgumentPointerPushConstant | Fact::ArgumentWorkgroup
            );
            let info = describe_argument(&mut cursor.b, argument.param, ordinal);
            state(&mut cursor.b, fact, &operands![described], &[&[ordinal], &numbers[..]].concat(), info);
        }
        handles::answer(&mut cursor, &questions, described, header, self.header_size as u32);
        cursor.finish();
        let void = module.void_type();
        module.update_signature(kernel, void);
        Ok(())
    }

    fn classify(&self, module: &Module, kernel: FunctionId) -> Result<Vec<Argument>, LowerError> {
        let (body, mut buffers, mut arguments) = (&module.functions[kernel].body, 0, Vec::new());
        for &param in body.params() {
            let (ty, addressing) = (body[param].ty, self.resources.addressing);
            let (passing, held) = match (&module[ty], module.space(ty)) {
                (Type::Image(_) | Type::Handle { .. }, _) => {
                    let op = module.type_declaration(ty).op;
                    let refusal =
                        || LowerError::not_on_vulkan(format_args!("a kernel parameter of Op{op:?}"));
                    (Passing::Handle(handles::describing(&module[ty]).ok_or_else(refusal)?), None)
                }
                (_, None) => (Passing::Value, Some(ty)),
                _ if has_attribute(body, param, Attribute::ByVal) => {
                    (Passing::Copy(body.pointees[&param]), Some(body.pointees[&param]))
                }
                (_, Some(Space::Local)) => (Passing::Local, None),
                (_, Some(Space::Private)) => {
                    return Err(LowerError::not_on_vulkan(
                        "a kernel parameter that points to private memory",
                    ));
                }
                _ => {
                    buffers += 1;
                    (Passing::Buffer(Slot(Slot::FIRST_ARGUMENT.0 + buffers - 1)), None)
                }
            };
            if addressing != Addressing::Device {
                let limit = Slot::MOST_ARGUMENTS;
                LowerError::check_limit("the number of a kernel's buffers", buffers.into(), limit.into())?;
                if held.is_some_and(|held| self.holds_pointer[held]) {
                    return Err(needs_addresses("a pointer inside a kernel's argument"));
                }
            }
            let size = match (passing, held) {
                (_, Some(held)) => module.layout(held).size,
                (Passing::Buffer(_), _) if addressing != Addressing::SlotDescriptors => ADDRESS_BYTES.into(),
                _ => 0,
            };
            arguments.push(Argument { param, passing, offset: 0, size });
        }
        Ok(arguments)
    }

    /// What stands for the parameter, and what the reflection says of it after its ordinal.
    fn receive(
        &mut self,
        b: &mut Builder<'_>,
        argument: &Argument,
        block: Block,
    ) -> Result<(Value, Fact, Vec<u32>), LowerError> {
        let &Argument { param, passing, offset, size } = argument;
        let ty = b.body[param].ty;
        let has =
            |attribute| matches!(passing, Passing::Buffer(_)) && has_attribute(&b.body, param, attribute);
        let (is_unaliased, is_read_only) = (has(Attribute::NoAlias), has(Attribute::NoWrite));
        let is_invariant = is_unaliased && is_read_only;
        let value = match (passing, self.resources.addressing) {
            (Passing::Local, _) => {
                let (bytes, id) = self.spec_ids.constant(b, 1);
                let variable = self.stand_in(b, param, Home::LocalArgument(bytes));
                return Ok((variable, Fact::ArgumentWorkgroup, vec![id, 1]));
            }
            (Passing::Buffer(_), Addressing::Device) => {
                let (words, address) = (block.pair(b, offset), b.int_type(64));
                let address = b.emit(Op::Bitcast, address, [words]);
                let pointer = b.emit(Op::ConvertUToPtr, ty, [address]);
                self.resources.device_arguments.insert((b.function(), pointer), is_invariant);
                pointer
            }
            (Passing::Buffer(slot), addressing) => {
                if is_unaliased {
                    self.resources.unaliased.insert((b.function(), slot));
                }
                let variable = self.stand_in(b, param, Home::Buffer { slot, offset: 0 });
                self.resources.invariant.extend(Operand::from(variable).global().filter(|_| is_invariant));
                if addressing == Addressing::SlotDescriptors {
                    return Ok((
                        variable,
                        Fact::ArgumentStorageBuffer,
                        self.resources.descriptor(slot).into(),
                    ));
                }
                let address = block.pair(b, offset);
                self.resources.store_slot_address(b, slot, address);
                variable
            }
            (Passing::Handle(_), _) => unreachable!("a handle has its own variables"),
            (Passing::Value, _) if b.scalar_bits(ty).is_some() => block.numbers(b, ty, offset),
            (Passing::Value, _) => {
                let held = words_type(b, size);
                let variable = b.variable(held);
                block.copy_to(b, variable, offset, size);
                load_parts(b, ty, variable, Access::aligned(4))?
            }
            (Passing::Copy(_), _) => {
                let held = words_type(b, size);
                let (variable, address) = value_copy(b, param, held);
                block.copy_to(b, variable, offset, size);
                address
            }
        };
        let fact = match (passing, block.descriptor) {
            (Passing::Buffer(_), None) => Fact::ArgumentPointerPushConstant,
            (Passing::Buffer(_), Some(_)) => Fact::ArgumentPointerUniform,
            (_, None) => Fact::ArgumentPodPushConstant,
            (_, Some(_)) => Fact::ArgumentPodUniform,
        };
        let descriptor = block.descriptor.into_iter().flatten();
        Ok((value, fact, descriptor.chain([offset as u32, size as u32]).collect()))
    }

    /// A variable that takes the place of the pointer `param`.
    fn stand_in(&mut self, b: &mut Builder<'_>, param: InstId, home: Home) -> Value {
        let (space, byte) = (b.space(b.body[param].ty).expect("the parameter is a pointer"), b.int_type(8));
        let (name, align) = (name_of(b, param), stated_alignment(&b.body, param).max(LOCAL_ALIGNMENT));
        let variable = b.add_global(name, space, byte);
        b.globals[variable].decorations.push(Decoration::new(Kind::Alignment, &[align]));
        self.resources.homes.insert(variable, home);
        variable.into()
    }
}

/// Gives the values their offsets from `start` on, and returns their end. An aggregate starts at a word.
fn place(module: &Module, kernel: FunctionId, arguments: &mut [Argument], start: u64) -> u64 {
    let mut end = start;
    for argument in arguments {
        let ty = module.functions[kernel].body[argument.param].ty;
        let align = match argument.passing {
            _ if argument.size == 0 => 1,
            Passing::Value if module.scalar_bits(ty).is_some() => module.layout(ty).align,
            Passing::Value => module.layout(ty).align.max(4),
            Passing::Copy(held) => module.layout(held).align.max(4),
            Passing::Buffer(_) | Passing::Local | Passing::Handle(_) => argument.size,
        };
        argument.offset = end.next_multiple_of(align);
        end = argument.offset + argument.size.min(u32::MAX.into());
    }
    end
}

fn words_type(module: &mut Module, bytes: u64) -> TypeId {
    let word = module.int_type(32);
    module.array_type(word, bytes.div_ceil(4).max(1))
}

fn name_of(b: &Builder<'_>, param: InstId) -> Option<StringId> {
    b.body.names.iter().find(|&&(inst, _)| inst == param).map(|&(_, name)| name)
}

fn describe_kernel(module: &mut Module, kernel: FunctionId, arguments: usize, prints: bool) -> ConstId {
    let name = Operand::StringRef(module.functions[kernel].name.expect("a kernel has a name"));
    // clvk reads the attributes whether they are there or not.
    let attributes = attributes(module, kernel);
    let attributes = Some(Operand::StringRef(module.intern_string(&attributes)));
    let described =
        state(module, Fact::Kernel, &[kernel.into(), name], &[arguments as u32, prints.into()], attributes);
    if let Some(size) = required_size(module, kernel) {
        state(module, Fact::PropertyRequiredWorkgroupSize, &operands![described], &size, None);
    }
    described
}

fn describe_argument(b: &mut Builder<'_>, param: InstId, ordinal: u32) -> Option<Operand> {
    let name = Operand::StringRef(name_of(b, param)?);
    let info = match b.functions[b.function()].declared_arguments.get(ordinal as usize).copied() {
        Some(declared) => {
            let names = [name, Operand::StringRef(declared.type_name)];
            state(b, Fact::ArgumentInfo, &names, &declared.qualifiers, None)
        }
        None => state(b, Fact::ArgumentInfo, &[name], &[], None),
    };
    Some(info.into())
}
