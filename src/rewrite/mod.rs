//! Term rewriting: normalising, checking, completing and learning rewrite systems.
//!
//! | Task | Entry point |
//! |---|---|
//! | read rules, equations and queries | [`Specification`], [`Rule`] |
//! | find normal forms | [`Normalizer`] |
//! | check a file, or some rules | [`check()`]; [`check_termination`], [`check_confluence`] |
//! | turn equations into a convergent system | [`complete()`] |
//! | decide whether two terms are equal | [`equal`] |
//! | learn a system from class queries | [`CongruenceLearner`] |
//!
//! The searches take a [`Budget`](crate::Budget), to which they add 400 steps for each node of the input, and
//! the seed of their random choices.

mod ari;
mod check;
mod complete;
mod confluence;
mod flat;
mod fold;
mod head;
mod learn;
mod normalize;
mod order;
mod rule;
mod specification;
mod termination;
mod verdict;
mod word;

pub use check::{CHECK_STEPS, Property, check};
pub use complete::{COMPLETION_STEPS, Completion, CompletionError, complete};
pub use confluence::check_confluence;
pub use learn::{Congruence, CongruenceError, CongruenceLearner, Signature, SignatureError};
pub use normalize::{NormalizeError, Normalizer, Step};
pub use rule::{Condition, Rule, RuleError};
pub use specification::Specification;
pub use termination::check_termination;
pub use verdict::{Answer, Verdict};
pub use word::equal;
