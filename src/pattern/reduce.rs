//! θ-reduction: the shortest clause equivalent to a given one.

use super::lgg::product;
use super::{General, Specific};
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::term::{Term, Terms};
use crate::{Budget, Unknown};

/// The most literals that [`reduced_lgg`] lets a product have before reduction.
const MAX_PRODUCT: usize = 100_000;

/// Drops every literal that a clausal tree can lose and stay equivalent.
///
/// Each of the subsumption tests, at most one a literal, gets the whole `budget`.
pub fn reduce(terms: &mut Terms, tree: Term, budget: &Budget) -> Result<Term, Unknown> {
    let Some((root, literals)) = terms.parts(tree) else { return Ok(tree) };
    let mut literals: IndexSet<Term> = literals.iter().copied().collect();
    let mut tree = terms.compound(root, &Vec::from_iter(literals.clone()));
    let mut general = General::new(terms, tree);
    let mut whole = Specific::new(terms, tree);
    // A literal that is needed once stays needed, so one pass is enough. Going backwards keeps the first.
    for candidate in literals.clone().into_iter().rev().filter(|literal| !literal.is_ground()) {
        if !literals.contains(&candidate) {
            continue;
        }
        if let Some(theta) = general.subsumes_without(terms, &whole, candidate, budget)? {
            // The image under θ is equivalent too, and may leave out far more than the candidate.
            let image: HashSet<Term> = literals.iter().map(|&literal| theta.apply(terms, literal)).collect();
            literals.retain(|literal| image.contains(literal));
            tree = terms.compound(root, &Vec::from_iter(literals.clone()));
            (general, whole) = (General::new(terms, tree), Specific::new(terms, tree));
        }
    }
    Ok(terms.renumber(tree))
}

/// The reduced lgg of two clausal trees, without the variables that unlike predicates give.
pub fn reduced_lgg(terms: &mut Terms, left: Term, right: Term, budget: &Budget) -> Result<Term, Unknown> {
    let mut counts: HashMap<_, usize> = HashMap::default();
    for &literal in terms.args(left) {
        *counts.entry(terms.functor(literal)).or_default() += 1;
    }
    let pairs = terms.args(right).iter().filter_map(|&literal| counts.get(&terms.functor(literal)));
    if pairs.sum::<usize>() > MAX_PRODUCT {
        return Err(Unknown::TooLarge("the product has over 100,000 literals"));
    }
    let product = product(terms, left, right, |terms, x, y| terms.functor(x) == terms.functor(y));
    reduce(terms, product, budget)
}
