//! Choosing a learner at run time.

use super::interview::conduct;
use super::{
    Unfinished, learn_clausal_forest, learn_into_forest, learn_linear_forest, learn_onto_forest,
    learn_onto_tree, learn_ordered_forest, learn_ordered_tree,
};
use crate::oracle::{
    EquivalenceOracle, MembershipOracle, OracleError, SubsetByMembership, SubsetOracle, WitnessOracle,
};
use crate::pattern::Semantics;
use crate::term::{Term, Terms};

/// More restarts than this are taken for a teacher's fault, not for clashes with its labels.
const MAX_RESTARTS: usize = 32;

/// A class of targets that has a learner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Class {
    /// One ordered pattern, by equivalence queries
    OrderedTree,
    /// Ordered patterns, by equivalence and subset queries
    OrderedForest,
    /// Onto patterns without repeated variables, by equivalence and subset queries
    LinearForest,
    /// One onto pattern, by one example and superset queries
    OntoTree,
    /// Onto patterns, by equivalence and superset queries
    OntoForest,
    /// Into patterns, by equivalence and subset queries
    IntoForest,
    /// Clauses, by equivalence and subset queries
    ClausalForest,
}

impl Class {
    /// Every class.
    pub const ALL: [Self; 7] = [
        Self::OrderedTree,
        Self::OrderedForest,
        Self::LinearForest,
        Self::OntoTree,
        Self::OntoForest,
        Self::IntoForest,
        Self::ClausalForest,
    ];

    /// How the class's patterns match.
    pub fn semantics(self) -> Semantics {
        match self {
            Self::OrderedTree | Self::OrderedForest => Semantics::Ordered,
            Self::LinearForest | Self::OntoTree | Self::OntoForest => Semantics::Onto,
            Self::IntoForest => Semantics::Into,
            Self::ClausalForest => Semantics::Clausal,
        }
    }

    /// The position of the first tree that puts `forest` outside the class, and the reason.
    pub fn misfit(self, terms: &Terms, forest: &[Term]) -> Option<(usize, &'static str)> {
        let repeats = |&tree: &Term| {
            terms.subterms(tree).filter_map(Term::as_var).count() > terms.variables(tree).len()
        };
        match self {
            Self::OrderedTree | Self::OntoTree if forest.len() > 1 => {
                Some((1, "this class has one pattern only"))
            }
            Self::LinearForest => {
                Some((forest.iter().position(repeats)?, "this class has no repeated variables"))
            }
            _ => None,
        }
    }

    /// Why subset or membership queries cannot learn the class, if they cannot.
    pub fn needs_superset(self) -> Option<&'static str> {
        matches!(self, Self::OntoTree | Self::OntoForest).then_some(
            "onto patterns need superset queries: with repeated variables, a teacher can force about n!/2 subset \
             or membership queries for a pattern of n³ nodes",
        )
    }

    /// Runs the class's learner.
    pub fn learn(
        self,
        terms: &mut Terms,
        teacher: &mut (impl EquivalenceOracle + SubsetOracle + WitnessOracle),
    ) -> Result<Vec<Term>, Unfinished> {
        match self {
            Self::OntoTree => {
                let examples = conduct(terms, teacher, Semantics::Onto, |terms, teacher, examples| {
                    examples.extend(teacher.counterexample(terms, &[])?.map(|found| found.instance));
                    Ok(())
                })?;
                examples.into_iter().map(|example| learn_onto_tree(terms, teacher, example)).collect()
            }
            Self::OntoForest => learn_onto_forest(terms, teacher),
            _ => self.learn_from_below(terms, teacher),
        }
    }

    /// Runs the class's learner with membership queries for subset queries. Onto classes are refused.
    pub fn learn_by_membership(
        self,
        terms: &mut Terms,
        teacher: impl EquivalenceOracle + MembershipOracle,
    ) -> Result<Vec<Term>, Unfinished> {
        let mut teacher = SubsetByMembership::new(teacher);
        with_restarts(MAX_RESTARTS, || self.learn_from_below(terms, &mut teacher))
    }

    fn learn_from_below(
        self,
        terms: &mut Terms,
        teacher: &mut (impl EquivalenceOracle + SubsetOracle),
    ) -> Result<Vec<Term>, Unfinished> {
        match self {
            Self::OrderedTree => learn_ordered_tree(terms, teacher),
            Self::OrderedForest => learn_ordered_forest(terms, teacher),
            Self::LinearForest => learn_linear_forest(terms, teacher),
            Self::IntoForest => learn_into_forest(terms, teacher),
            Self::ClausalForest => learn_clausal_forest(terms, teacher),
            Self::OntoTree | Self::OntoForest => {
                let reason = self.needs_superset().unwrap_or_default();
                Err(Unfinished { cause: OracleError::Failed(reason.into()), hypothesis: vec![] })
            }
        }
    }
}

/// Runs a learner again, up to `restarts` times, whenever a negative example shows that a yes was wrong.
///
/// Under [`SubsetByMembership`], that happens at most once for each label of the target.
pub fn with_restarts<R>(
    restarts: usize,
    mut learn: impl FnMut() -> Result<R, Unfinished>,
) -> Result<R, Unfinished> {
    for _ in 0..restarts {
        match learn() {
            Err(Unfinished { cause: OracleError::Retracted(_), .. }) => {}
            result => return result,
        }
    }
    learn()
}
