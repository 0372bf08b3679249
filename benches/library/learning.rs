//! Learning from examples, and scoring rules.

use hornwood::Deadline;
use hornwood::induce::{Learner, Theory, stratified_folds};
use hornwood::syntax::Source;
use hornwood::task::{Inputs, Task};
use hornwood::term::Terms;

pub const JOBS: &[(&str, crate::Job)] = &[
    ("learn", |paths| {
        let terms = &mut Terms::new();
        let task = Task::load(terms, paths, &Deadline::default())?;
        Ok(Learner::default().learn(terms, &task)?.theory.lines(terms))
    }),
    ("label", |arguments| {
        let (terms, mut inputs) = (&mut Terms::new(), Inputs::default());
        (inputs.layout.label, inputs.paths) = (Some(arguments[0].clone()), vec![arguments[1].clone().into()]);
        let task = inputs.load(terms, &Deadline::default())?;
        Ok(Learner::default().learn(terms, &task)?.theory.lines(terms))
    }),
    ("folds", |paths| {
        let terms = &mut Terms::new();
        let task = Task::load(terms, paths, &Deadline::default())?;
        let folds = stratified_folds(terms, &task.examples, 5, 0)?;
        Ok(vec![format!("{:?}", Learner::default().cross_validate(terms, &task, &folds)?.pooled())])
    }),
    ("load", |paths| {
        let task = Task::load(&mut Terms::new(), paths, &Deadline::default())?;
        Ok(task.warnings.iter().map(ToString::to_string).collect())
    }),
    ("test", |paths| {
        let terms = &mut Terms::new();
        let theory = Theory::read(terms, &Source::read(&paths[0])?)?;
        let task = Task::load(terms, &paths[1..], &Deadline::default())?;
        let budget = Learner::default().proof_budget();
        Ok(vec![format!(
            "{:?}",
            theory.evaluate(terms, &task.background, &task.examples, &budget)?.confusion
        )])
    }),
];
