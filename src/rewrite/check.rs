//! Checking the rules of a file.

use super::{Specification, Verdict, check_confluence, check_termination};
use crate::Budget;
use crate::syntax::Diagnostic;
use crate::term::Terms;

/// The usual steps for a check, which take under a second.
pub const CHECK_STEPS: u64 = 80_000_000;

/// What [`check`] can decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// See [`check_confluence`].
    Confluence,
    /// See [`check_termination`].
    Termination,
}

/// Checks a file's rules.
///
/// Termination is refuted by a rule whose left side is a variable or lacks one of the right side's, and the
/// termination competition has many. For confluence such a rule is an error, as any equation is for both.
pub fn check(
    terms: &mut Terms,
    specification: &Specification,
    property: Property,
    budget: &Budget,
    seed: u64,
) -> Result<Verdict, Diagnostic> {
    Ok(match (property, specification.improper_rule()) {
        (Property::Confluence, _) => check_confluence(terms, specification.rules()?, budget, seed),
        (Property::Termination, None) => check_termination(terms, specification.rules()?, budget, seed),
        (Property::Termination, Some(rule)) => {
            let heading = "This rule can be applied for ever, since an instance of its right side contains its left side:";
            Verdict::no(format!("{heading}\n{rule}").lines().map(String::from).collect(), vec![])
        }
    })
}
