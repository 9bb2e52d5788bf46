//! The sets of types over which a signature's `T` may range.

use spirv_llc_mir::{FloatKind, Module, TypeId};

use crate::friendly::{component, is_matrix};

/// A set of types.
#[derive(Clone, Copy)]
pub(crate) struct Domain {
    /// Completes "where T is …"; empty if a signature has no `T`.
    pub(super) description: &'static str,
    pub(super) admits: fn(&Module, TypeId) -> bool,
}

macro_rules! domains {
    ($($name:ident = $description:literal, $admits:expr;)*) => {
        impl Domain {
            $(pub(crate) const $name: Self = Self { description: $description, admits: $admits };)*
        }
    };
}

domains! {
    ANY = "", |_, _| true;
    FLOATS = "a floating-point scalar or vector", is_float;
    INTEGERS = "an integer scalar or vector", is_integer;
    NUMBERS = "a scalar or vector", is_number;
    FLOAT = "a floating-point scalar", |m, ty| is_float(m, ty) && m.lanes(ty) == 1;
    INTEGER = "an integer scalar", |m, ty| is_integer(m, ty) && m.lanes(ty) == 1;
    VECTOR = "a vector", |m, ty| is_number(m, ty) && m.lanes(ty) > 1;
    INTEGER_VECTOR = "an integer vector", |m, ty| is_integer(m, ty) && m.lanes(ty) > 1;
    INT32S = "a scalar or vector of 32-bit integers", |m, ty| m.int_bits(ty) == Some(32);
    INT64S = "a scalar or vector of 64-bit integers", |m, ty| m.int_bits(ty) == Some(64);
    FLOAT32S = "a scalar or vector of float", |m, ty| m.float_kind(ty) == Some(FloatKind::Float);
    WIDE_FLOATS = "a scalar or vector of float or double", |m, ty| is_float(m, ty) && is_wide(m, ty);
    POINTS = "a floating-point scalar or vector of up to 4 lanes", |m, ty| is_float(m, ty) && m.lanes(ty) <= 4;
    POINTS_3D = "a floating-point vector of 3 or 4 lanes", |m, ty| is_float(m, ty) && matches!(m.lanes(ty), 3 | 4);
    SHUFFLED = "a vector of 2, 4, 8 or 16 lanes", |m, ty| is_number(m, ty) && matches!(m.lanes(ty), 2 | 4 | 8 | 16);
    BOOLEANS = "a Boolean scalar or vector", Module::is_bool;
    VALUES = "a scalar or vector of numbers or Booleans", |m, ty| is_number(m, ty) || m.is_bool(ty);
    STORABLE = "neither void nor Boolean", |m, ty| !m.is_void(ty) && !m.is_bool(ty);
    FLOAT_VECTOR = "a floating-point vector", |m, ty| is_float(m, ty) && m.lanes(ty) > 1;
    MATRIX = "a cooperative matrix", is_matrix;
    FLOAT_MATRIX = "a cooperative matrix of half, float or double", |m, ty| is_matrix(m, ty) && m.float_kind(component(m, ty)).is_some_and(|kind| kind != FloatKind::BFloat);
    INTEGER_MATRIX = "an integer cooperative matrix", |m, ty| is_matrix(m, ty) && !is_float(m, component(m, ty));
    ATOMIC_INTEGER = "a 32-bit or 64-bit integer", |m, ty| is_integer(m, ty) && m.lanes(ty) == 1 && is_wide(m, ty);
    ATOMIC_WORD = "a 32-bit or 64-bit scalar", |m, ty| m.lanes(ty) == 1 && is_wide(m, ty);
    ATOMIC = "a floating-point scalar, or a 32-bit or 64-bit integer",
        |m, ty| m.lanes(ty) == 1 && (is_float(m, ty) || is_wide(m, ty));
}

fn is_float(module: &Module, ty: TypeId) -> bool {
    module.float_kind(ty).is_some()
}

fn is_integer(module: &Module, ty: TypeId) -> bool {
    matches!(module.int_bits(ty), Some(8 | 16 | 32 | 64))
}

fn is_number(module: &Module, ty: TypeId) -> bool {
    is_float(module, ty) || is_integer(module, ty)
}

fn is_wide(module: &Module, ty: TypeId) -> bool {
    matches!(module.scalar_bits(ty), Some(32 | 64))
}
