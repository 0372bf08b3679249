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

/// A set of handles to values that are kept elsewhere. Each has its hash beside it, so that growing the table
/// never reads a value.
#[derive(Clone)]
pub(crate) struct HandleTable<H>(hashbrown::HashTable<(H, u32)>);

impl<H: Copy> HandleTable<H> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(hashbrown::HashTable::with_capacity(capacity))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(H) -> bool) -> Option<H> {
        self.0.find(widen(hash), |&(handle, own)| own == hash && is_wanted(handle)).map(|entry| entry.0)
    }

    /// Adds a handle that [`Self::find`] did not find.
    #[inline]
    pub fn insert(&mut self, hash: u32, handle: H) {
        self.0.insert_unique(widen(hash), (handle, hash), |entry| widen(entry.1));
    }
}

/// hashbrown takes a bucket from the low bits of a hash and a tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32 | u64::from(hash)
}
