//! The atoms that coverage is counted on.

use super::Args;
use crate::term::Term;

/// An example, or a presumed negative.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub atom: Term,
    /// The position of the example whose own facts hold.
    pub context: usize,
    /// The values of the head's slots.
    pub values: Args,
}
