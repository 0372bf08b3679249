//! Term rewriting: normalising, checking, completing and learning rewrite systems.
//!
//! | Task | Entry point |
//! |---|---|
//! | read rules, equations and queries | [`Theory`], [`Rule`] |
//! | find normal forms | [`Normalizer`] |
//! | check a system | [`check_termination`], [`check_confluence`] |
//! | turn equations into a convergent system | [`complete`] |
//! | decide whether two terms are equal | [`equal`] |
//! | learn a system from class queries | [`learn`] |

mod ari;
mod complete;
mod confluence;
mod flat;
mod head;
mod learn;
mod normalize;
mod order;
mod rule;
mod termination;
mod theory;
mod verdict;
mod word;

pub use complete::{Completion, Incomplete, complete};
pub use confluence::check_confluence;
pub use learn::{LearnError, Learned, Signature, SignatureError, learn};
pub use normalize::{Cause, Limits, Normalizer, Step, Unfinished};
pub use rule::{Condition, Rule, RuleError};
pub use termination::check_termination;
pub use theory::Theory;
pub use verdict::{Answer, Budget, Verdict};
pub use word::equal;
