//! The sizes of types in memory, by the rules of OpenCL C.

use spirv_llc_mir::{Module, Table, Type, TypeId};

/// The layout of every type that the module had when this was made, and that has one.
pub(crate) struct Layouts(Table<TypeId, Option<Layout>>);

struct Layout {
    size: u64,
    align: u64,
    /// Where each member of a structure starts.
    offsets: Vec<u64>,
}

impl Layout {
    fn natural(size: u64) -> Self {
        Self { size, align: size, offsets: Vec::new() }
    }
}

impl Layouts {
    pub(crate) fn new(module: &Module) -> Self {
        let mut layouts = Self(Table::default());
        for ty in module.type_ids() {
            let layout = layouts.compute(module, ty);
            layouts.0.push(layout);
        }
        layouts
    }

    /// The distance in bytes between the elements of an array of `ty`.
    pub(crate) fn size(&self, ty: TypeId) -> Option<u64> {
        Some(self.get(ty)?.size)
    }

    /// Where `member` of the structure `ty` starts.
    pub(crate) fn offset(&self, ty: TypeId, member: usize) -> Option<u64> {
        self.get(ty)?.offsets.get(member).copied()
    }

    fn get(&self, ty: TypeId) -> Option<&Layout> {
        self.0.get(ty)?.as_ref()
    }

    fn compute(&self, module: &Module, ty: TypeId) -> Option<Layout> {
        Some(match &module[ty] {
            Type::Int(_) | Type::Float(_) => {
                Layout::natural(module.scalar_bits(ty).filter(|bits| bits % 8 == 0)? as u64 / 8)
            }
            Type::Pointer { .. } => Layout::natural(u64::from(module.target.pointer_bits / 8)),
            Type::Vector { element, lanes } => {
                Layout::natural(self.size(*element)? * u64::from(lanes.next_power_of_two()))
            }
            Type::Array { element, .. } => {
                let Layout { size, align, .. } = *self.get(*element)?;
                Layout { size: size.checked_mul(module.part_count(ty)?)?, align, offsets: Vec::new() }
            }
            Type::Struct(structure) => {
                let mut whole = Layout { size: 0, align: 1, offsets: Vec::new() };
                for &member in &structure.members {
                    let member = self.get(member)?;
                    let align = if structure.packed { 1 } else { member.align };
                    let offset = whole.size.checked_next_multiple_of(align)?;
                    whole.offsets.push(offset);
                    whole.size = offset.checked_add(member.size)?;
                    whole.align = whole.align.max(align);
                }
                Layout { size: whole.size.checked_next_multiple_of(whole.align)?, ..whole }
            }
            _ => return None,
        })
    }
}
