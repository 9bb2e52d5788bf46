//! What a host knows of its Vulkan driver, and no feature tells.

/// The traits of one driver. By default nothing is known.
#[derive(Clone, Debug, Default)]
pub struct Driver {
    /// The functions of `float`, by their names in OpenCL C, for which the device's instruction is good enough.
    pub native_functions: Vec<String>,
    /// Whether `afn` stands for `-cl-fast-relaxed-math`, whose bounds the host promises.
    pub promises_relaxed_bounds: bool,
    /// The widths of the floats whose subnormal numbers it is to flush.
    pub flushed_widths: Vec<u32>,
    /// Whether it gets `OpSMulExtended` and `OpUMulExtended` wrong.
    pub lacks_extended_products: bool,
    /// Whether the host binds a buffer image in the order BGRA as if it were RGBA.
    pub lacks_bgra_buffers: bool,
}
