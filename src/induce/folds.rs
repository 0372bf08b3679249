//! Cross-validation.

use rand::seq::SliceRandom;

use super::{Confusion, LearnError, Learner, Outcome, Theory};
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

/// The results of cross-validation.
#[derive(Clone, Debug, Default)]
pub struct CrossValidation {
    /// For each fold, the theory learned without it, and how that does on it. If the deadline passes, the
    /// later folds are missing.
    pub folds: Vec<(Theory, Confusion)>,
}

impl CrossValidation {
    /// The results on all the folds together.
    pub fn pooled(&self) -> Confusion {
        self.folds.iter().map(|fold| fold.1).sum()
    }
}

impl Learner {
    /// Learns from the task's examples that are not in `fold`.
    pub fn learn_without(
        &self,
        terms: &mut Terms,
        task: &Task,
        fold: &[Example],
    ) -> Result<Outcome, LearnError> {
        let held: HashSet<_> = fold.iter().map(|example| (example.atom, &example.facts)).collect();
        let mut training = task.clone();
        training.examples.retain(|example| !held.contains(&(example.atom, &example.facts)));
        self.learn(terms, &training)
    }

    /// Scores each fold with a theory learned from the other folds and the rest of the task's examples.
    ///
    /// ```
    /// use hornwood::induce::{Learner, stratified_folds};
    /// use hornwood::{Deadline, task::Task, term::Terms};
    ///
    /// let terms = &mut Terms::new();
    /// let task = Task::load(terms, &["examples/patients.pl"], &Deadline::default())?;
    /// let folds = stratified_folds(terms, &task.examples, 2, 0)?;
    /// let pooled = Learner::default().cross_validate(terms, &task, &folds)?.pooled();
    /// assert_eq!(pooled.true_positives + pooled.false_negatives, 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cross_validate(
        &self,
        terms: &mut Terms,
        task: &Task,
        folds: &[Vec<Example>],
    ) -> Result<CrossValidation, LearnError> {
        let (known, mut whole) = (HashSet::from_iter(&task.examples), task.clone());
        whole.examples.extend(folds.iter().flatten().filter(|example| !known.contains(example)).cloned());
        let (mut results, budget) = (CrossValidation::default(), self.proof_budget());
        for fold in folds {
            let theory = self.learn_without(terms, &whole, fold)?.theory;
            let scored =
                self.deadline.check().and_then(|()| theory.evaluate(terms, &task.background, fold, &budget));
            let Ok(evaluation) = scored else { break };
            results.folds.push((theory, evaluation.confusion));
        }
        Ok(results)
    }
}
