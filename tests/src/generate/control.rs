//! Calls, and control flow of any shape.

use std::collections::HashSet;

use super::types::{BOOL, PRIVATE, Type, Value, WORD, list};
use super::{GLOBAL, Generator, MAX_DEPTH, Step};

pub(super) const STEPS: &[Step] = &[|g| g.nested(graph), |g| g.nested(call), check];

/// How many blocks of a graph may run before it is left.
const FUEL: u32 = 12;

impl Generator {
    fn nested(&mut self, step: Step) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            step(self);
            self.depth -= 1;
        }
    }

    /// Copies `value` to a new private variable, aligned as the host needs for any `byval` argument.
    fn spill(&mut self, value: &Value) -> Value {
        let slot = self.alloca(format_args!("{}, align 256", value.ty));
        statement!(self, "store {value}, {slot}");
        slot
    }
}

/// Calls a new function. Its last argument goes `byval`, and its result may come back by `sret`.
fn call(g: &mut Generator) {
    let types: Vec<_> = (0..g.number(1..4)).map(|_| g.any_type()).collect();
    let (name, returned, copied) = (g.name("@f"), g.pick(&types), g.any_type());
    // The host returns long vectors through memory, where it misplaces lanes that are not whole bytes.
    let returned = if returned.has_long_packed_vector() { WORD } else { returned };
    let parameters: Vec<_> = types.iter().map(|ty| ty.named(g.name("%p"))).collect();
    let copy = PRIVATE.named("%copy");
    let declared =
        parameters.iter().map(Value::to_string).chain([format!("ptr byval({copied}) align 256 %copy")]);
    let declared: Vec<_> = declared.collect();
    g.function(&format!("{returned} {name}"), &declared, |g| {
        parameters.iter().for_each(|parameter| g.keep(parameter));
        let (old, new) = (op!(g, copied, "load {copied}, {copy}, align 1"), g.value(&copied));
        g.keep(&old);
        statement!(g, "store volatile {new}, {copy}, align 1");
        g.steps(1);
        let result = g.value(&returned);
        statement!(g, "ret {result}");
    });

    let (arguments, original) = (list(types.iter().map(|ty| g.value(ty))), g.value(&copied));
    let slot = g.spill(&original);
    let arguments =
        format!("{GLOBAL} %out, {GLOBAL} %in, {arguments}, ptr byval({copied}) align 256 {slot:#}");
    let mut result = op!(g, returned, "call spir_func {returned} {name}({arguments})");
    if g.one_in(3) {
        result = through_sret(g, &result);
    }
    for value in [result, op!(g, copied, "load {copied}, {slot}")] {
        g.keep(&value);
    }
}

fn through_sret(g: &mut Generator, value: &Value) -> Value {
    let (name, ty) = (g.name("@sret"), &value.ty);
    g.module += &format!(
        "\ndefine internal spir_func void {name}(ptr sret({ty}) %to, {ty} %value) {{\n  \
         store {ty} %value, ptr %to\n  ret void\n}}\n"
    );
    let slot = g.alloca(ty);
    statement!(g, "call spir_func void {name}(ptr sret({ty}) {slot:#}, {value})");
    op!(g, ty, "load {ty}, {slot}")
}

/// A check that never fails, with a trap or nothing at all behind it.
fn check(g: &mut Generator) {
    let (small, fails, passes) = (g.below(&WORD, 100), g.name("fails"), g.name("passes"));
    let holds = g.compare("icmp ult", &small, &WORD.splat(100));
    statement!(g, "br {holds}, label %{passes}, label %{fails}");
    let trap = g.pick(&["", "  call void @llvm.trap()\n"]);
    g.function.body += &format!("{fails}:\n{trap}  unreachable\n{passes}:\n");
    g.function.block = passes;
}

/// A node of a graph. It takes the fuel and some state through phis.
struct Node {
    label: String,
    phis: Vec<Value>,
    /// One entry for each edge that leads here: its source, and a value for each phi.
    incoming: Vec<(String, Vec<Value>)>,
    text: String,
}

