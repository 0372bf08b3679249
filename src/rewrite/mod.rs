//! Term rewriting.

mod ari;
mod head;
mod normalize;
mod rule;
mod theory;

pub use normalize::{Cause, Limits, Normalizer, Step, Unfinished};
pub use rule::{Condition, Rule, RuleError};
pub use theory::Theory;
