//! The three remainders, signed zeros, rounding, and the math intrinsics whose results are only close.

use spirv_llc_tests::{Launch, Result, Runtime, opencl_to_ir};

tests!(
    only_op_fmod_takes_the_sign_of_the_divisor,
    inexact_intrinsics_are_close,
    a_constant_zero_is_an_operand_like_any_other,
    extrema_order_their_zeros,
    subnormal_operands_with_known_bits,
    a_denormal_mode_flushes_operands,
    doubles_round_to_whole_numbers,
    a_constant_nan_rounds_to_nan,
    an_integer_is_rounded_on_its_way_through_a_float
);

/// What each of `instructions` makes of each pair of floats `%x` and `%y`.
fn evaluate(runtime: &Runtime, instructions: &[String], operands: &[[f32; 2]]) -> Result<Vec<f32>> {
    evaluate_with(runtime, "", instructions, operands)
}

/// The same in a kernel that has `attributes`.
fn evaluate_with(
    runtime: &Runtime,
    attributes: &str,
    instructions: &[String],
    operands: &[[f32; 2]],
) -> Result<Vec<f32>> {
    let count = instructions.len();
    let step = |(i, instruction)| {
        format!(
            "  %r{i} = {instruction}
  %at{i} = getelementptr [{count} x float], ptr addrspace(1) %out, i64 %row, i64 {i}
  store float %r{i}, ptr addrspace(1) %at{i}\n"
        )
    };
    let ir = format!(
        "declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4fmodff(float, float)
declare spir_func float @_Z12__spirv_FModff(float, float)
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {attributes} {{
  %row = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr <2 x float>, ptr addrspace(1) %in, i64 %row
  %pair = load <2 x float>, ptr addrspace(1) %at
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
{}  ret void
}}",
        instructions.iter().enumerate().map(step).collect::<String>()
    );
    let program = runtime.compile(ir, &["-mtriple=spirv64-unknown-unknown"])?;
    let launch =
        Launch::new("test", &[operands.len()]).zeroed::<f32>(count * operands.len()).buffer(operands);
    Ok(runtime.run(&program, &launch)?.read(0))
}

fn only_op_fmod_takes_the_sign_of_the_divisor(runtime: &Runtime) -> Result {
    let instructions = [
        "frem float %x, %y",
        "call spir_func float @_Z4fmodff(float %x, float %y)",
        "call spir_func float @_Z12__spirv_FModff(float %x, float %y)",
    ];
    let operands = [[5.5, 2.0], [-5.5, 2.0], [5.5, -2.0], [-5.5, -2.0]];
    let expected = [[1.5, 1.5, 1.5], [-1.5, -1.5, 0.5], [1.5, 1.5, -0.5], [-1.5, -1.5, -1.5]];
    assert_eq!(evaluate(runtime, &instructions.map(String::from), &operands)?, expected.as_flattened());
    Ok(())
}

fn inexact_intrinsics_are_close(runtime: &Runtime) -> Result {
    type Meaning = fn(f32, f32) -> f32;
    const INTRINSICS: &[(&str, Meaning)] = &[
        ("sin(float %x)", |x, _| x.sin()),
        ("cos(float %x)", |x, _| x.cos()),
        ("tan(float %x)", |x, _| x.tan()),
        ("asin(float %x)", |x, _| x.asin()),
        ("acos(float %x)", |x, _| x.acos()),
        ("atan(float %y)", |_, y| y.atan()),
        ("atan2(float %x, float %y)", f32::atan2),
        ("sinh(float %y)", |_, y| y.sinh()),
        ("cosh(float %y)", |_, y| y.cosh()),
        ("tanh(float %y)", |_, y| y.tanh()),
        ("exp(float %y)", |_, y| y.exp()),
        ("exp2(float %y)", |_, y| y.exp2()),
        ("exp10(float %y)", |_, y| 10f32.powf(y)),
        ("log(float %x)", |x, _| x.ln()),
        ("log2(float %x)", |x, _| x.log2()),
        ("log10(float %x)", |x, _| x.log10()),
        ("pow(float %x, float %y)", f32::powf),
        ("powi(float %y, i16 -3)", |_, y| y.powi(-3)),
        ("fmuladd(float %x, float %y, float %y)", |x, y| x * y + y),
    ];
    let instructions: Vec<_> =
        INTRINSICS.iter().map(|(call, _)| format!("call float @llvm.{call}")).collect();
    let operands = [[0.3, -2.5], [0.9, 1.25]];
    let results = evaluate(runtime, &instructions, &operands)?;
    for (row, [x, y]) in results.chunks(INTRINSICS.len()).zip(operands) {
        for (found, (call, meaning)) in row.iter().zip(INTRINSICS) {
            assert!((found / meaning(x, y) - 1.0).abs() < 1e-5, "{call} gives {found} for {x}, {y}");
        }
    }
    Ok(())
}

