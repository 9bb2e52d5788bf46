//! Steps on integers and vectors of them.

use super::types::{BOOL, Type, Value, WORD};
use super::{Generator, Step};

pub(super) const STEPS: &[Step] = &[
    arithmetic,
    arithmetic,
    division,
    shift,
    comparison,
    conversion,
    binary_intrinsic,
    binary_intrinsic,
    bit_intrinsic,
    funnel_shift,
    overflow,
    three_way_comparison,
    fixed_point,
    unchosen_poison,
    hint,
];

pub(super) const PREDICATES: &str = "eq ne ult ule ugt uge slt sle sgt sge";

fn arithmetic(g: &mut Generator) {
    let ty = g.int_type();
    let ([a, b], opcode) = (g.values(&ty), g.word("add sub mul mul and or xor"));
    let result = g.binary(opcode, &a, &b);
    g.keep(&result);
}

/// Operands whose quotient is defined, signed and unsigned.
fn divisible(g: &mut Generator, ty: &Type) -> [Value; 2] {
    let [a, mut b] = g.values(ty);
    // Quotients of operands of like size are nearly all 0 or 1.
    if g.one_in(2) {
        let (amount, opcode) = (g.below(ty, ty.width()), g.word("lshr ashr"));
        b = g.binary(opcode, &b, &amount);
    }
    let by_zero = g.compare("icmp eq", &b, &ty.zero());
    let b = g.select(&by_zero, &ty.splat(1), &b);
    let lowest = g.compare("icmp eq", &a, &ty.bit(ty.width() - 1));
    let by_minus_one = g.compare("icmp eq", &b, &ty.splat(-1));
    let overflows = g.binary("and", &lowest, &by_minus_one);
    [g.select(&overflows, &ty.zero(), &a), b]
}

fn division(g: &mut Generator) {
    let ty = g.int_type();
    let ([a, b], opcode) = (divisible(g, &ty), g.word("udiv sdiv urem srem"));
    let result = g.binary(opcode, &a, &b);
    g.keep(&result);
}

fn shift(g: &mut Generator) {
    let ty = g.int_type();
    let (value, amount) = (g.value(&ty), g.below(&ty, ty.width()));
    let result = match g.word("shl lshr ashr shl lshr ashr sshl.sat ushl.sat") {
        intrinsic if intrinsic.contains('.') => g.call(&ty, intrinsic, &[&value, &amount]),
        opcode => g.binary(opcode, &value, &amount),
    };
    g.keep(&result);
}

/// Two operands that often agree in all bits but one.
fn close_pair(g: &mut Generator, ty: &Type) -> [Value; 2] {
    let [a, b] = g.values(ty);
    if g.one_in(2) {
        return [a, b];
    }
    let bit = ty.bit(g.number(..ty.width()));
    let difference = g.binary("and", &b, &bit);
    [g.binary("xor", &a, &difference), a]
}

fn comparison(g: &mut Generator) {
    let ty = g.int_type();
    let ([a, b], predicate) = (close_pair(g, &ty), g.word(PREDICATES));
    let result = g.compare(&format!("icmp {predicate}"), &a, &b);
    g.keep(&result);
}

fn three_way_comparison(g: &mut Generator) {
    let ty = g.int_type();
    let ([a, b], name, width) = (close_pair(g, &ty), g.word("scmp ucmp"), g.int_like(&ty).width());
    let result = g.call(&ty.of(Type::Int(width.max(2))), name, &[&a, &b]);
    g.keep(&result);
}

fn conversion(g: &mut Generator) {
    let from = g.int_type();
    let (value, to, extension) = (g.value(&from), g.int_like(&from), g.word("zext sext"));
    let result = g.resize(extension, &value, &to);
    g.keep(&result);
}

fn binary_intrinsic(g: &mut Generator) {
    let ty = g.int_type();
    let ([a, b], name) = (g.values(&ty), g.word("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"));
    // The host spells a carry-less product out bit by bit.
    let name = if ty.bits() <= 128 && g.one_in(10) { "clmul" } else { name };
    let result = g.call(&ty, name, &[&a, &b]);
    g.keep(&result);
}

