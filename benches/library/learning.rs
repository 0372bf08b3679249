//! Learning from examples, and scoring rules.

use hornwood::Deadline;
use hornwood::induce::Learner;
use hornwood::task::Task;
use hornwood::term::Terms;

pub const JOBS: &[(&str, crate::Job)] = &[("learn", |paths| {
    let terms = &mut Terms::new();
    let task = Task::load(terms, paths, &Deadline::default())?;
    Ok(Learner::default().learn(terms, &task)?.theory.lines(terms))
})];
