//! Typed indices, and the dense tables that they index.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;

/// A typed index into a [`Table`].
pub trait Id: Copy {
    /// The id of the entry at `index`.
    fn new(index: usize) -> Self;
    /// The position of the entry in its table.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }
    )*};
}

ids! {
    /// An interned type.
    TypeId "type";
    /// An interned constant.
    ConstId "const";
    /// An interned string.
    StringId "string";
    /// A variable at module scope.
    GlobalId "global";
    /// A function, defined or declared.
    FunctionId "function";
    /// An instruction or parameter of one function.
    InstId "%";
    /// A block of one function.
    BlockId "block";
}

/// A vector that only `K` can index.
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    entries: Vec<V>,
    key: PhantomData<K>,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), key: PhantomData }
    }
}

impl<K: Id, V> Table<K, V> {
    pub(crate) fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
    }

    /// A side table with `value` for each of the first `len` ids.
    pub fn filled(len: usize, value: V) -> Self
    where
        V: Clone,
    {
        Self { entries: vec![value; len], key: PhantomData }
    }

    /// Adds an entry and returns its id.
    pub fn push(&mut self, value: V) -> K {
        self.entries.push(value);
        K::new(self.entries.len() - 1)
    }

    /// The entry of `key`, if the table reaches that far.
    pub fn get(&self, key: K) -> Option<&V> {
        self.entries.get(key.index())
    }

    /// The entry of `key`, after growing the table with default entries to reach it.
    pub fn entry(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        if key.index() >= self.entries.len() {
            self.entries.resize_with(key.index() + 1, V::default);
        }
        &mut self.entries[key.index()]
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every id, in order of creation.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = K> + ExactSizeIterator + use<K, V> {
        (0..self.entries.len()).map(K::new)
    }

    /// Every entry with its id, in order of creation.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> {
        self.ids().zip(&self.entries)
    }

    /// Every entry, for changing it.
    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, V> {
        self.entries.iter_mut()
    }
}

impl<K, V> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), key: PhantomData }
    }
}

impl<K: Id, V> Index<K> for Table<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.entries[key.index()]
    }
}

impl<K: Id, V> IndexMut<K> for Table<K, V> {
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.entries[key.index()]
    }
}

/// A list of values for each id, all in one allocation.
#[derive(Clone, Debug)]
pub struct Lists<K, V> {
    /// Where each list starts, and then where the last one ends.
    starts: Vec<u32>,
    values: Vec<V>,
    key: PhantomData<K>,
}

impl<K: Id, V: Copy> Lists<K, V> {
    /// Sorts `pairs` into a list for each of the first `len` ids. Each list keeps their order.
    pub fn new(len: usize, pairs: &[(K, V)]) -> Self {
        let mut starts = vec![0; len + 1];
        for (key, _) in pairs {
            starts[key.index()] += 1;
        }
        for index in 0..len {
            starts[index + 1] += starts[index];
        }
        let mut values: Vec<V> = pairs.iter().map(|&(_, value)| value).collect();
        for &(key, value) in pairs.iter().rev() {
            starts[key.index()] -= 1;
            values[starts[key.index()] as usize] = value;
        }
        Self { starts, values, key: PhantomData }
    }
}

impl<K: Id, V> Index<K> for Lists<K, V> {
    type Output = [V];

    fn index(&self, key: K) -> &[V] {
        &self.values[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}

/// A table that holds each value once.
#[derive(Debug)]
pub(crate) struct Interner<K, V> {
    entries: IndexSet<V, FxBuildHasher>,
    key: PhantomData<K>,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { entries: IndexSet::default(), key: PhantomData }
    }
}

impl<K: Id, V: Hash + Eq> Interner<K, V> {
    pub(crate) fn intern(&mut self, value: V) -> K {
        K::new(self.entries.insert_full(value).0)
    }

    pub(crate) fn find(&self, value: &(impl Hash + Equivalent<V> + ?Sized)) -> Option<K> {
        self.entries.get_index_of(value).map(K::new)
    }

    pub(crate) fn get(&self, key: K) -> &V {
        &self.entries[key.index()]
    }

    pub(crate) fn ids(&self) -> impl ExactSizeIterator<Item = K> + use<K, V> {
        (0..self.entries.len()).map(K::new)
    }
}
