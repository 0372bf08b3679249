//! Term rewriting.

mod ari;
mod complete;
mod confluence;
mod flat;
mod head;
mod normalize;
mod order;
mod rule;
mod termination;
mod theory;
mod verdict;
mod word;

pub use complete::{Completion, Incomplete, complete};
pub use confluence::check_confluence;
pub use normalize::{Cause, Limits, Normalizer, Step, Unfinished};
pub use rule::{Condition, Rule, RuleError};
pub use termination::check_termination;
pub use theory::Theory;
pub use verdict::{Answer, Budget, Verdict};
pub use word::equal;
