//! Maps with a fast, fixed hasher, so that every run behaves the same.

pub(crate) use foldhash::fast::FixedState;

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, FixedState>;
pub(crate) type HashSet<K> = std::collections::HashSet<K, FixedState>;
pub(crate) type IndexMap<K, V> = indexmap::IndexMap<K, V, FixedState>;
pub(crate) type IndexSet<K> = indexmap::IndexSet<K, FixedState>;

#[inline]
pub(crate) fn hash_of(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&FixedState::default(), value)
}
