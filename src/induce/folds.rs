//! Cross-validation.

use rand::seq::SliceRandom;

use super::{Evaluation, LearnError, Learner, Outcome};
use crate::collections::{HashSet, IndexMap};
use crate::random::seeded;
use crate::task::{Example, Task};
use crate::term::Terms;

/// Splits the examples into folds that each have the same share of every target's two classes.
///
/// Copies of an example go to one fold, so that none is tested on after being learned from.
pub fn stratified_folds(
    terms: &Terms,
    examples: &[Example],
    count: usize,
    seed: u64,
) -> Result<Vec<Vec<Example>>, LearnError> {
    let mut copies: IndexMap<_, Vec<&Example>> = IndexMap::default();
    examples
        .iter()
        .for_each(|example| copies.entry((example.atom, &example.facts)).or_default().push(example));
    let mut groups: Vec<_> = copies.into_values().collect();
    let positives = groups.iter().filter(|group| group[0].positive).count();
    if !(2..=positives).contains(&count) {
        return Err(LearnError::Folds(positives));
    }
    groups.shuffle(&mut seeded(seed));
    groups.sort_by_key(|group| (!group[0].positive, terms.functor(group[0].atom)));
    let mut folds = vec![vec![]; count];
    for (index, group) in groups.into_iter().enumerate() {
        folds[index % count].extend(group.into_iter().cloned());
    }
    Ok(folds)
}

impl Learner {
    /// Learns from the task's examples that are not in `fold`, and scores the result on `fold`.
    ///
    /// There is no score if the deadline passes first.
    pub fn hold_out(
        &self,
        terms: &mut Terms,
        task: &Task,
        fold: &[Example],
    ) -> Result<(Outcome, Option<Evaluation>), LearnError> {
        let held: HashSet<_> = fold.iter().map(|example| (example.atom, &example.facts)).collect();
        let mut training = task.clone();
        training.examples.retain(|example| !held.contains(&(example.atom, &example.facts)));
        let outcome = self.learn(terms, &training)?;
        let evaluation = self.deadline.check().and_then(|()| {
            outcome.theory.evaluate(terms, &task.background, fold, self.proof_steps, &self.deadline)
        });
        Ok((outcome, evaluation.ok()))
    }
}