fn bit_intrinsic(g: &mut Generator) {
    let ty = g.int_type();
    let value = g.value(&ty);
    let result = match g.word("ctlz cttz abs ctpop bitreverse bswap") {
        name @ ("ctlz" | "cttz" | "abs") => g.call(&ty, name, &[&value, &BOOL.zero()]),
        "bswap" => {
            let even = g.resize("sext", &value, &ty.of(Type::Int(ty.width().next_multiple_of(16))));
            g.call(&even.ty, "bswap", &[&even])
        }
        name => g.call(&ty, name, &[&value]),
    };
    g.keep(&result);
}

fn funnel_shift(g: &mut Generator) {
    let ty = g.int_type();
    let ([high, low], name) = (g.values(&ty), g.word("fshl fshr"));
    // The host cannot reduce a variable amount modulo a larger width.
    let is_reducible = ty.width() <= 128 || ty.width().is_power_of_two();
    let amount = if is_reducible { g.value(&ty) } else { ty.splat(g.number(..3 * ty.width())) };
    let low = if g.one_in(3) { &high } else { &low };
    let result = g.call(&ty, name, &[&high, low, &amount]);
    g.keep(&result);
}

fn with_overflow(g: &mut Generator, name: &str, a: &Value, b: &Value) -> Value {
    g.call(&Type::pair(&a.ty, &a.ty.of(BOOL)), &format!("{name}.with.overflow"), &[a, b])
}

fn overflow(g: &mut Generator) {
    let ty = g.int_type();
    let name = g.word("sadd uadd ssub usub smul umul smul umul");
    // Products of full-width operands nearly all overflow.
    let [a, b] = g.values(&ty).map(|operand| {
        let amount = if name.ends_with("mul") { g.below(&ty, ty.width()) } else { ty.zero() };
        g.binary(if name.starts_with('s') { "ashr" } else { "lshr" }, &operand, &amount)
    });
    let result = with_overflow(g, name, &a, &b);
    g.keep(&result);
}

/// LLVM leaves the rounding open, so the product is made exact. The host lacks other widths.
fn fixed_point(g: &mut Generator) {
    let ty = Type::Int(g.pick(&[8, 16, 32, 64]));
    let ty = g.maybe_vector(ty);
    let ([a, b], scale) = (g.values(&ty), g.number(..ty.width()));
    let (whole, name) = (g.binary("shl", &a, &ty.splat(scale)), g.word("smul.fix.sat umul.fix.sat"));
    let result = g.call(&ty, name, &[&whole, &b, &WORD.splat(scale)]);
    g.keep(&result);
}

/// An operation that may give poison, in the arm of a `select` that is then not chosen.
fn unchosen_poison(g: &mut Generator) {
    let ty = g.int_type();
    let [a, b, otherwise] = g.values(&ty);
    let (poisoned, result) = if g.one_in(3) {
        let opcode = g.word("shl lshr ashr");
        (g.compare("icmp uge", &b, &ty.splat(ty.width())), g.binary(opcode, &a, &b))
    } else {
        let (sign, flag) = g.pick(&[("s", "nsw"), ("u", "nuw")]);
        let opcode = g.word("add sub mul");
        let checked = with_overflow(g, &format!("{sign}{opcode}"), &a, &b);
        (op!(g, ty.of(BOOL), "extractvalue {checked}, 1"), g.binary(&format!("{opcode} {flag}"), &a, &b))
    };
    let result = g.select(&poisoned, &otherwise, &result);
    g.keep(&result);
}

/// Operations that change nothing.
fn hint(g: &mut Generator) {
    let ty = g.int_scalar();
    let [a, b] = g.values(&ty);
    let result = match g.number(..3) {
        0 => g.call(&ty, "expect", &[&a, &b]),
        1 => {
            let holds = g.compare("icmp eq", &a, &a);
            statement!(g, "call void @llvm.assume({holds})");
            op!(g, ty, "freeze {a}")
        }
        _ => {
            // Whatever `freeze` chooses, every use sees the same.
            let unknown = g.word("undef poison");
            let frozen = op!(g, ty, "freeze {ty} {unknown}");
            let sum = g.binary("add", &a, &frozen);
            g.binary("sub", &sum, &frozen)
        }
    };
    g.keep(&result);
}
