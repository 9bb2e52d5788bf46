// Calls in SPIR-V friendly IR. Each kernel reads one word for each work-item, and writes eight.

#define BUILTIN __attribute__((overloadable))
#define KERNEL(name) kernel void name(global uint8 *out, global const uint *in)
#define ID __spirv_BuiltInGlobalInvocationId(0)

BUILTIN size_t __spirv_BuiltInGlobalInvocationId(int);
BUILTIN uchar __spirv_ConvertFToU_Ruchar_sat_rtp(float);
BUILTIN uint __spirv_SatConvertSToU_Ruint(int);
BUILTIN float __spirv_ConvertUToF_Rfloat_rtz(uint);
BUILTIN float __spirv_RoundFToTF32INTEL(float);
BUILTIN ushort __spirv_ConvertFToBF16INTEL(float);
BUILTIN uint __spirv_ocl_u_mul_hi(uint, uint);
BUILTIN uint __spirv_ocl_s_max(uint, uint);
BUILTIN uint __spirv_SpecConstant(int, uint);
BUILTIN uint __spirv_BitwiseFunctionINTEL(uint, uint, uint, uint);
BUILTIN int __spirv_SUDotKHR_Rint(uint, uint, int);
BUILTIN short __spirv_SDotAccSatKHR_Rshort(char2, char2, short);
BUILTIN uint __spirv_BitFieldSExtract(uint, uint, uint);
BUILTIN uint __spirv_PredicatedLoadINTEL(global const uint *, bool, uint);
BUILTIN void __spirv_ControlBarrierArriveINTEL(int, int, int);
BUILTIN void __spirv_ControlBarrierWaitINTEL(int, int, int);
BUILTIN uint __spirv_AtomicCompareExchange(global uint *, int, int, int, uint, uint);
BUILTIN uint __spirv_AtomicUMax(global uint *, int, int, uint);
BUILTIN float __spirv_AtomicFAddEXT(global float *, int, int, float);

KERNEL(numbers) {
    uint x = in[ID];
    float truncated = __spirv_ConvertUToF_Rfloat_rtz(x);
    out[ID] = (uint8)(
        __spirv_ConvertFToU_Ruchar_sat_rtp((short)x / 64.0f),
        __spirv_SatConvertSToU_Ruint((int)x),
        as_uint(truncated),
        as_uint(__spirv_RoundFToTF32INTEL(truncated)),
        __spirv_ConvertFToBF16INTEL(truncated),
        __spirv_ocl_u_mul_hi(x, 0x90000000u),
        __spirv_ocl_s_max(x, 5u),
        __spirv_SpecConstant(1, 42u));
}

KERNEL(bits) {
    uint x = in[ID], y = x * x, z = ~x >> 3;
    out[ID] = (uint8)(
        __spirv_BitwiseFunctionINTEL(x, y, z, 0xcau),
        __spirv_BitwiseFunctionINTEL(x, y, z, 0x96u),
        __spirv_BitwiseFunctionINTEL(x, y, z, 0x0bu),
        __spirv_SUDotKHR_Rint(x, y, 0),
        __spirv_SDotAccSatKHR_Rshort(as_char4(x).lo, (char2)(100, -100), (short)y),
        __spirv_BitFieldSExtract(x, 5u, 9u),
        __spirv_PredicatedLoadINTEL(x & 1 ? in : 0, x & 1, 77u),
        0);
}

KERNEL(memory) {
    local uint shared[8];
    uint x = in[ID];
    shared[ID % 8] = x;
    __spirv_ControlBarrierArriveINTEL(2, 2, 0x104);
    global uint *own = (global uint *)(out + ID);
    __spirv_ControlBarrierWaitINTEL(2, 2, 0x102);
    own[0] = shared[(ID + 1) % 8];
    own[1] = own[2] = x;
    own[3] = __spirv_AtomicCompareExchange(own + 1, 1, 0, 0, 9u, x | 1);
    __spirv_AtomicUMax(own + 2, 1, 0, 0x80000000u);
    own[4] = as_uint(1.5f);
    own[5] = as_uint(__spirv_AtomicFAddEXT((global float *)own + 4, 1, 0, (float)(x & 0xff)));
}
