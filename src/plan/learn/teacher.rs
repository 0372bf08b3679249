//! The Reddy–Tadepalli loop on sketches, with self-testing as the teacher.
//!
//! | Query | Answer |
//! |---|---|
//! | Equivalence | an example that no sketch covers and no shorter rule achieves |
//! | Subset | whether the sketch's rule achieves its goal in sample problems that meet its condition |

use std::sync::Arc;

use super::examples::Example;
use super::school::{Sample, School};
use super::sketch::Sketch;
use crate::exact::{Generalizer, learn_forest};
use crate::oracle::{Counterexample, EquivalenceOracle, OracleError, SubsetOracle};
use crate::plan::rules::Rule;
use crate::term::Terms;
use crate::{Budget, Unknown};

/// A sketch passes if it fails no more than one sample in this many, since the rules it calls may be at fault.
const TOLERANCE: usize = 16;

/// Answers queries about the sketches of one shape.
pub(super) struct Teacher<'a, 'b> {
    school: &'a mut School<'b>,
    examples: &'a [&'a Example],
    /// The examples that have not yet been offered as counterexamples.
    unasked: std::slice::Iter<'a, &'a Example>,
    samples: Vec<Sample>,
    /// The rules that achieve subgoals.
    helpers: Vec<Arc<Rule>>,
    /// For one test of subsumption.
    budget: Budget,
}

impl<'a, 'b> Teacher<'a, 'b> {
    pub fn new(
        school: &'a mut School<'b>,
        examples: &'a [&'a Example],
        samples: Vec<Sample>,
        helpers: Vec<Arc<Rule>>,
    ) -> Self {
        let budget = Budget::default().until(&school.learner.deadline);
        Self { school, examples, unasked: examples.iter(), samples, helpers, budget }
    }

    /// The sketches that pass their test, each with the number of examples that it covers.
    pub fn learn(&mut self, terms: &mut Terms) -> Result<Vec<(Sketch, usize)>, Unknown> {
        let forest = match learn_forest(terms, self, &mut Sketches) {
            Ok(forest) => forest,
            Err(unfinished) => match unfinished.cause {
                OracleError::Unknown(unknown) => return Err(unknown),
                // Samples make a fallible teacher, and what it accepted before it slipped is still of use.
                _ => unfinished.hypothesis,
            },
        };
        let mut found = vec![];
        for sketch in forest {
            if self.passes(&sketch)? {
                let covers =
                    |example: &&Example| sketch.covers(terms, &example.sketch, &self.budget).map(usize::from);
                let covered = self.examples.iter().map(covers).sum::<Result<_, _>>()?;
                found.push((sketch, covered));
            }
        }
        Ok(found)
    }

    fn passes(&mut self, sketch: &Sketch) -> Result<bool, Unknown> {
        let Some(rule) = self.school.whole(sketch) else { return Ok(false) };
        if !self.school.learner.parts.self_testing {
            return Ok(true);
        }
        let rules = self.school.rules([std::slice::from_ref(&rule), &self.helpers].concat());
        let (mut tried, mut failed) = (0, 0);
        for sample in &self.samples {
            if self.school.applies(&rule, sample)? {
                let achieved = self.school.achieves(&rules, sample, |_| {})?;
                (tried, failed) = (tried + 1, failed + usize::from(!achieved));
            }
            if failed * TOLERANCE > self.samples.len() {
                break;
            }
        }
        Ok(failed * TOLERANCE <= tried)
    }
}

impl SubsetOracle<Sketch> for Teacher<'_, '_> {
    fn subset(&mut self, _: &mut Terms, sketch: &Sketch) -> Result<bool, OracleError> {
        Ok(self.school.learner.parts.lgg && self.passes(sketch)?)
    }
}

impl EquivalenceOracle<Sketch> for Teacher<'_, '_> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Sketch],
    ) -> Result<Option<Counterexample<Sketch>>, OracleError> {
        'examples: for example in self.unasked.by_ref() {
            for sketch in forest {
                if sketch.covers(terms, &example.sketch, &self.budget)? {
                    continue 'examples;
                }
            }
            return Ok(Some(Counterexample { instance: example.sketch.clone(), positive: true }));
        }
        Ok(None)
    }
}

struct Sketches;

impl Generalizer<Sketch, Teacher<'_, '_>> for Sketches {
    fn merge(&mut self, terms: &mut Terms, sketch: &Sketch, example: &Sketch) -> Sketch {
        sketch.lgg(terms, example)
    }

    /// Drops all the context if it can, and otherwise tries each literal once.
    fn reduce(
        &mut self,
        _: &mut Terms,
        teacher: &mut Teacher,
        mut sketch: Sketch,
    ) -> Result<Sketch, OracleError> {
        let bare = Sketch { context: vec![], ..sketch.clone() };
        if sketch.context.is_empty() || !teacher.school.learner.parts.self_testing {
            return Ok(sketch);
        } else if teacher.passes(&bare)? {
            return Ok(bare);
        }
        for index in (0..sketch.context.len()).rev() {
            let literal = sketch.context.remove(index);
            if !teacher.passes(&sketch)? {
                sketch.context.insert(index, literal);
            }
        }
        Ok(sketch)
    }

    fn start(
        &mut self,
        terms: &mut Terms,
        teacher: &mut Teacher,
        example: Sketch,
    ) -> Result<Sketch, OracleError> {
        self.reduce(terms, teacher, example)
    }
}
