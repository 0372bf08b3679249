//! Folding ground rules into rules with variables, by least general generalisation.
//!
//! Give each node of a ground term the number of the query about its symbol over its arguments' classes.
//! A rule is accepted if, for all classes of its variables, its sides have one class, and each node that its
//! right side builds has a lower number than the root of its left side. Such rules keep every class, and so
//! every other node's number, and they decrease in the path order on numbers. They therefore terminate, and
//! cannot rewrite a representative, which has the lowest number in its class.

use smallvec::SmallVec;

use super::{Congruence, next_tuple};
use crate::collections::{HashMap, IndexSet};
use crate::pattern::lgg;
use crate::rewrite::Rule;
use crate::rewrite::fold::bottom_up;
use crate::term::{Substitution, Symbol, Term, Terms};

/// How many of the first classes, and of the nearest with the same root, are tried in place of an argument.
const ALTERNATIVES: usize = 3;

/// A rule is checked under at most this many assignments, or as many as there were queries.
const ASSIGNMENTS: usize = 1 << 16;

type Classes = SmallVec<[usize; 4]>;

/// A distinct subterm of a rule.
enum Node {
    Variable(usize),
    /// A symbol, and the places of its arguments among the earlier nodes.
    Symbol(usize, SmallVec<[usize; 4]>),
}

impl Congruence {
    /// Few rules, with variables, that terminate and give every ground term the same normal form.
    ///
    /// They need not be confluent on terms with variables.
    pub fn generalize(&self, terms: &mut Terms) -> Vec<Rule> {
        let alternatives = Vec::from_iter((0..self.firsts.len()).map(|class| self.alternatives(class)));
        // How many rules rewrite each query's tree, and each rule with the queries that it rewrites.
        let (mut counts, mut rules) = (vec![0_u32; self.queries.len()], vec![]);
        for seed in self.reducible() {
            if counts[seed] > 0 {
                continue;
            }
            let (mut rule, mut covered) = (self.rule(seed), vec![seed]);
            for neighbour in self.neighbours(seed, &alternatives) {
                let [known, next] = [&rule, &self.rule(neighbour)]
                    .map(|rule| terms.compound(Symbol::ARROW, &[rule.lhs, rule.rhs]));
                let general = lgg(terms, known, next);
                if general != known
                    && let Ok(general) = Rule::from_term(terms, general)
                    && let Some(instances) = self.instances(terms, &general)
                {
                    (rule, covered) = (general, instances);
                }
            }
            covered.iter().for_each(|&query| counts[query] += 1);
            rules.push((rule, covered));
        }
        rules.retain(|(_, covered)| {
            let needed = covered.iter().any(|&query| counts[query] == 1);
            covered.iter().for_each(|&query| counts[query] -= u32::from(!needed));
            needed
        });
        rules.into_iter().map(|(rule, _)| rule).collect()
    }

    /// Classes to try in place of one. The first ones suggest a variable, and the others a deeper pattern.
    fn alternatives(&self, class: usize) -> IndexSet<usize> {
        let root = |class: usize| self.queries[self.firsts[class]].symbol;
        let others = (0..self.firsts.len()).filter(|&other| other != class);
        let mut alike = Vec::from_iter(others.clone().filter(|&other| root(other) == root(class)));
        alike.sort_by_key(|other| other.abs_diff(class));
        others.take(ALTERNATIVES).chain(alike.into_iter().take(ALTERNATIVES)).collect()
    }

    /// Reducible queries that differ from one in a single argument, or in all the shallow copies of one.
    fn neighbours(&self, query: usize, alternatives: &[IndexSet<usize>]) -> IndexSet<usize> {
        let (symbol, args) = self.parts(query);
        let changes = args.iter().enumerate();
        let changes =
            changes.flat_map(|(place, &old)| alternatives[old].iter().map(move |&new| (place, old, new)));
        let single = changes.clone().map(|(place, _, new)| {
            self.lookup(
                symbol,
                args.iter().enumerate().map(|(index, &arg)| if index == place { new } else { arg }),
            )
        });
        let all = changes.map(|(_, old, new)| {
            let swap = |arg| if arg == old { new } else { arg };
            let inside = |(symbol, args): (usize, Classes)| {
                self.class(self.lookup(symbol, args.into_iter().map(swap)))
            };
            self.lookup(
                symbol,
                args.iter().map(|&arg| if arg == old { new } else { inside(self.parts(self.firsts[arg])) }),
            )
        });
        single.chain(all).filter(|&neighbour| neighbour != query && !self.is_first(neighbour)).collect()
    }

    /// The inverse of [`Self::lookup`].
    fn parts(&self, query: usize) -> (usize, Classes) {
        let (symbol, cell) = (self.queries[query].symbol as usize, self.queries[query].cell as usize);
        let (count, places) = (self.firsts.len(), 0..self.signature.arity(symbol) as u32);
        (symbol, places.rev().map(|place| cell / count.pow(place) % count).collect())
    }

    /// The queries whose trees the rule rewrites, if it is acceptable.
    fn instances(&self, terms: &Terms, rule: &Rule) -> Option<Vec<usize>> {
        let (mut nodes, mut places, mut variables) = (vec![], HashMap::<Term, usize>::default(), 0);
        let [lhs, rhs] = [rule.lhs, rule.rhs].map(|side| {
            bottom_up(terms, side, &mut places, |term, args| {
                let symbol = self.signature.root(terms, term);
                nodes.push(
                    symbol.map_or(Node::Variable(variables), |symbol| Node::Symbol(symbol, args.into())),
                );
                variables += usize::from(symbol.is_none());
                nodes.len() - 1
            })
        });
        self.firsts
            .len()
            .checked_pow(variables as u32)
            .filter(|&count| count <= ASSIGNMENTS.max(self.queries.len()))?;
        let loops = rhs == lhs
            || nodes.iter().any(|node| matches!(node, Node::Symbol(_, args) if args.contains(&lhs)));
        let (mut assignment, mut roots) = (vec![0; variables], IndexSet::default());
        let mut numbers = vec![0; nodes.len()];
        loop {
            for (place, node) in nodes.iter().enumerate() {
                numbers[place] = match node {
                    Node::Variable(variable) => self.firsts[assignment[*variable]],
                    Node::Symbol(symbol, args) => {
                        self.lookup(*symbol, args.iter().map(|&arg| self.class(numbers[arg])))
                    }
                };
            }
            // The nodes after the left side's root are those that only the right side has.
            let decreases = !loops && numbers[lhs + 1..].iter().all(|&number| number < numbers[lhs]);
            (decreases && self.class(numbers[lhs]) == self.class(numbers[rhs])).then_some(())?;
            roots.insert(numbers[lhs]);
            if !next_tuple(&mut assignment, self.firsts.len()) {
                let matches = |&query: &usize| {
                    Substitution::matching(terms, rule.lhs, self.queries[query].tree).is_some()
                };
                return Some(roots.into_iter().filter(matches).collect());
            }
        }
    }
}
