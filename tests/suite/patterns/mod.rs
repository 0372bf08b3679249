//! Tree patterns: matching, subsumption, the oracles and the query learners.

mod commands;
mod examples;
mod learners;
mod lower_bounds;
mod matching;
mod oracles;
mod plain;
mod random;
mod savings;
mod subsumption;
mod twin;

use hornwood::oracle::{Counts, TargetTeacher, Wrapped};
use hornwood::pattern::{Matcher, Semantics};
use hornwood::term::{Term, Terms};

fn parse_all(terms: &mut Terms, texts: &[&str]) -> Vec<Term> {
    texts.iter().map(|text| terms.parse(text).unwrap()).collect()
}

fn show(terms: &Terms, forest: &[Term]) -> Vec<String> {
    forest.iter().map(|&tree| terms.display(tree).to_string()).collect()
}

fn size(terms: &Terms, tree: Term) -> usize {
    terms.subterms(tree).count()
}

fn teacher(semantics: Semantics, target: &[Term]) -> TargetTeacher {
    TargetTeacher::new(Matcher::new(semantics), target.to_vec())
}

fn counted<T>(teacher: T) -> Wrapped<Counts, T> {
    Wrapped { layer: Counts::default(), teacher }
}

#[track_caller]
fn assert_equivalent(terms: &mut Terms, semantics: Semantics, left: &[Term], right: &[Term]) {
    let mut matcher = Matcher::new(semantics);
    let mut covers = |a: &[Term], b: &[Term]| b.iter().all(|&tree| matcher.covers(terms, a, tree).unwrap());
    let same = covers(left, right) && covers(right, left);
    assert!(same, "{:?} is not {:?} under {semantics:?}", show(terms, left), show(terms, right));
}
