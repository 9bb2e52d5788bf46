//! OpenCL C through clspv's command line, with the options that clvk passes for one driver or another.

use spirv_llc_tests::{Error, Launch, Program, Result, Runtime, Target, compiler, run, validate};

tests!(
    high_products_without_extended_instructions,
    native_builtins_serve_only_where_listed,
    half_turns_keep_the_sign_of_zero
);

fn build(runtime: &Runtime, source: &str, flags: &[&str]) -> Result<Program> {
    if runtime.target() != Target::Vulkan13 {
        return Err(Error::Lacks("the device that clspv assumes".into()));
    }
    let mut clspv = compiler()?;
    clspv.args(["clspv", "-spv-version=1.6", "--fatal-warnings", "-o", "-"]).args(flags);
    let module = run(&mut clspv, source.as_bytes())?.stdout;
    validate(&module, &["--target-env", "vulkan1.3"])?;
    Ok(Program::Spirv(module))
}

fn high_products_without_extended_instructions(runtime: &Runtime) -> Result {
    let source = "kernel void test(global ulong4 *out, global ulong2 *in) {
        ulong x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;
        out[get_global_id(0)] = (ulong4)(
            mul_hi(x, y), mul_hi((long)x, (long)y), mul_hi((uint)x, (uint)y), mul_hi((int)x, (int)y));
    }";
    let edges = [0, 1, 0xffff, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x1234_5678_9abc_def1, 1 << 63];
    let edges = edges.into_iter().flat_map(|edge: u64| [edge, !edge]);
    let pairs: Vec<_> = edges.clone().flat_map(|x| edges.clone().map(move |y| [x, y])).collect();
    let expected = pairs.iter().map(|&[x, y]| {
        [
            ((u128::from(x) * u128::from(y)) >> 64) as u64,
            ((i128::from(x as i64) * i128::from(y as i64)) >> 64) as u64,
            (u64::from(x as u32) * u64::from(y as u32)) >> 32,
            ((i64::from(x as i32) * i64::from(y as i32)) >> 32) as u64,
        ]
    });
    let launch = Launch::new("test", &[pairs.len()]).zeroed::<[u64; 4]>(pairs.len()).buffer(&pairs);
    let outcome = runtime.run(&build(runtime, source, &["-hack-mul-extended"])?, &launch)?;
    assert_eq!(outcome.read::<[u64; 4]>(0), expected.collect::<Vec<_>>());
    Ok(())
}

fn native_builtins_serve_only_where_listed(runtime: &Runtime) -> Result {
    let source = "kernel void test(global float *p, float x) {
        p[0] = sin(x) - native_sin(x), p[1] = cos(x);
    }";
    let launch = Launch::new("test", &[1]).zeroed::<f32>(2).value(1e9f32);
    let program = build(runtime, source, &["--use-native-builtins=isnan,sin,"])?;
    let results = runtime.run(&program, &launch)?.read::<f32>(0);
    assert_eq!(results[0], 0.0);
    assert!((results[1] - 1e9f32.cos()).abs() < 1e-6, "{results:?}");
    Ok(())
}

/// clvk has no way to say that a device keeps the sign of zero.
fn half_turns_keep_the_sign_of_zero(runtime: &Runtime) -> Result {
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void test(global float *out, global float *in) {
        out[0] = cospi((half)in[0]), out[1] = sinpi((half)in[1]), out[2] = sinpi((half)in[2]);
    }";
    let launch = Launch::new("test", &[1]).zeroed::<f32>(3).buffer(&[0.5f32, 3.0, -3.0]);
    let outcome = runtime.run(&build(runtime, source, &[])?, &launch)?;
    assert_eq!(outcome.read::<u32>(0), [0, 0, 1 << 31]);
    Ok(())
}
