//! `math-library`: puts a formula, or the device's own instruction, in the place of each math function.

use spirv_llc_mir::{Access, Builder, Cursor, Flags, FloatKind, InstId, Math, Module, Op, TypeId, Value};

use crate::functions::common::HALF_FUNCTION_ERROR;
use crate::rules::{APPROXIMATE_POW, FAMILIES, Form, RESULTS, Rule, STORED_RESULTS, SYNONYMS, lookup};
use crate::term::{Term, evaluate};

/// Runs the pass. Of the operations on floats it leaves `fabs`, `copysign`, the roundings to integers, `fmin`, `fmax`,
/// the multiply-adds, `fmod`, `sqrt`, `rsqrt` and the `native_` ones. No `rsqrt` or transcendental of a double is left.
pub fn expand_library(module: &mut Module) {
    heed_driver(module);
    let families = FAMILIES.iter().flat_map(|family| [family.half, family.native]);
    let ruled = RESULTS.iter().map(|&(op, _)| op).chain(SYNONYMS.iter().map(|&(op, _)| op));
    let operations: Vec<_> = ruled.chain(families).collect();
    for function in module.definitions_with(&operations) {
        let mut cursor = Cursor::new(module, function);
        while let Some(inst) = cursor.advance() {
            if let Some(op) = cursor.b.body.math(inst).filter(|op| op.is_on_floats())
                && let Some(value) = expand(&mut cursor.b, inst, op)
            {
                cursor.replace(value);
            }
        }
        cursor.finish();
    }
}

/// Gives `afn` to the functions of floats whose instruction the host vouches for. Takes it from those whose
/// instruction may break the host's promise: Vulkan allows 3 + 2|x| ULP, and OpenCL rounds that down.
fn heed_driver(module: &mut Module) {
    let driver = &module.target.driver;
    let natives: Vec<_> = driver.native_functions.iter().filter_map(|name| Math::named(name)).collect();
    let doubtful: &[_] = if driver.promises_relaxed_bounds { &[Math::Exp, Math::Exp2] } else { &[] };
    set_approximate(module, doubtful, false);
    set_approximate(module, &natives, true);
}

fn set_approximate(module: &mut Module, operations: &[Math], is_allowed: bool) {
    for function in module.definitions_with(operations) {
        let body = &module.functions[function].body;
        let is_named = |&inst: &InstId| {
            body.math(inst).is_some_and(|op| operations.contains(&op))
                && module.float_kind(body[inst].ty) == Some(FloatKind::Float)
        };
        for inst in body.instructions().filter(is_named).collect::<Vec<_>>() {
            let body = &mut module.functions[function].body;
            let mut flags = body[inst].flags;
            flags.set(Flags::APPROXIMATE, is_allowed);
            body.set_flags(inst, flags);
        }
    }
}

/// What the source allows an operation.
#[derive(Clone, Copy)]
struct Freedom {
    flags: Flags,
    /// The error in ULP from `!fpmath`, or zero.
    max_error: f32,
    /// The format of the result.
    kind: Option<FloatKind>,
}

impl Freedom {
    /// Whether the device has transcendental instructions for the format.
    fn has_instructions(self) -> bool {
        self.kind != Some(FloatKind::Double)
    }

    fn is_approximate(self) -> bool {
        self.has_instructions() && self.flags.contains(Flags::APPROXIMATE)
    }

    /// The formula for `op`, unless the device's instruction will do.
    fn rule(self, op: Math) -> Option<Rule> {
        match op {
            Math::Rsqrt if self.kind == Some(FloatKind::Float) => None,
            Math::Pow if self.is_approximate() => Some(APPROXIMATE_POW),
            _ => lookup(RESULTS, op),
        }
    }

    /// The cheapest operation that may stand for `op`.
    fn choose(self, op: Math) -> Math {
        let Some(family) =
            FAMILIES.iter().find(|family| [family.full, family.half, family.native].contains(&op))
        else {
            return lookup(SYNONYMS, op).unwrap_or(op);
        };
        let allowed = if op == family.half { HALF_FUNCTION_ERROR } else { self.max_error };
        let is_good_enough = op == family.native || family.native_error <= allowed;
        if self.is_approximate() || self.has_instructions() && is_good_enough {
            family.native
        } else {
            family.full
        }
    }
}

fn expand(b: &mut Builder<'_>, inst: InstId, op: Math) -> Option<Value> {
    let (ty, mut args) = (b.body[inst].ty, b.body.values(inst).collect::<Vec<_>>());
    let freedom = Freedom {
        flags: b.body[inst].flags,
        max_error: b.body.max_error.get(&inst).copied().unwrap_or_default(),
        kind: b.float_kind(ty),
    };
    let Some(stored) = lookup(STORED_RESULTS, op) else {
        let is_kept = freedom.choose(op) == op && freedom.rule(op).is_none();
        return (!is_kept).then(|| compute(b, op, ty, &args, freedom));
    };
    let address = args.pop()?;
    let (op, second) = match op {
        Math::Sincos => (Math::Sin, compute(b, Math::Cos, ty, &args, freedom)),
        Math::Fract | Math::Modf => (op, apply(b, stored, ty, &args)),
        _ => {
            let integers = b.int_like(ty, 32);
            (op, apply(b, stored, integers, &args))
        }
    };
    b.store(address, second, Access::default());
    Some(compute(b, op, ty, &args, freedom))
}

/// What `op` returns.
fn compute(b: &mut Builder<'_>, op: Math, ty: TypeId, args: &[Value], freedom: Freedom) -> Value {
    let op = freedom.choose(op);
    match freedom.rule(op) {
        Some(rule) => apply(b, rule, ty, args),
        None => b.with_flags(freedom.flags, |b| b.ext(op, ty, args.iter().copied())),
    }
}

/// The result of `rule`, which has the type `ty`.
fn apply(b: &mut Builder<'_>, rule: Rule, ty: TypeId, args: &[Value]) -> Value {
    if rule.form == Form::Inline {
        return evaluate(b, args, |args| rule.formula.of(args));
    }
    let widen = |&arg| {
        let ty = b.type_of(arg);
        let ty = widened(b, ty);
        b.convert(Op::FConvert, ty, arg)
    };
    let (args, wide): (Vec<_>, _) = (args.iter().map(widen).collect(), widened(b, ty));
    let scalar = b.scalar(wide);
    let result = evaluate(b, &args, |args| {
        if rule.form == Form::Whole {
            return Term::call(rule.name, wide, args, |params| rule.formula.of(params));
        }
        let columns: Vec<_> = args.iter().map(|arg| arg.lanes()).collect();
        let call = |lane| {
            let args: Vec<_> = columns.iter().map(|column| column[lane]).collect();
            Term::call(rule.name, scalar, &args, |params| rule.formula.of(params))
        };
        Term::vector(&(0..columns[0].len()).map(call).collect::<Vec<_>>())
    });
    b.convert(Op::FConvert, ty, result)
}

/// `ty` with floats in the place of narrower ones.
fn widened(b: &mut Builder<'_>, ty: TypeId) -> TypeId {
    if b.float_kind(ty).is_some_and(|kind| kind.bits() < 32) {
        b.float_like(ty, FloatKind::Float)
    } else {
        ty
    }
}
