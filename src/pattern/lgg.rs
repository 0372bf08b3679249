//! Least general generalisation of terms and of clausal trees.

use std::borrow::Cow;

use super::reduce;
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::term::{Functor, Term, Terms, Unfolded, View};
use crate::{Budget, Unknown};

/// The most literals that [`reduced_lgg`] lets a product have before reduction.
const MAX_PRODUCT: usize = 1_000_000;

/// Numbers each pair of terms that differ, so that one pair always gives one variable.
#[derive(Default)]
struct Table(IndexSet<(Term, Term)>);

impl Table {
    fn lgg(&mut self, terms: &mut Terms, left: Term, right: Term) -> Term {
        terms.unfold((left, right), |terms, (left, right), children| {
            match (terms.view(left), terms.view(right)) {
                _ if left == right && left.is_ground() => Unfolded::Leaf(left),
                (View::Compound(f, xs), View::Compound(g, ys)) if f == g && xs.len() == ys.len() => {
                    children.extend(xs.iter().copied().zip(ys.iter().copied()));
                    Unfolded::Node(f)
                }
                _ => Unfolded::Leaf(Term::var(self.0.insert_full((left, right)).0)),
            }
        })
    }
}

/// The most specific ordered pattern that matches both terms.
///
/// ```
/// let mut terms = hornwood::term::Terms::new();
/// let (left, right) = (terms.parse("f(a, g(a), b)")?, terms.parse("f(c, g(c), b)")?);
/// let general = hornwood::pattern::lgg(&mut terms, left, right);
/// assert_eq!(terms.display(general).to_string(), "f(A,g(A),b)");
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
pub fn lgg(terms: &mut Terms, left: Term, right: Term) -> Term {
    Table::default().lgg(terms, left, right)
}

/// The lgg of two clausal trees: their root over the lgg of every pair of their literals.
///
/// A pair with unlike predicates gives a variable, and so do unlike roots.
pub fn product_lgg(terms: &mut Terms, left: Term, right: Term) -> Term {
    let all = terms.args(right).to_vec();
    product(terms, left, right, |_, _| &all)
}

/// The reduced lgg of clausal trees, without the variables that unlike predicates give.
///
/// Each reduction gets the whole `budget`.
pub fn reduced_lgg(
    terms: &mut Terms,
    first: Term,
    others: &[Term],
    budget: &Budget,
) -> Result<Term, Unknown> {
    others.iter().try_fold(reduce(terms, first, budget)?, |left, &right| {
        let groups = by_predicate(terms, right);
        let alike =
            |terms: &Terms, literal| groups.get(&terms.functor(literal)).map_or(&[][..], Vec::as_slice);
        if terms.args(left).iter().map(|&literal| alike(terms, literal).len()).sum::<usize>() > MAX_PRODUCT {
            return Err(Unknown::TooLarge("the product has over a million literals"));
        }
        let product = product(terms, left, right, alike);
        reduce(terms, product, budget)
    })
}

fn by_predicate(terms: &Terms, tree: Term) -> HashMap<Option<Functor>, Vec<Term>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::default();
    for &literal in terms.args(tree) {
        groups.entry(terms.functor(literal)).or_default().push(literal);
    }
    groups
}

/// A tree equivalent to [`product_lgg`], without the variables from unlike predicates that constrain nothing.
pub(crate) fn compact_product(terms: &mut Terms, left: Term, right: Term) -> Term {
    // Such a variable recurs only if both of its literals are also arguments.
    let [left_args, right_args] = [left, right].map(|tree| -> HashSet<Term> {
        terms.args(tree).iter().flat_map(|&literal| terms.subterms(literal).skip(1)).collect()
    });
    let groups = by_predicate(terms, right);
    let compact = product(terms, left, right, |terms, x| {
        let alike = groups.get(&terms.functor(x)).map_or(&[][..], Vec::as_slice);
        if !left_args.contains(&x) {
            return Cow::Borrowed(alike);
        }
        let is_partner = |y: &Term| terms.functor(x) == terms.functor(*y) || right_args.contains(y);
        terms.args(right).iter().copied().filter(is_partner).collect()
    });
    match compact.as_atom() {
        // One variable is left to say that there is some literal.
        Some(root) if left.is_compound() && right.is_compound() => terms.compound(root, &[Term::var(0)]),
        _ => compact,
    }
}

/// [`product_lgg`] of each literal of `left` with just its `partners` among those of `right`.
fn product<P: AsRef<[Term]>>(
    terms: &mut Terms,
    left: Term,
    right: Term,
    partners: impl Fn(&Terms, Term) -> P,
) -> Term {
    let (root, own) = match (terms.parts(left), terms.parts(right)) {
        (Some((f, own)), Some((g, _))) if f == g => (f, own.to_vec()),
        _ => return lgg(terms, left, right),
    };
    let (mut table, mut literals) = (Table::default(), vec![]);
    for x in own {
        literals.extend(partners(terms, x).as_ref().iter().map(|&y| table.lgg(terms, x, y)));
    }
    terms.compound(root, &literals)
}