fn a_constant_zero_is_an_operand_like_any_other(runtime: &Runtime) -> Result {
    let instructions = ["fmul float %x, 0.0", "fadd float %y, 0.0"].map(String::from);
    let results = evaluate(runtime, &instructions, &[[-1.0, -0.0], [f32::INFINITY, 0.0]])?;
    // As text, the zeros differ and all NaNs are alike.
    assert_eq!(format!("{results:?}"), "[-0.0, 0.0, NaN, 0.0]");
    Ok(())
}

/// A driver optimises the generated functions by what it knows of their operands.
fn subnormal_operands_with_known_bits(runtime: &Runtime) -> Result {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %p, i32 %zero) {
      %x.bits = or i32 %zero, u0x80000007
      %y.bits = or i32 %zero, 2
      %x = bitcast i32 %x.bits to float
      %y = bitcast i32 %y.bits to float
      %remainder = frem float %x, %y
      %quotient = fdiv float %x, %y
      %inverse = fdiv float %y, %x
      %root = call float @llvm.sqrt(float %y)
      %1 = insertvalue [4 x float] poison, float %remainder, 0
      %2 = insertvalue [4 x float] %1, float %quotient, 1
      %3 = insertvalue [4 x float] %2, float %inverse, 2
      %4 = insertvalue [4 x float] %3, float %root, 3
      store [4 x float] %4, ptr addrspace(1) %p
      ret void
    }";
    let launch = Launch::new("test", &[1]).zeroed::<f32>(4).value(0u32);
    let outcome = runtime.run(&runtime.compile(ir, &["-mtriple=spirv64"])?, &launch)?;
    let [x, y] = [0x8000_0007, 2].map(f32::from_bits);
    assert_eq!(outcome.read::<f32>(0), [x % y, x / y, y / x, y.sqrt()]);
    Ok(())
}

fn extrema_order_their_zeros(runtime: &Runtime) -> Result {
    let calls = ["minnum(float %x, float %y)", "maxnum(float %x, float %y)", "minnum(float %x, float 0.0)"];
    let results = evaluate(
        runtime,
        &calls.map(|call| format!("call float @llvm.{call}")),
        &[[0.0, -0.0], [-0.0, 0.0]],
    )?;
    assert_eq!(format!("{results:?}"), "[-0.0, 0.0, 0.0, -0.0, 0.0, -0.0]");
    Ok(())
}

fn a_denormal_mode_flushes_operands(runtime: &Runtime) -> Result {
    let instructions = [
        "call float @llvm.canonicalize(float %x)",
        "fmul float %x, %y",
        "fdiv float %y, %x",
        "call float @llvm.floor(float %x)",
        "fneg float %x",
    ];
    for (mode, expected) in [
        ("preserve-sign", "[-0.0, -0.0, -inf, -0.0, 1e-40, -0.0, -0.0, -inf, -0.0, 0.0]"),
        ("positive-zero", "[0.0, 0.0, inf, 0.0, 1e-40, -0.0, -0.0, -inf, -0.0, 0.0]"),
    ] {
        let (attribute, operands) =
            (format!(r#""denormal-fp-math"="{mode}""#), [[-1e-40, 1e30], [-0.0, 1.0]]);
        let results = evaluate_with(runtime, &attribute, &instructions.map(String::from), &operands)?;
        assert_eq!(format!("{results:?}"), expected, "{mode}");
    }
    Ok(())
}

fn doubles_round_to_whole_numbers(runtime: &Runtime) -> Result {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %p) {
      %x = load <2 x double>, ptr addrspace(1) %p
      %whole = call <2 x double> @llvm.trunc(<2 x double> %x)
      store <2 x double> %whole, ptr addrspace(1) %p
      ret void
    }";
    let program = runtime.compile(ir, &["-mtriple=spirv64"])?;
    let outcome = runtime.run(&program, &Launch::new("test", &[1]).buffer(&[-0.25, 100_000_000.5]))?;
    assert_eq!(format!("{:?}", outcome.read::<f64>(0)), "[-0.0, 100000000.0]");
    Ok(())
}

fn a_constant_nan_rounds_to_nan(runtime: &Runtime) -> Result {
    let ir = "define spir_kernel void @test(ptr addrspace(1) %p) {
      %whole = call double @llvm.floor(double 0x7FF8000000000000)
      store double %whole, ptr addrspace(1) %p
      ret void
    }";
    let program = runtime.compile(ir, &["-mtriple=spirv64", "-O0"])?;
    let found = runtime.run(&program, &Launch::new("test", &[1]).buffer(&[7.0]))?.read::<f64>(0)[0];
    assert!(found.is_nan(), "the floor of a NaN is {found}");
    Ok(())
}

fn an_integer_is_rounded_on_its_way_through_a_float(runtime: &Runtime) -> Result {
    let source = "kernel void test(global int *p, int x) { p[0] = (float)x, p[1] = (uint)(float)(uint)x; }";
    let program = runtime.compile(opencl_to_ir(source, &["-O2"])?, &[])?;
    let launch = Launch::new("test", &[1]).zeroed::<i32>(2).value((1 << 24) + 1);
    assert_eq!(runtime.run(&program, &launch)?.read::<i32>(0), [1 << 24; 2]);
    Ok(())
}
