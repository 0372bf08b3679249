//! The programs in `examples/`, but for their `main`.

#[allow(dead_code)]
#[path = "../../../examples/adversary.rs"]
pub mod adversary;
#[allow(dead_code)]
#[path = "../../../examples/extraction.rs"]
mod extraction;
#[allow(dead_code)]
#[path = "../../../examples/grandfather.rs"]
mod grandfather;

use hornwood::pattern::{Matcher, Semantics};
use hornwood::syntax::Source;
use hornwood::term::Terms;

#[test]
fn true_answers_teach_grandfather() {
    let rules =
        ["grandfather(A,B) :- father(A,C), mother(C,B).", "grandfather(A,B) :- father(A,C), father(C,B)."];
    let terms = &mut Terms::new();
    let target = Source::new("target", rules.join("\n")).clauses(terms).unwrap();
    let target: Vec<_> = target.iter().map(|rule| rule.to_tree(terms)).collect();
    let learned = grandfather::learn(terms, |terms, rule| {
        let tree = rule.to_tree(terms);
        Ok(Matcher::new(Semantics::Clausal).covers(terms, &target, tree)?)
    });
    assert_eq!(Vec::from_iter(learned.unwrap().iter().map(|rule| rule.display(terms).to_string())), rules);
}

#[test]
fn a_black_box_yields_its_extraction_pattern() {
    let (pattern, seller, _) = extraction::run().unwrap();
    assert_eq!((&*pattern, &*seller), ("page(item(review(stars(5),author(A)),seller(A)))", "zed"));
}

#[test]
fn the_adversary_defeats_subset_queries_only() {
    for (n, factorial) in [(2, 2), (3, 6), (4, 24), (5, 120)] {
        let (subset, superset) = adversary::contest(n).unwrap();
        assert!(subset >= factorial / 2 && superset as usize <= 3 * n.pow(3), "{n}: {subset}, {superset}");
    }
}
