//! The true instances of modes, as tables to join with.

use std::sync::Arc;

use super::Contexts;
use crate::collections::{HashMap, IndexSet};
use crate::prove::{Program, Prover, Relation};
use crate::task::Mode;
use crate::term::{Functor, Substitution, Term, Terms};
use crate::{Budget, Deadline};

/// The steps that working out a predicate's whole table may take. Past that, it is called as needed.
const TABLE_STEPS: u64 = 2_000_000;

/// The tables that hold in every context, by template. They serve all the targets of a task.
#[derive(Default)]
pub(crate) struct Tables(HashMap<Term, Option<Arc<Relation>>>);

impl Tables {
    pub(super) fn of(
        &mut self,
        terms: &mut Terms,
        contexts: &Contexts,
        mode: &Mode,
        local: bool,
        deadline: &Deadline,
    ) -> Option<Arc<Relation>> {
        let mut table = || tabulate(terms, contexts, mode, local, deadline);
        if local { table() } else { self.0.entry(mode.template).or_insert_with(table).clone() }
    }

    /// Forgets the tables that new clauses for a predicate may change.
    pub fn outdate(&mut self, terms: &Terms, background: &Program, changed: Functor) {
        let callers = background.callers(terms, &[changed]);
        self.0.retain(|&template, table| {
            table.is_some() && terms.functor(template).is_some_and(|functor| !callers.contains(&functor))
        });
    }
}

/// The true instances of a mode, if they are a table that is quick to work out.
fn tabulate(
    terms: &mut Terms,
    contexts: &Contexts,
    mode: &Mode,
    local: bool,
    deadline: &Deadline,
) -> Option<Arc<Relation>> {
    let (functor, background) = (terms.functor(mode.template)?, contexts.background);
    let plain = mode.template == terms.most_general(functor);
    if let Some(facts) = background.facts(functor).filter(|_| plain && !local) {
        return Some(Arc::clone(facts));
    }
    if !background.is_tabular(terms, functor) || mode.places.is_empty() && !local {
        return None;
    }
    let mut cells = vec![];
    let mut steps = TABLE_STEPS;
    for index in 0..if local { contexts.examples.len() } else { 1 } {
        let instances = if local && !background.has_clauses(functor) {
            contexts.examples[index].facts.clone()
        } else {
            let own = local.then(|| contexts.examples[index].context(terms, background));
            let mut prover =
                Prover::new(own.as_ref().unwrap_or(background), &Budget::of(steps).until(deadline));
            let answers = prover.answers(terms, mode.template).ok()?;
            steps -= prover.steps_used();
            answers
        };
        let context = local.then(|| terms.int(index as i64));
        for instance in instances.into_iter().collect::<IndexSet<_>>() {
            if let Some(theta) = Substitution::matching(terms, mode.template, instance) {
                cells.extend(context.into_iter().chain(theta.iter().map(|(_, value)| value)));
            }
        }
    }
    Some(Arc::new(Relation::new(mode.places.len() + usize::from(local), cells)))
}
