//! The seeded generator behind every random choice.

use rand::SeedableRng;

/// A named algorithm, since `rand` may change its default one, and with it our output.
pub(crate) type Random = rand::rngs::Xoshiro256PlusPlus;

pub(crate) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}
