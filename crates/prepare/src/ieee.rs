//! `--fp-accuracy=ieee`: correctly rounded single-precision division and square root.
//!
//! OpenCL rounds both correctly for doubles. Rounding that result again is harmless, because a double
//! has more than twice the digits of a float, plus two (Figueroa, "When is double rounding innocuous?").

use spirv_llc_mir::{ClOp, FloatKind, Op};

use crate::accuracy::Tolerance;
use crate::editor::Code::{Core, Std};
use crate::editor::{Editor, Operation, Replacement};
use crate::rewrites::Rewrite;

/// The errors in ULP that OpenCL allows in single precision.
const DIVISION_ERROR: f32 = 2.5;
const SQRT_ERROR: f32 = 3.0;

pub(crate) const CORRECT_ROUNDING: Rewrite = Rewrite { name: "fp-accuracy", by_default: false, run };

fn run(e: &mut Editor<'_>) {
    e.replace_each(|code| matches!(code, Core(Op::FDiv) | Std(ClOp::sqrt)), in_double_precision);
}

fn in_double_precision(e: &mut Editor<'_>, operation: &Operation) -> Option<Replacement> {
    let is_division = operation.code == Core(Op::FDiv);
    let error = if is_division { DIVISION_ERROR } else { SQRT_ERROR };
    let tolerance = Tolerance::of(e, operation)?;
    if tolerance.kind != FloatKind::Float || tolerance.permits(error) {
        return None;
    }
    let wide = e.float_like(operation.ty, FloatKind::Double);
    let args: Vec<_> = operation.args.iter().map(|&arg| e.convert(Op::FConvert, wide, arg)).collect();
    let result = if is_division { e.emit(Op::FDiv, wide, args) } else { e.math(ClOp::sqrt, &args) };
    Some(Replacement {
        value: e.convert(Op::FConvert, operation.ty, result),
        why: format!("computed in double precision: in single precision it may be {error} ULP off"),
    })
}
