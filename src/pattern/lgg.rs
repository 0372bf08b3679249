//! Least general generalisation of terms and of clausal trees.

use crate::collections::{HashSet, IndexSet};
use crate::term::{Term, Terms, Unfolded, View};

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
    product(terms, left, right, |_, _, _| true)
}

/// A tree equivalent to [`product_lgg`], without the variables from unlike predicates that constrain nothing.
pub(crate) fn compact_product(terms: &mut Terms, left: Term, right: Term) -> Term {
    // Such a variable recurs only if both of its literals are also arguments.
    let [left_args, right_args] = [left, right].map(|tree| -> HashSet<Term> {
        terms.args(tree).iter().flat_map(|&literal| terms.subterms(literal).skip(1)).collect()
    });
    let compact = product(terms, left, right, |terms, x, y| {
        terms.functor(x) == terms.functor(y) || left_args.contains(&x) && right_args.contains(&y)
    });
    match compact.as_atom() {
        // One variable is left to say that there is some literal.
        Some(root) if left.is_compound() && right.is_compound() => terms.compound(root, &[Term::var(0)]),
        _ => compact,
    }
}

/// [`product_lgg`] of just the pairs of literals that `keep` accepts.
pub(super) fn product(
    terms: &mut Terms,
    left: Term,
    right: Term,
    keep: impl Fn(&Terms, Term, Term) -> bool,
) -> Term {
    let (root, xs, ys) = match (terms.parts(left), terms.parts(right)) {
        (Some((f, xs)), Some((g, ys))) if f == g => (f, xs.to_vec(), ys.to_vec()),
        _ => return lgg(terms, left, right),
    };
    let mut table = Table::default();
    let mut literals = vec![];
    for &x in &xs {
        for &y in &ys {
            if keep(terms, x, y) {
                literals.push(table.lgg(terms, x, y));
            }
        }
    }
    terms.compound(root, &literals)
}
