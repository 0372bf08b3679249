//! Random instances of a pattern that are hard to learn it from.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::collections::{HashMap, IndexSet};
use crate::pattern::{Matcher, Semantics, label};
use crate::random::{Random, seeded};
use crate::term::{Symbol, Term, Terms, Unfolded};

/// The most nodes in one spare child.
const SPARE_SIZE: usize = 6;

#[derive(Clone, Debug)]
pub(super) struct Awkward {
    size: usize,
    rng: Random,
    /// The labels to build from: the pattern's own, and a few new ones.
    leaves: Vec<Term>,
    names: Vec<Symbol>,
}

impl Awkward {
    pub fn new(size: usize, seed: u64) -> Self {
        Self { size, rng: seeded(seed), leaves: vec![], names: vec![] }
    }

    /// A random position below `len`, or zero.
    pub fn index(&mut self, len: usize) -> usize {
        self.rng.random_range(0..len.max(1))
    }

    fn pick<T: Copy>(rng: &mut Random, items: &[T]) -> T {
        items[rng.random_range(0..items.len())]
    }

    /// An instance of `pattern`. With `distinct`, no two variables share a value.
    pub fn instance(&mut self, terms: &mut Terms, matcher: &Matcher, pattern: Term, distinct: bool) -> Term {
        let nodes: Vec<_> = terms.subterms(pattern).collect();
        let new = [(); 3].map(|()| terms.fresh_symbol("c"));
        let leaves = nodes.iter().copied().filter(|node| node.is_ground() && !node.is_compound());
        self.leaves = Vec::from_iter(leaves.chain(new.map(Term::atom)).collect::<IndexSet<_>>());
        let names =
            nodes.iter().filter(|node| node.is_compound()).filter_map(|&node| label(terms, node).as_atom());
        self.names = Vec::from_iter(names.chain([new[0]]).collect::<IndexSet<_>>());

        let room = self.size.saturating_sub(nodes.len());
        let occurrences = nodes.iter().filter(|node| node.as_var().is_some()).count();
        let padded = matcher.semantics_at(terms, pattern, true).allows_spares();
        let value_size = 1 + if padded { room.min(occurrences) } else { 2 * room } / occurrences.max(1);
        let (mut values, mut used) = (HashMap::default(), vec![]);
        let instance = terms.map_variables(pattern, |terms, variable| {
            *values.entry(variable).or_insert_with(|| {
                let value = match self.index(3) {
                    _ if distinct => Term::atom(terms.fresh_symbol("c")),
                    0 if !used.is_empty() => Self::pick(&mut self.rng, &used),
                    _ => self.tree(terms, value_size),
                };
                used.push(value);
                value
            })
        });
        self.pad_and_shuffle(terms, matcher, instance)
    }

    /// A random tree of up to `most` nodes.
    fn tree(&mut self, terms: &mut Terms, most: usize) -> Term {
        terms.unfold(1 + self.index(most), |_, size, children| {
            if size == 1 {
                return Unfolded::Leaf(Self::pick(&mut self.rng, &self.leaves));
            }
            let arity = 1 + self.index((size - 1).min(3));
            children.extend((0..arity).map(|child| (size - 1 + child) / arity));
            Unfolded::Node(Self::pick(&mut self.rng, &self.names))
        })
    }

    /// A small tree that may well have the label and arity of one of the host's children.
    fn spare(&mut self, terms: &mut Terms, host: Term) -> Term {
        let siblings = terms.args(host);
        let model = siblings.get(self.index(2 * siblings.len()));
        let Some((name, args)) = model.and_then(|&sibling| terms.parts(sibling)) else {
            return self.tree(terms, SPARE_SIZE);
        };
        let args: Vec<_> = args.iter().map(|_| Self::pick(&mut self.rng, &self.leaves)).collect();
        terms.compound(name, &args)
    }

    fn pad_and_shuffle(&mut self, terms: &mut Terms, matcher: &Matcher, instance: Term) -> Term {
        let nodes: Vec<_> = terms.subterms(instance).collect();
        let semantics = |terms: &Terms, node| matcher.semantics_at(terms, node, node == instance);
        let takes_spares =
            |&at: &usize| terms.parts(nodes[at]).is_some() && semantics(terms, nodes[at]).allows_spares();
        let hosts: Vec<_> = (0..nodes.len()).filter(takes_spares).collect();
        let (mut spares, mut size) = (vec![vec![]; nodes.len()], nodes.len());
        while size < self.size && !hosts.is_empty() {
            let host = Self::pick(&mut self.rng, &hosts);
            let spare = self.spare(terms, nodes[host]);
            size += terms.subterms(spare).count();
            spares[host].push(spare);
        }
        // In reverse pre-order, a node's children are the last ones built.
        let mut built = vec![];
        for (&node, mut children) in nodes.iter().zip(spares).rev() {
            children.extend(built.drain(built.len() - terms.args(node).len()..).rev());
            if semantics(terms, node) != Semantics::Ordered {
                children.shuffle(&mut self.rng);
            }
            built.push(label(terms, node).as_atom().map_or(node, |name| terms.compound(name, &children)));
        }
        built[0]
    }
}
