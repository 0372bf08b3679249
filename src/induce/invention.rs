//! Predicate invention: trying the union or the chain of two predicates as a helper.

use super::problem::Problem;
use super::space::{Contexts, Form, Language, compatible};
use crate::task::{Flow, Mode, Place};
use crate::term::{Clause, Functor, Term, Terms};

/// The most helpers that are tried, at the default effort.
const MAX_HELPERS: f32 = 24.0;
/// The share of the usual effort that each gets.
const SHARE: f32 = 1.0 / 16.0;

/// Learns again with each promising helper, whose clauses count towards the length of a theory that calls it.
pub(super) fn search(problem: &mut Problem, terms: &mut Terms, language: &Language) {
    let is_plain = |form: &&Form| form.whole && form.slots.iter().all(|slot| slot.flow != Flow::Constant);
    let mut forms: Vec<&Form> = language.forms.iter().filter(is_plain).collect();
    let goals = || problem.best.theory.clauses.iter().flat_map(|clause| &clause.body);
    let uses =
        |form: &Form| goals().filter(|&&goal| terms.functor(goal) == terms.functor(form.template)).count();
    forms.sort_by_key(|form| std::cmp::Reverse(uses(form)));
    let name = terms.fresh_symbol("inv");

    // Pairs of the predicates that the best theory calls most come first.
    let pairs = (0..forms.len()).flat_map(|high| {
        (0..=high)
            .flat_map(move |low| [(low, high), (high, low)].into_iter().take(1 + usize::from(low < high)))
    });
    let mut helpers = vec![];
    for (first, second) in pairs {
        let (p, q) = (forms[first], forms[second]);
        let alike = p.slots.len() == q.slots.len()
            && p.slots
                .iter()
                .zip(&q.slots)
                .all(|(a, b)| compatible(a.type_id, b.type_id) && a.flow == b.flow);
        let head = terms.most_general(Functor { name, arity: p.slots.len() });
        if first < second && alike && p.template != q.template {
            helpers.push((
                [p, q].map(|form| Clause { head, body: vec![form.template] }).to_vec(),
                p.slots.clone(),
            ));
        }
        if let ([from, exit], [entry, to]) = (&p.slots[..], &q.slots[..])
            && compatible(exit.type_id, entry.type_id)
            && exit.flow != Flow::In
        {
            let mut link = |form: &Form, ends: [usize; 2]| {
                terms.map_variables(form.template, |_, slot| Term::var(ends[slot]))
            };
            helpers.push((
                vec![Clause { head, body: vec![link(p, [0, 2]), link(q, [2, 1])] }],
                vec![*from, *to],
            ));
        }
        if helpers.len() >= problem.learner.budget(MAX_HELPERS) as usize {
            break;
        }
    }
    for (clauses, slots) in helpers {
        problem.helper = clauses;
        // A helper pays only in a theory that calls it twice.
        if problem.size_bound() > 3.0 && problem.learner.deadline.check().is_ok() {
            let background = problem.background.with_clauses(terms, &problem.helper);
            let contexts = Contexts::new(&background, problem.examples);
            let places = slots.iter().map(|slot| Place { flow: slot.flow, type_name: None }).collect();
            let mode = Mode { template: problem.helper[0].head, places, recall: None };
            let extended = language.with_form(terms, &contexts, &mode, slots, &problem.learner.deadline);
            problem.search(terms, &contexts, &extended, SHARE);
        }
    }
    problem.helper.clear();
}