/// Nodes with random edges, which make irreducible loops, repeated edges and dead blocks.
/// The last node is the exit.
fn graph(g: &mut Generator) {
    let types: Vec<_> = [WORD].into_iter().chain((0..g.number(1..4)).map(|_| g.any_type())).collect();
    let mut nodes: Vec<_> = (0..g.number(3..7))
        .map(|_| {
            let phis = types.iter().map(|ty| ty.named(g.name("%phi"))).collect();
            Node { label: g.name("node"), phis, incoming: Vec::new(), text: String::new() }
        })
        .collect();
    let state = next_state(g, WORD.splat(FUEL), &types);
    branch(g, &mut nodes, &state);

    let (before, dominating) = (std::mem::take(&mut g.function.body), g.function.pool.clone());
    for index in 0..nodes.len() - 1 {
        g.function.block = nodes[index].label.clone();
        node_body(g, &mut nodes, index, &types);
        nodes[index].text = std::mem::take(&mut g.function.body);
        g.function.pool.clone_from(&dominating);
    }

    let exit = nodes.pop().expect("a graph has nodes");
    g.rng.shuffle(&mut nodes);
    g.function.body = nodes.iter().chain([&exit]).fold(before, |body, node| body + &print(node));
    g.function.block = exit.label;
    exit.phis.iter().for_each(|phi| g.keep(phi));
}

/// Draws from the pool, so that phis often pass on each other's values.
fn next_state(g: &mut Generator, fuel: Value, types: &[Type]) -> Vec<Value> {
    [fuel].into_iter().chain(types[1..].iter().map(|ty| g.value(ty))).collect()
}

fn node_body(g: &mut Generator, nodes: &mut [Node], index: usize, types: &[Type]) {
    let phis = nodes[index].phis.clone();
    g.function.pool.extend(phis.iter().chain(&phis).cloned());
    let steps = g.rng.usize(0..2);
    g.steps(steps);
    let fuel = g.binary("sub", &phis[0], &WORD.splat(1));
    let (spent, onward) = (g.compare("icmp eq", &fuel, &WORD.zero()), g.name("onward"));
    let state = next_state(g, fuel, types);
    let exit = edge(g, &mut nodes[nodes.len() - 1], &state);
    statement!(g, "br {spent}, {exit}, label %{onward}");
    g.function.body += &format!("{onward}:\n");
    g.function.block = onward;
    branch(g, nodes, &state);
}

fn edge(g: &Generator, node: &mut Node, state: &[Value]) -> String {
    node.incoming.push((g.function.block.clone(), state.into()));
    format!("label %{}", node.label)
}

/// Ends the open block with edges to random nodes. The way taken depends on the fuel and the input.
fn branch(g: &mut Generator, nodes: &mut [Node], state: &[Value]) {
    let mut target = |g: &mut Generator| {
        let index = g.rng.usize(..nodes.len());
        edge(g, &mut nodes[index], state)
    };
    let (noise, ty) = (g.input(&WORD), if g.one_in(2) { BOOL } else { g.int_scalar() });
    let mixed = g.binary("lshr", &noise, &state[0]);
    let small = g.cast("trunc", &mixed, &Type::Int(3));
    let mut selector = g.resize("sext", &small, &ty);
    if ty == BOOL && !g.one_in(4) {
        let (yes, no) = (target(g), target(g));
        return statement!(g, "br {selector}, {yes}, {no}");
    }
    // Shifted cases differ only in their high bits.
    let shift = if g.one_in(2) { g.number(..=ty.width().saturating_sub(3).min(120)) } else { 0 };
    selector = g.binary("shl", &selector, &ty.splat(shift));
    let reach = 1 << (ty.width().min(3) - 1);
    let mut seen = HashSet::new();
    let mut cases = String::new();
    for _ in 0..g.number(..6) {
        let case = g.rng.i128(-reach..reach) << shift;
        if seen.insert(case) {
            cases += &format!("{ty} {case}, {} ", target(g));
        }
    }
    statement!(g, "switch {selector}, {} [ {cases}]", target(g));
}

fn print(node: &Node) -> String {
    let phi = |(index, phi): (usize, &Value)| {
        let edges =
            list(node.incoming.iter().map(|(from, state)| format!("[ {:#}, %{from} ]", state[index])));
        if edges.is_empty() {
            format!("  {phi:#} = freeze {}\n", phi.ty.named("poison"))
        } else {
            format!("  {phi:#} = phi {} {edges}\n", phi.ty)
        }
    };
    format!("{}:\n{}{}", node.label, node.phis.iter().enumerate().map(phi).collect::<String>(), node.text)
}
