//! Signatures: which calls a builtin accepts, and the form in which its lowering gets them.
//!
//! A signature has one type variable, `T`, which the OpenCL specification calls `gentype`. It stands
//! for the type in the first [`Slot::T`], and must lie in the signature's [`Domain`].

mod describe;
mod domain;
mod slot;

use smallvec::SmallVec;
use spirv_llc_mir::{Builder, TypeId, Value};

pub(crate) use describe::mismatch;
pub(crate) use domain::Domain;
pub(crate) use slot::Slot;

/// One overload of a builtin, or a set of them that differ only in `T`.
pub(crate) struct Signature {
    pub(crate) domain: Domain,
    pub(crate) params: &'static [Slot],
    /// The slot of any number of further arguments.
    pub(crate) rest: Option<Slot>,
    pub(crate) result: Slot,
}

/// A list of [`Signature`]s, such as `signatures![(T, Int) -> T where FLOATS; (Pointer; Any) -> Void]`.
/// A slot after a semicolon repeats, and `where` names a [`Domain`].
macro_rules! signatures {
    (@domain) => { $crate::signature::Domain::ANY };
    (@domain $domain:ident) => { $crate::signature::Domain::$domain };
    (@rest) => { None };
    (@rest $rest:ident) => { Some($crate::signature::Slot::$rest) };
    ($(($($param:ident),* $(; $rest:ident)?) -> $result:ident $(where $domain:ident)?);+ $(;)?) => {
        const {
            &[$($crate::signature::Signature {
                domain: signatures!(@domain $($domain)?),
                params: &[$($crate::signature::Slot::$param),*],
                rest: signatures!(@rest $($rest)?),
                result: $crate::signature::Slot::$result,
            }),+]
        }
    };
}
pub(crate) use signatures;

/// A signature that a call fits.
pub(crate) struct Fit<'s> {
    signature: &'s Signature,
    /// What `T` stands for.
    pub(crate) generic: TypeId,
}

impl Signature {
    fn slots(&self) -> impl Iterator<Item = Slot> {
        self.params.iter().copied().chain(self.rest.into_iter().cycle())
    }

    /// How a call with `args` and the result type `result` fits, if it does.
    pub(crate) fn fit(&self, b: &Builder<'_>, args: &[Value], result: TypeId) -> Option<Fit<'_>> {
        if args.len() < self.params.len() || args.len() > self.params.len() && self.rest.is_none() {
            return None;
        }
        let generic = self.params.iter().position(|&slot| slot == Slot::T);
        let generic = generic.map_or(result, |index| b.type_of(args[index]));
        let fits = (self.domain.admits)(b, generic)
            && self.result.accepts_result(b, generic, result)
            && self.slots().zip(args).all(|(slot, &arg)| slot.accepts_argument(b, generic, arg));
        fits.then_some(Fit { signature: self, generic })
    }
}

impl Fit<'_> {
    /// The arguments in the form that their slots promise.
    pub(crate) fn adapt_arguments(&self, b: &mut Builder<'_>, args: &[Value]) -> SmallVec<[Value; 6]> {
        self.signature
            .slots()
            .zip(args)
            .map(|(slot, &arg)| slot.adapt_argument(b, self.generic, arg))
            .collect()
    }

    /// What a lowering computed, as the type `declared`.
    pub(crate) fn adapt_result(&self, b: &mut Builder<'_>, value: Value, declared: TypeId) -> Option<Value> {
        (!b.is_void(declared)).then(|| self.signature.result.adapt_result(b, value, declared))
    }
}
