//! Putting a task's terms in normal form under its rewrite rules, so that equal things are spelt alike.

use super::{Example, Task};
use crate::rewrite::Normalizer;
use crate::term::{Term, Terms};
use crate::{Budget, Deadline};

/// Normalises the ground arguments of atoms. An error is the cause in words.
struct Arguments(Normalizer);

impl Arguments {
    fn new(terms: &Terms, task: &Task, deadline: &Deadline) -> Self {
        const STEPS: u64 = 10_000_000;
        Self(Normalizer::new(terms, &task.rewrites).with_budget(Budget::of(STEPS).until(deadline)))
    }

    fn value(&mut self, terms: &mut Terms, value: Term) -> Result<Term, String> {
        let failed = |terms: &Terms, cause| {
            format!("cannot normalise `{}`: {cause}", terms.display(value).abridged(100))
        };
        if value.is_ground() {
            self.0.normalize(terms, value).map_err(|cause| failed(terms, cause))
        } else {
            Ok(value)
        }
    }

    fn atom(&mut self, terms: &mut Terms, atom: Term) -> Result<Term, String> {
        terms.try_map_args(atom, |terms, value| self.value(terms, value))
    }
}

impl Task {
    pub(super) fn normalize_background(
        &mut self,
        terms: &mut Terms,
        deadline: &Deadline,
    ) -> Result<(), String> {
        if self.rewrites.is_empty() {
            return Ok(());
        }
        let mut arguments = Arguments::new(terms, self, deadline);
        self.background.try_map_values(terms, |terms, value| arguments.value(terms, value))
    }

    pub(super) fn normalized(
        &self,
        terms: &mut Terms,
        mut examples: Vec<Example>,
        deadline: &Deadline,
    ) -> Result<Vec<Example>, String> {
        if !self.rewrites.is_empty() {
            let mut arguments = Arguments::new(terms, self, deadline);
            for atom in examples
                .iter_mut()
                .flat_map(|example| std::iter::once(&mut example.atom).chain(&mut example.facts))
            {
                *atom = arguments.atom(terms, *atom)?;
            }
        }
        Ok(examples)
    }
}
