//! The clausal and into learners at their plainest: one deletion a query, and nothing remembered.

use hornwood::oracle::{EquivalenceOracle, SubsetOracle};
use hornwood::pattern::{Matcher, Semantics, product_lgg};
use hornwood::term::{Term, Terms};

pub fn reduce(terms: &mut Terms, teacher: &mut impl SubsetOracle, mut tree: Term) -> Term {
    let mut next = 0;
    while let Some((root, literals)) = terms.parts(tree).filter(|(_, literals)| next < literals.len()) {
        let shorter = [&literals[..next], &literals[next + 1..]].concat();
        let shorter = terms.compound(root, &shorter);
        if teacher.subset(terms, &shorter).unwrap() {
            tree = shorter;
        } else {
            next += 1;
        }
    }
    terms.renumber(tree)
}

pub fn clausal(terms: &mut Terms, teacher: &mut (impl EquivalenceOracle + SubsetOracle)) -> Vec<Term> {
    let mut forest = vec![];
    'examples: while let Some(found) = teacher.counterexample(terms, &forest).unwrap() {
        for tree in &mut forest {
            let product = product_lgg(terms, *tree, found.instance);
            if teacher.subset(terms, &product).unwrap() {
                *tree = reduce(terms, teacher, product);
                continue 'examples;
            }
        }
        forest.push(found.instance);
    }
    forest
}

pub fn into(terms: &mut Terms, teacher: &mut (impl EquivalenceOracle + SubsetOracle)) -> Vec<Term> {
    let mut forest = vec![];
    while let Some(found) = teacher.counterexample(terms, &forest).unwrap() {
        let mut learner = Into { terms, teacher, nodes: vec![], variables: 0 };
        learner.load(found.instance, None);
        learner.prune(0);
        let pruned = learner.nodes.clone();
        let mut tree = learner.variablize(false);
        if !Matcher::new(Semantics::Into).matches(learner.terms, tree, found.instance).unwrap() {
            learner.nodes = pruned;
            tree = learner.variablize(true);
        }
        forest.push(tree);
    }
    forest
}

struct Into<'a, T> {
    terms: &'a mut Terms,
    teacher: &'a mut T,
    /// Each node's label and parent. The root and deleted nodes have none.
    nodes: Vec<(Term, Option<usize>)>,
    variables: usize,
}

impl<T: SubsetOracle> Into<'_, T> {
    fn load(&mut self, tree: Term, parent: Option<usize>) {
        let (name, args) = self.terms.parts(tree).unwrap();
        let (node, args) = (self.nodes.len(), args.to_vec());
        self.nodes.push((Term::atom(name), parent));
        args.into_iter().for_each(|arg| self.load(arg, Some(node)));
    }

    fn children(&self, node: usize) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&child| self.nodes[child].1 == Some(node)).collect()
    }

    fn leaves(&self, node: usize) -> Vec<usize> {
        let children = self.children(node);
        if children.is_empty() {
            vec![node]
        } else {
            children.into_iter().flat_map(|c| self.leaves(c)).collect()
        }
    }

    fn term(&mut self, node: usize) -> Term {
        let args: Vec<_> = self.children(node).into_iter().map(|child| self.term(child)).collect();
        let label = self.nodes[node].0;
        label.as_atom().map_or(label, |name| self.terms.compound(name, &args))
    }

    /// Keeps an edit only if the teacher accepts it.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<(Term, Option<usize>)>)) -> bool {
        let before = self.nodes.clone();
        edit(&mut self.nodes);
        let pattern = self.term(0);
        let accepted = self.teacher.subset(self.terms, &pattern).unwrap();
        if !accepted {
            self.nodes = before;
        }
        accepted
    }

    fn delete(&mut self, node: usize) -> bool {
        self.attempt(|nodes| nodes[node].1 = None)
    }

    fn prune(&mut self, node: usize) {
        self.children(node).into_iter().for_each(|child| self.prune(child));
        if node != 0 && self.children(node).is_empty() {
            self.delete(node);
        }
    }

    fn variablize(&mut self, search: bool) -> Term {
        if self.children(0).is_empty() {
            self.attempt(|nodes| nodes[0].0 = Term::var(0));
            return self.term(0);
        }
        loop {
            let mut groups: Vec<Vec<usize>> = vec![];
            for leaf in self.leaves(0) {
                match groups.iter_mut().find(|group| self.nodes[group[0]].0 == self.nodes[leaf].0) {
                    Some(group) => group.push(leaf),
                    None => groups.push(vec![leaf]),
                }
            }
            groups.retain(|group| group.len() > 1 || self.nodes[group[0]].0.is_ground());
            groups.sort_by_key(|group| (!self.nodes[group[0]].0.is_ground(), usize::MAX - group.len()));
            self.variables += 1;
            if !groups.iter().any(|group| if search { self.search(group) } else { self.partition(group) }) {
                return self.term(0);
            }
            if !search {
                self.prune(0);
            }
        }
    }

    fn partition(&mut self, leaves: &[usize]) -> bool {
        let (before, new) = (self.nodes.clone(), Term::var(self.variables));
        self.nodes.extend(leaves.iter().map(|&leaf| (new, before[leaf].1)));
        let (mut lost_old, mut lost_new) = (false, false);
        for (copy, &leaf) in (before.len()..).zip(leaves) {
            if lost_old {
                lost_new |= self.delete(copy);
                self.delete(leaf);
            } else {
                lost_old = self.delete(leaf);
                lost_new |= self.delete(copy);
            }
        }
        let success = lost_old && (lost_new || before[leaves[0]].0.is_ground());
        if !success {
            self.nodes = before;
        }
        success
    }

    fn search(&mut self, leaves: &[usize]) -> bool {
        let new = Term::var(self.variables);
        let parents: Vec<_> = leaves.iter().map(|&leaf| self.nodes[leaf].1).collect();
        let chosen = |set: usize| (0..leaves.len()).filter(move |index| set >> index & 1 == 1);
        let leftmost =
            |&set: &usize| chosen(set).all(|i| (0..i).all(|j| parents[j] != parents[i] || set >> j & 1 == 1));
        let sets = 1..(1 << leaves.len()) - usize::from(!self.nodes[leaves[0]].0.is_ground());
        sets.filter(leftmost)
            .any(|set| self.attempt(|nodes| chosen(set).for_each(|i| nodes[leaves[i]].0 = new)))
    }
}
