//! Answering queries.

use hornwood::prove::Prover;
use hornwood::task::Task;
use hornwood::term::Terms;
use hornwood::{Budget, Deadline};

pub const JOBS: &[(&str, crate::Job)] = &[("query", |args| {
    let terms = &mut Terms::new();
    let task = Task::load(terms, &args[..1], &Deadline::default())?;
    let goal = task.parse(terms, &args[1])?;
    let answers = Prover::new(&task.background, &Budget::of(u64::MAX)).list(terms, goal, usize::MAX, None);
    Ok(answers.map(|answer| answer.text).collect())
})];
