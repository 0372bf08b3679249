//! Why normalising stopped.

use crate::Unknown;
use crate::rewrite::Rule;
use crate::term::Terms;

/// The most rules that a message shows.
const SHOWN_RULES: usize = 12;
/// The most characters that it shows of each.
const SHOWN_LENGTH: usize = 200;

/// Why no normal form was reached.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NormalizeError {
    /// The normal form of a term depends on itself, so there is none in this order of rewriting.
    #[error("rewriting loops{}", listing(rules))]
    Loop {
        /// The rules of the loop, as text.
        rules: Vec<String>,
    },
    /// A limit was reached.
    #[error("{cause}{}", listing(rules))]
    Unknown {
        /// Which limit.
        cause: Unknown,
        /// The rules that were at work then, as text.
        rules: Vec<String>,
    },
}

/// A [`NormalizeError`] without its rules.
pub(super) enum Stop {
    Loop,
    Unknown(Unknown),
}

impl Stop {
    pub fn among<'a>(self, terms: &Terms, rules: impl IntoIterator<Item = &'a Rule>) -> NormalizeError {
        let rules = rules.into_iter().map(|rule| rule.display(terms).to_string()).collect();
        match self {
            Self::Loop => NormalizeError::Loop { rules },
            Self::Unknown(cause) => NormalizeError::Unknown { cause, rules },
        }
    }
}

fn listing(rules: &[String]) -> String {
    let mut listing = String::from(if rules.is_empty() { "" } else { ", in these rules:" });
    for rule in rules.iter().take(SHOWN_RULES) {
        listing += &match rule.char_indices().nth(SHOWN_LENGTH) {
            Some((end, _)) => format!("\n    {}…", &rule[..end]),
            None => format!("\n    {rule}"),
        };
    }
    if rules.len() > SHOWN_RULES {
        listing += &format!("\n    and {} more", rules.len() - SHOWN_RULES);
    }
    listing
}
