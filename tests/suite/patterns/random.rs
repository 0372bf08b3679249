//! Random patterns and targets.

use hornwood::exact::Class;
use hornwood::term::{Term, Terms};
use rand::RngExt;

use crate::support::Rng;

/// What patterns are made of.
#[derive(Clone, Copy)]
pub struct Stock {
    pub labels: usize,
    /// How many variables to draw from. With `None`, each is new.
    pub variables: Option<usize>,
    /// The chance that a leaf is a variable.
    pub open: f64,
    pub width: usize,
}

impl Stock {
    /// A pattern of exactly `size` nodes.
    pub fn pattern(self, terms: &mut Terms, rng: &mut Rng, size: usize) -> Term {
        let tree = self.grow(terms, rng, size);
        self.name_variables(terms, rng, tree)
    }

    /// `or(…)` over literals of up to four nodes, with at least `size` nodes in all.
    pub fn clause(self, terms: &mut Terms, rng: &mut Rng, size: usize) -> Term {
        let (mut literals, mut nodes) = (vec![], 1);
        while nodes < size {
            let literal = rng.random_range(2..=4);
            literals.push(self.grow(terms, rng, literal));
            nodes += literal;
        }
        let or = terms.symbol("or");
        let tree = terms.compound(or, &literals);
        self.name_variables(terms, rng, tree)
    }

    /// A target of `class` with up to `trees` trees of `size` nodes each.
    pub fn target(
        self,
        terms: &mut Terms,
        rng: &mut Rng,
        class: Class,
        trees: usize,
        size: usize,
    ) -> Vec<Term> {
        let tree = |_| match class {
            Class::ClausalForest => self.clause(terms, rng, size),
            Class::LinearForest => Self { variables: None, ..self }.pattern(terms, rng, size),
            _ => self.pattern(terms, rng, size),
        };
        (0..if matches!(class, Class::OrderedTree | Class::OntoTree) { 1 } else { trees }).map(tree).collect()
    }

    fn grow(self, terms: &mut Terms, rng: &mut Rng, size: usize) -> Term {
        if size == 1 && rng.random_bool(self.open) {
            return Term::var(0);
        }
        let mut sizes = vec![1; if size == 1 { 0 } else { rng.random_range(1..=self.width.min(size - 1)) }];
        for _ in sizes.len()..size - 1 {
            let child = rng.random_range(0..sizes.len());
            sizes[child] += 1;
        }
        let children: Vec<_> = sizes.into_iter().map(|size| self.grow(terms, rng, size)).collect();
        let name = terms.symbol(&format!("f{}", rng.random_range(0..self.labels)));
        terms.compound(name, &children)
    }

    fn name_variables(self, terms: &mut Terms, rng: &mut Rng, tree: Term) -> Term {
        let mut next = 0;
        let tree = terms.map_variables(tree, |_, _| {
            next += 1;
            Term::var(self.variables.map_or(next, |count| rng.random_range(0..count)))
        });
        terms.renumber(tree)
    }
}
