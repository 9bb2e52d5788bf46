//! `sqrt`: the cheapest square root within the stated accuracy.

use spirv_llc_mir::ClOp;

use crate::accuracy::{self, Tolerance};
use crate::editor::Code::Std;
use crate::editor::Editor;

pub(super) fn run(e: &mut Editor<'_>) {
    e.replace_each(
        |code| code == Std(ClOp::sqrt),
        |e, root| Some(Tolerance::of(e, root)?.cheapest(accuracy::SQRT)?.build(e, &root.args)),
    );
}
