//! Choosing a learner at run time.

use super::interview::conduct;
use super::{
    Unfinished, learn_clausal_forest, learn_into_forest, learn_linear_forest, learn_onto_forest,
    learn_onto_tree, learn_ordered_forest, learn_ordered_tree,
};
use crate::oracle::{
    Contradiction, EquivalenceOracle, MembershipOracle, OracleError, SubsetByMembership, SubsetOracle,
    WitnessOracle,
};
use crate::pattern::Semantics;
use crate::syntax::{Diagnostics, Source};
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

    /// The name on the command line, such as `ordered-tree`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OrderedTree => "ordered-tree",
            Self::OrderedForest => "ordered-forest",
            Self::LinearForest => "linear-forest",
            Self::OntoTree => "onto-tree",
            Self::OntoForest => "onto-forest",
            Self::IntoForest => "into-forest",
            Self::ClausalForest => "clausal-forest",
        }
    }

    /// How the class's patterns match.
    pub fn semantics(self) -> Semantics {
        match self {
            Self::OrderedTree | Self::OrderedForest => Semantics::Ordered,
            Self::LinearForest | Self::OntoTree | Self::OntoForest => Semantics::Onto,
            Self::IntoForest => Semantics::Into,
            Self::ClausalForest => Semantics::Clausal,
        }
    }

    /// Reads a forest, one pattern a clause. It is an error if the forest is outside the class.
    pub fn read_target(self, terms: &mut Terms, source: &Source) -> Result<Vec<Term>, Diagnostics> {
        let forest = source.terms(terms)?;
        for (index, &(tree, offset)) in forest.iter().enumerate() {
            let repeats =
                || terms.subterms(tree).filter_map(Term::as_var).count() > terms.variables(tree).len();
            let fault = match self {
                Self::OrderedTree | Self::OntoTree if index > 0 => "this class has one pattern only",
                Self::LinearForest if repeats() => "this class has no repeated variables",
                _ => continue,
            };
            return Err(source.diagnostic(offset, fault).into());
        }
        Ok(forest.into_iter().map(|(tree, _)| tree).collect())
    }

    /// Whether it takes superset queries to learn the class, so that [`Self::learn_by_membership`] refuses it.
    pub fn needs_superset(self) -> bool {
        matches!(self, Self::OntoTree | Self::OntoForest)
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
                Err(Unfinished { cause: OracleError::NeedsSuperset, hypothesis: vec![] })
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
            Err(Unfinished { cause: OracleError::Contradiction(Contradiction::Retracted(_)), .. }) => {}
            result => return result,
        }
    }
    learn()
}
