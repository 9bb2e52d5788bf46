//! Small inputs that describe huge things are compiled or refused, within the caps of `compile_capped`.

use spirv_llc_tests::{Result, validate};

use super::{compile_capped, refusal};

const HUGE: &str = "[1099511627776 x i8]";

#[test]
fn types_past_the_limits_are_refused() -> Result {
    let square = |ty| format!("define {ty} @f({ty} %x) {{ %y = mul {ty} %x, %x ret {ty} %y }}");
    let chain = |level| format!("%t{} = type {{ %t{level} }}\n", level + 1);
    let named: String = (0..100_000).map(chain).collect();
    for ir in [
        square("i8000000"),
        square("i16385"),
        square("<16385 x i8>"),
        square("<4000000000 x i64>"),
        square("<16384 x i16384>"),
        "@g = addrspace(1) global i8000000 -1".to_owned(),
        format!("@g = external global {}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000)),
        format!("%t0 = type {{ i8 }}\n{named}@g = addrspace(1) global %t100000 zeroinitializer"),
    ] {
        let message = refusal(&ir)?;
        assert!(message.contains("exceeds the limit of"), "{ir:.60}: {message}");
    }
    Ok(())
}

#[test]
fn the_size_of_an_aggregate_costs_nothing() -> Result {
    let doubling: String = (0..40).map(|n| format!("%t{} = type {{ %t{n}, %t{n} }}\n", n + 1)).collect();
    let types = [HUGE, "[1099511627776 x i1]", "[68719476736 x { i24, ptr }]", "%t40"];
    let uses = [
        "@g = addrspace(1) global TYPE zeroinitializer",
        "@g = addrspace(1) global { i8, TYPE } { i8 1, TYPE undef }",
        "define void @f(ptr %p) { store TYPE zeroinitializer, ptr %p ret void }",
        "define void @f(ptr %p, ptr %q) { %v = load TYPE, ptr %p store TYPE %v, ptr %q ret void }",
        "define TYPE @f(i1 %c, TYPE %v) { %s = select i1 %c, TYPE %v, TYPE poison ret TYPE %s }",
        "define TYPE @f() { %v = freeze TYPE poison ret TYPE %v }",
    ];
    for (ty, usage) in types.into_iter().flat_map(|ty| uses.map(|usage| (ty, usage))) {
        let usage = usage.replace("TYPE", ty);
        match compile_capped(format!("%t0 = type {{ i1 }}\n{doubling}{usage}").as_bytes()) {
            // The validator takes exponential time over a type that doubles.
            Ok(Ok(_)) if ty == "%t40" => {}
            Ok(Ok(module)) => validate(&module, &[])?,
            Ok(Err(message)) => assert!(message.contains("limit"), "{usage}: {message}"),
            Err(error) => panic!("{usage}: {error}"),
        }
    }
    Ok(())
}

#[test]
fn a_huge_memset_is_not_unrolled() -> Result {
    let ir =
        "define void @f(ptr %p) { call void @llvm.memset(ptr %p, i8 1, i64 1099511627776, i1 0) ret void }";
    validate(&compile_capped(ir.as_bytes())?.unwrap(), &[])
}

#[test]
fn llvm_cannot_take_the_memory() -> Result {
    let message = refusal("@g = global <4000000000 x i64> splat (i64 1)")?;
    assert_eq!(
        message,
        "<stdin>: error: the input is damaged or too large: LLVM's reader ran out of memory\n"
    );
    Ok(())
}

#[test]
fn a_long_chain_of_metadata_fits_the_stack() -> Result {
    let chain: String = (0..100_000).map(|n| format!("!{} = distinct !{{!{n}}}\n", n + 1)).collect();
    validate(&compile_capped(format!("!0 = !{{}}\n{chain}!last = !{{!100000}}").as_bytes())?.unwrap(), &[])
}
