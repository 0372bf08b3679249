//! Rewriting clauses so that they build their own proofs.
//!
//! An explained predicate has one more argument: the list of `Goal-Premises` for the goals of the clause that
//! proved it. Nothing is spent on proofs unless they are asked for.

use crate::prove::compile::{self, Inline, Procedure};
use crate::prove::program::{Rule, Segment, is_control};
use crate::term::{Functor, Symbol, Term, Terms, Unfolded};

/// Wraps a goal and its premises, for the compiler to turn into an explained call.
const MARKER: &str = "$explained";

pub fn predicate(terms: &mut Terms, functor: Functor, segments: &[Segment]) -> Procedure {
    let explained = |segment: &Segment| match *segment {
        Segment::Rule(Rule { head, body, variables }) => {
            let args = [terms.args(head), &[Term::var(variables)]].concat();
            let (body, bound) = body_with_premises(terms, body, variables);
            Segment::Rule(Rule { head: terms.compound(functor.name, &args), body, variables: bound })
        }
        Segment::Facts(_) => segment.clone(),
    };
    let segments = Vec::from_iter(segments.iter().map(explained));
    let marker = terms.symbol(MARKER);
    compile::predicate(terms, functor.arity, &segments, Some(marker))
}

pub fn goal(terms: &mut Terms, body: Term, arity: usize) -> Procedure {
    let (body, marker) = (body_with_premises(terms, body, arity).0, terms.symbol(MARKER));
    compile::goal(terms, arity + 1, body, Some(marker))
}

/// Calls the plain predicate, and gives no premises.
pub fn leaf(terms: &mut Terms, functor: Functor) -> Procedure {
    let body = terms.most_general(functor);
    let head = terms.compound(functor.name, &[terms.args(body), &[Term::NIL]].concat());
    compile::predicate(
        terms,
        functor.arity + 1,
        &[Segment::Rule(Rule { head, body, variables: functor.arity })],
        None,
    )
}

/// A body that also binds the variable `first` to its premises, and one more than its highest variable.
fn body_with_premises(terms: &mut Terms, body: Term, first: usize) -> (Term, usize) {
    let (marker, mut bound) = (terms.symbol(MARKER), first + 1);
    let mut fresh = || {
        bound += 1;
        Term::var(bound - 1)
    };
    // Each goal adds to a difference list.
    let body = terms.unfold((body, Term::var(first), Term::NIL), |terms, (goal, list, tail), parts| {
        let functor = terms.functor(goal);
        let plain =
            functor.is_some_and(|functor| is_control(functor) || Inline::of(terms, functor).is_some());
        let (call, premises) = match terms.parts(goal) {
            Some((name @ (Symbol::COMMA | Symbol::ARROW | Symbol::SOFT_ARROW), &[left, right])) => {
                let middle = fresh();
                parts.extend([(left, list, middle), (right, middle, tail)]);
                return Unfolded::Node(name);
            }
            Some((name @ (Symbol::SEMICOLON | Symbol::BAR), &[left, right])) => {
                parts.extend([(left, list, tail), (right, list, tail)]);
                return Unfolded::Node(name);
            }
            Some((Symbol::TRUE | Symbol::CUT, [])) => (goal, None),
            _ if plain => (goal, Some(Term::NIL)),
            _ => {
                let premises = fresh();
                (terms.compound(marker, &[goal, premises]), Some(premises))
            }
        };
        let step = premises.map(|premises| terms.compound(Symbol::MINUS, &[goal, premises]));
        let steps = terms.list(step.as_slice(), tail);
        let record = terms.compound(Symbol::UNIFY, &[list, steps]);
        Unfolded::Leaf(terms.conjunction(&[call, record]))
    });
    (body, bound)
}
