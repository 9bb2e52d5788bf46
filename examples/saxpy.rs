#![no_std]

unsafe extern "C" {
    safe fn get_global_id(dimension: u32) -> usize;
}

/// # Safety
///
/// `x` and `y` must have an element for each work-item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn saxpy(a: f32, x: *const f32, y: *mut f32) {
    let i = get_global_id(0);
    // SAFETY: no other work-item uses element `i`.
    unsafe { *y.add(i) += a * *x.add(i) }
}
