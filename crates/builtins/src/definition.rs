//! What a family of builtins knows about one name.

use std::sync::Arc;

use spirv_llc_mir::{Builder, LowerError, Value};

use crate::call::Call;
use crate::signature::Signature;

/// The result of a step that may refuse a call.
pub(crate) type Lowered<T = Value> = Result<T, LowerError>;

type Lowering = dyn Fn(&mut Builder<'_>, &Call<'_>) -> Lowered<Option<Value>> + Send + Sync;

/// The signatures that a builtin may have, and how to lower a call that fits one.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) signatures: &'static [Signature],
    lowering: Arc<Lowering>,
}

impl Definition {
    pub(crate) fn lower(&self, b: &mut Builder<'_>, call: &Call<'_>) -> Lowered<Option<Value>> {
        (self.lowering)(b, call)
    }
}

/// Defines a builtin. The first of `signatures` that a call fits is the one that counts.
pub(crate) fn define<R: Outcome>(
    signatures: &'static [Signature],
    lowering: impl Fn(&mut Builder<'_>, &Call<'_>) -> R + Send + Sync + 'static,
) -> Definition {
    Definition { signatures, lowering: Arc::new(move |b, call| lowering(b, call).into_lowered()) }
}

/// The row of `table` for `name`.
pub(crate) fn lookup<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// The row of `table` whose name starts `name`, and the rest of `name`.
pub(crate) fn lookup_prefix<'n, T: Copy>(table: &[(&str, T)], name: &'n str) -> Option<(T, &'n str)> {
    table.iter().find_map(|&(prefix, row)| Some((row, name.strip_prefix(prefix)?)))
}

/// What a lowering may return: a value, nothing, or either of them unless it fails.
pub(crate) trait Outcome {
    fn into_lowered(self) -> Lowered<Option<Value>>;
}

impl Outcome for Value {
    fn into_lowered(self) -> Lowered<Option<Value>> {
        Ok(Some(self))
    }
}

impl Outcome for () {
    fn into_lowered(self) -> Lowered<Option<Value>> {
        Ok(None)
    }
}

impl<T: Outcome> Outcome for Lowered<T> {
    fn into_lowered(self) -> Lowered<Option<Value>> {
        self?.into_lowered()
    }
}
