//! Rewriting straight from the definitions, and random input for it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use hornwood::rewrite::Rule;
use hornwood::term::{Substitution, Term, Terms};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::Rng;

/// A term over `f/2`, `g/1`, `h/1`, `a`, `b` and so many variables.
pub fn random_term(terms: &mut Terms, rng: &mut Rng, depth: usize, variables: usize) -> Term {
    let symbols = [("a", 0), ("b", 0), ("f", 2), ("g", 1), ("h", 1)];
    if variables > 0 && rng.random_bool(if depth == 0 { 0.7 } else { 0.25 }) {
        return Term::var(rng.random_range(0..variables));
    }
    let &(name, arity) = symbols[..if depth == 0 { 2 } else { 5 }].choose(rng).unwrap();
    let args = Vec::from_iter((0..arity).map(|_| random_term(terms, rng, depth - 1, variables)));
    let name = terms.symbol(name);
    terms.compound(name, &args)
}

pub fn random_rule(terms: &mut Terms, rng: &mut Rng) -> Rule {
    loop {
        let (lhs, rhs) = (random_term(terms, rng, 2, 2), random_term(terms, rng, 2, 2));
        if let Ok(rule) = Rule::new(terms, lhs, rhs) {
            return rule;
        }
    }
}

fn height(terms: &Terms, term: Term) -> usize {
    terms.args(term).iter().map(|&arg| 1 + height(terms, arg)).max().unwrap_or(0)
}

pub fn is_small(terms: &Terms, term: Term) -> bool {
    terms.subterms(term).nth(300).is_none()
}

fn with_args(terms: &mut Terms, term: Term, args: &[Term]) -> Term {
    terms.functor(term).map_or(term, |functor| terms.compound(functor.name, args))
}

/// The normal form in bottom-up normal order, unless that takes more than `fuel` steps.
pub fn normalize(terms: &mut Terms, rules: &[Rule], term: Term, fuel: &mut usize) -> Option<Term> {
    let args = terms.args(term).to_vec().into_iter().map(|arg| normalize(terms, rules, arg, fuel));
    let args = args.collect::<Option<Vec<_>>>()?;
    let term = with_args(terms, term, &args);
    let matches =
        rules.iter().filter_map(|rule| Some((rule, Substitution::matching(terms, rule.lhs(), term)?)));
    let mut matches = Vec::from_iter(matches);
    matches.sort_by_key(|(rule, _)| Reverse(height(terms, rule.lhs())));
    'rules: for (rule, theta) in matches {
        *fuel = fuel.checked_sub(1)?;
        let mut value = |side| {
            let instance = Some(theta.apply(terms, side)).filter(|&instance| is_small(terms, instance))?;
            normalize(terms, rules, instance, fuel)
        };
        for condition in rule.conditions() {
            if (value(condition.left)? == value(condition.right)?) != condition.equal {
                continue 'rules;
            }
        }
        return value(rule.rhs());
    }
    Some(term)
}

/// Calls `change` on each subterm, and gives the whole term for each replacement that it offers.
fn replacements<T>(
    terms: &mut Terms,
    term: Term,
    change: &mut impl FnMut(&mut Terms, Term) -> Vec<(Term, T)>,
) -> Vec<(Term, T)> {
    let mut results = change(terms, term);
    for (index, arg) in terms.args(term).to_vec().into_iter().enumerate() {
        for (new, note) in replacements(terms, arg, change) {
            let mut args = terms.args(term).to_vec();
            args[index] = new;
            results.push((with_args(terms, term, &args), note));
        }
    }
    results
}

/// The result of every possible step.
pub fn reducts(terms: &mut Terms, rules: &[Rule], term: Term) -> Vec<Term> {
    let mut step = |terms: &mut Terms, redex| {
        let apply = |rule: &Rule| {
            Some((Substitution::matching(terms, rule.lhs(), redex)?.apply(terms, rule.rhs()), ()))
        };
        rules.iter().filter_map(apply).collect()
    };
    replacements(terms, term, &mut step).into_iter().map(|(reduct, ())| reduct).collect()
}

/// The reducts found breadth first in so many visits, and whether that is all of them.
pub fn reachable(terms: &mut Terms, rules: &[Rule], term: Term, visits: usize) -> (HashSet<Term>, bool) {
    let (mut found, mut queue) = (HashSet::from([term]), vec![term]);
    for index in 0..visits {
        match queue.get(index) {
            None => return (found, true),
            Some(&term) if !is_small(terms, term) => break,
            Some(&term) => {
                queue.extend(reducts(terms, rules, term).into_iter().filter(|&next| found.insert(next)))
            }
        }
    }
    (found, false)
}

fn unify(terms: &mut Terms, left: Term, right: Term) -> Option<Substitution> {
    let (mut solved, mut pairs) = (HashMap::new(), vec![(left, right)]);
    while let Some((left, right)) = pairs.pop() {
        let theta = Substitution::from_iter(solved.clone());
        let (left, right) = (theta.apply(terms, left), theta.apply(terms, right));
        match (left.as_var(), right.as_var()) {
            _ if left == right => {}
            (Some(variable), _) => {
                (!terms.variables(right).contains(&variable)).then_some(())?;
                let binding = Substitution::from_iter([(variable, right)]);
                solved.values_mut().for_each(|value| *value = binding.apply(terms, *value));
                solved.insert(variable, right);
            }
            (_, Some(_)) => pairs.push((right, left)),
            _ if !left.is_compound() || terms.functor(left) != terms.functor(right) => return None,
            _ => pairs.extend(terms.args(left).iter().copied().zip(terms.args(right).iter().copied())),
        }
    }
    Some(solved.into_iter().collect())
}

pub fn critical_pairs(terms: &mut Terms, rules: &[Rule]) -> Vec<(Term, Term)> {
    let apart = |rule: &Rule| {
        [rule.lhs(), rule.rhs()].map(|side| terms.map_variables(side, |_, x| Term::var(x + 1000)))
    };
    let inner = Vec::from_iter(rules.iter().map(apart));
    let mut overlaps = |terms: &mut Terms, subterm: Term| {
        let inner = inner.iter().filter(|_| subterm.as_var().is_none());
        inner.filter_map(|&[lhs, rhs]| Some((rhs, unify(terms, subterm, lhs)?))).collect()
    };
    let mut pairs = vec![];
    for outer in rules {
        for (left, theta) in replacements(terms, outer.lhs(), &mut overlaps) {
            pairs.push((theta.apply(terms, left), theta.apply(terms, outer.rhs())));
        }
    }
    pairs
}
