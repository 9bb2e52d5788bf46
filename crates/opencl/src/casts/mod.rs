//! `casts`: removes pointer casts, which cost a driver nothing to run but can make up a sixth of a module.
//!
//! `type-pointers` casts a pointer wherever a use wants another pointee, with no view of the other uses.

mod phis;
mod share;
mod step;

use spirv_llc_mir::{Editor, Module, Op};

/// Runs the pass. The first step only moves casts to where the second finds them needless.
pub fn remove_casts(module: &mut Module) {
    for function in module.definitions_with(&[Op::Bitcast]) {
        let mut editor = Editor::new(module, function);
        for step in [phis::run, share::run] {
            step(&mut editor);
            editor.commit();
        }
        if editor.has_changed() {
            editor.body.remove_dead_code();
        }
        editor.finish();
    }
}
