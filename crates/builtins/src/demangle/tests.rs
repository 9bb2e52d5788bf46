use super::*;

/// The symbol as `name(param, …)`, with `*` for a pointer and `?` for a foreign type.
fn read(symbol: &str) -> String {
    let symbol = Symbol::parse(symbol).expect("a function of the global namespace");
    let describe = |param: &Param| {
        let base = match param.base {
            Base::Int { bits, signed } => format!("{}{bits}", if signed { 'i' } else { 'u' }),
            Base::Float(kind) => format!("{kind:?}"),
            Base::Opaque(_) => "Opaque".to_owned(),
            Base::Foreign => "?".to_owned(),
            other => format!("{other:?}"),
        };
        let lanes = if param.lanes == 1 { String::new() } else { format!("x{}", param.lanes) };
        format!("{base}{lanes}{}", if param.is_pointer { "*" } else { "" })
    };
    let params: Vec<_> = symbol.params.iter().map(describe).collect();
    format!("{:?} {}({})", symbol.form, symbol.name, params.join(", "))
}

#[test]
fn reads_opencl_c() {
    assert_eq!(read("sinf"), "Plain sinf()");
    assert_eq!(read("_Z12get_work_dimv"), "Overload get_work_dim()");
    assert_eq!(read("_Z3sinDh.1"), "Overload sin(Half)");
    assert_eq!(read("_Z6selectDv2_fS_Dv2_j"), "Overload select(Floatx2, Floatx2, u32x2)");
    assert_eq!(read("_Z5fractDv4_dPU3AS1S_"), "Overload fract(Doublex4, Doublex4*)");
    assert_eq!(read("_Z10atomic_minPVU3AS1jj"), "Overload atomic_min(u32*, u32)");
    assert_eq!(
        read("_Z1fPU3AS4VU7_AtomicmPU3AS4m12memory_orderS4_S_"),
        "Overload f(u64*, u64*, Other, Other, u64)"
    );
    assert_eq!(read("_Z1f9ocl_queuePU3AS4K12ocl_clkeventPU3AS4S0_"), "Overload f(Opaque, Opaque*, Opaque*)");
}

#[test]
fn reads_templates_and_scoped_types() {
    assert_eq!(read("_Z1fN5__spv5Scope4FlagES1_Dv2_tS2_"), "Overload f(?, ?, u16x2, u16x2)");
    assert_eq!(read("_Z1fIDv4_f14ocl_image2d_roDv2_iET_T0_T1_"), "Template f(Opaque, i32x2)");
    assert_eq!(read("_Z1fIjET_iS0_"), "Template f(i32, u32)");
    assert_eq!(read("_Z1fIhLm8ELN1n1EE0EEPNS0_1MIT_XT0_EEEPS3_"), "Template f(u8*)");
    assert_eq!(read("_Z1fIJfiEEiPKcDpT_"), "Template f(i8*, Float)");
}

#[test]
fn tells_what_is_not_a_builtin() {
    assert!(Symbol::parse("_ZN2ns3sinEf").is_none());
    assert!(Symbol::parse("_ZSt3sinf").is_none());
    assert!(Symbol::parse("_Z9sin").is_none());
    assert_eq!(read("_Z3dot4Vec3S_"), "Overload dot(?, ?)");
    assert_eq!(read("_Z3minRKiS0_"), "Overload min(?*, ?*)");
    assert_eq!(read("_Z3anyiPFviE"), "Unread any(i32)");
}

#[test]
fn deep_nesting_is_refused_without_deep_recursion() {
    for opener in ["P", "K1aI", "N1aI", "Dv2_", "1aIJ"] {
        let symbol = format!("_Z1f{}i", opener.repeat(200_000));
        assert_eq!(read(&symbol), "Unread f()");
    }
}

#[test]
fn every_short_sequence_of_tokens_is_read_or_refused() {
    const TOKENS: [&str; 22] = [
        "P",
        "K",
        "U",
        "U7_Atomic",
        "Dv",
        "2",
        "99999999999999999999",
        "_",
        "S",
        "T",
        "N",
        "E",
        "I",
        "J",
        "L",
        "X",
        "A",
        "1a",
        "1é",
        "St",
        "j",
        "ZZZZZZZZZZZZZZ",
    ];
    for choice in 0..TOKENS.len().pow(4) {
        let tail: String =
            (0..4).map(|place| TOKENS[choice / TOKENS.len().pow(place) % TOKENS.len()]).collect();
        let text = format!("_Z1f{tail}");
        let symbol = Symbol::parse(&text).expect("the name is whole");
        assert!(symbol.name == "f" && symbol.params.len() <= tail.len(), "{text}");
    }
}
