//! Steps that move lanes, and bitcasts between shapes.

use super::float::without_negative_zero;
use super::types::{BOOL, GLOBAL, LONG, Type, WORD, list};
use super::{Generator, Step};

pub(super) const STEPS: &[Step] = &[
    extract,
    insert,
    shuffle,
    shuffle,
    bitcast,
    bitcast,
    select,
    reduce_integers,
    reduce_floats,
    rearrange,
    lane_numbers,
    compress,
];

fn index_type(g: &mut Generator) -> Type {
    Type::Int(g.pick(&[7, 8, 16, 32, 32, 64, 64]))
}

fn extract(g: &mut Generator) {
    let (ty, index_type) = (g.vector_type(), index_type(g));
    // An index past the end gives poison, which is harmless until it is used.
    let (vector, index) = (g.value(&ty), g.below(&index_type, ty.lanes() + 2));
    let lane = op!(g, ty.scalar(), "extractelement {vector}, {index}");
    let (inside, otherwise) =
        (g.compare("icmp ult", &index, &index_type.splat(ty.lanes())), g.value(ty.scalar()));
    let result = g.select(&inside, &lane, &otherwise);
    g.keep(&result);
}

fn insert(g: &mut Generator) {
    let (ty, index_type) = (g.vector_type(), index_type(g));
    let (vector, lane, index) = (g.value(&ty), g.value(ty.scalar()), g.below(&index_type, ty.lanes() + 2));
    let changed = op!(g, ty, "insertelement {vector}, {lane}, {index}");
    let inside = g.compare("icmp ult", &index, &index_type.splat(ty.lanes()));
    let result = g.select(&inside, &changed, &vector);
    g.keep(&result);
}

fn shuffle(g: &mut Generator) {
    let from = g.vector_type();
    let ([a, mut b], to) = (g.values(&from), g.vector_of(from.scalar()));
    let mut choices = 2 * from.lanes();
    if g.one_in(3) {
        (b, choices) = (from.named("poison"), from.lanes());
    }
    let holes: Vec<bool> = (0..to.lanes()).map(|_| g.one_in(12)).collect();
    let mask =
        holes.iter().map(|&hole| if hole { WORD.named("poison") } else { WORD.splat(g.number(..choices)) });
    let mask = list(mask);
    let mut result = op!(g, to, "shufflevector {a}, {b}, {} <{mask}>", to.of(WORD));
    if holes.contains(&true) {
        let holes = to.of(BOOL).named(format!("<{}>", list(holes.iter().map(|hole| BOOL.splat(hole)))));
        let filling = g.value(&to);
        result = g.select(&holes, &filling, &result);
    }
    g.keep(&result);
}

fn bitcast(g: &mut Generator) {
    let from = if g.one_in(4) { g.float_type() } else { g.int_type() };
    let (value, bits) = (g.value(&from), from.bits());
    let widths = (1..=bits).filter(|&width| bits.is_multiple_of(width) && bits / width <= 64);
    let floats =
        g.formats.iter().filter(|format| bits.is_multiple_of(format.bits)).map(|&format| Type::Float(format));
    let lane = g.pick(&widths.map(Type::Int).chain(floats).collect::<Vec<_>>());
    let to = if lane.width() == bits && !g.one_in(4) { lane } else { lane.times(bits / lane.width()) };
    let result = g.cast("bitcast", &value, &to);
    g.keep(&result);
}

fn select(g: &mut Generator) {
    let ty = g.any_type();
    let condition = if g.one_in(2) { ty.of(BOOL) } else { BOOL };
    let (condition, [yes, no]) = (g.value(&condition), g.values(&ty));
    let result = g.select(&condition, &yes, &no);
    let result = if g.one_in(4) { op!(g, ty, "freeze {result}") } else { result };
    g.keep(&result);
}

fn reduce_integers(g: &mut Generator) {
    let lane = g.int_scalar();
    let ty = g.vector_of(&lane);
    let (vector, name) = (g.value(&ty), g.word("add mul and or xor smin smax umin umax"));
    let result = g.call(&lane, &format!("vector.reduce.{name}"), &[&vector]);
    g.keep(&result);
}

fn reduce_floats(g: &mut Generator) {
    let lane = g.float_scalar();
    let ty = g.vector_of(&lane);
    let (vector, start, name) =
        (g.value(&ty), g.value(&lane), g.word("fadd fmul fmin fmax fminimum fmaximum"));
    let arguments = if matches!(name, "fadd" | "fmul") { &[&start, &vector][..] } else { &[&vector] };
    let mut result = g.call(&lane, &format!("vector.reduce.{name}"), arguments);
    if matches!(name, "fmin" | "fmax") {
        result = without_negative_zero(g, &result);
    }
    g.keep(&result);
}

fn rearrange(g: &mut Generator) {
    let mut ty = g.vector_type();
    // The host takes other lengths apart in memory, where it misplaces lanes that are not whole bytes.
    if !ty.width().is_multiple_of(8) {
        ty = ty.times(1 << ty.lanes().ilog2());
    }
    let ([a, b], double) = (g.values(&ty), ty.times(2 * ty.lanes()));
    let half = LONG.splat(g.pick(&[0, ty.lanes()]));
    let result = match g.word("reverse interleave2 deinterleave2 extract insert splice.left splice.right") {
        "reverse" => g.call(&ty, "vector.reverse", &[&a]),
        "interleave2" => g.call(&double, "vector.interleave2", &[&a, &b]),
        name @ ("splice.left" | "splice.right") => {
            let offset = WORD.splat(g.number(..ty.lanes()));
            g.call(&ty, &format!("vector.{name}"), &[&a, &b, &offset])
        }
        name => {
            let long = g.value(&double);
            match name {
                "extract" => g.call(&ty, "vector.extract", &[&long, &half]),
                "insert" => g.call(&double, "vector.insert", &[&long, &a, &half]),
                _ => g.call(&Type::pair(&ty, &ty), "vector.deinterleave2", &[&long]),
            }
        }
    };
    g.keep(&result);
}

/// What the loop vectoriser makes of induction variables and early exits.
fn lane_numbers(g: &mut Generator) {
    let shape = g.vector_of(&GLOBAL);
    let result = match g.number(..3) {
        0 => g.call(&shape.of(WORD), "stepvector", &[]),
        1 => {
            let (base, count) = (g.below(&WORD, 8), g.below(&WORD, 24));
            let count = g.binary("add", &count, &WORD.splat(1));
            g.call(&shape.of(BOOL), "get.active.lane.mask", &[&base, &count])
        }
        _ => {
            let mask = g.value(&shape.of(BOOL));
            g.call(&WORD, "experimental.cttz.elts", &[&mask, &BOOL.zero()])
        }
    };
    g.keep(&result);
}

fn compress(g: &mut Generator) {
    let lane = Type::Int(g.pick(&[8, 16, 32, 64]));
    let ty = lane.times(g.pick(&[2, 4, 8]));
    let ([vector, rest], mask) = (g.values(&ty), g.value(&ty.of(BOOL)));
    let result = g.call(&ty, "experimental.vector.compress", &[&vector, &mask, &rest]);
    g.keep(&result);
}
