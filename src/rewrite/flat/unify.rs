//! Unification of trees.

use smallvec::{SmallVec, smallvec};

use super::tree::{MAX_SIZE, TOO_LARGE, seal};
use super::{Context, Node, Search, Tree, args, at, compatible};
use crate::Unknown;

/// A tree, and a number to add to each of its variables. That renames two rules apart without copying.
pub type Shifted<'a> = (&'a [Node], usize);

/// A most general unifier, in triangular form.
pub struct Unifier<'a>(SmallVec<[Option<Shifted<'a>>; 8]>);

fn variable((tree, shift): Shifted) -> Option<usize> {
    tree[0].as_var().map(|number| number + shift)
}

impl<'a> Unifier<'a> {
    pub fn of(cx: &Context, left: Shifted<'a>, right: Shifted<'a>) -> Search<Self> {
        cx.spend(1 + left.0.len().min(right.0.len()) / 8)?;
        if !compatible(left.0, right.0) {
            return Ok(None);
        }
        let mut unifier = Self(SmallVec::new());
        let mut pairs: SmallVec<[_; 8]> = smallvec![(left, right)];
        while let Some((left, right)) = pairs.pop() {
            cx.spend(2)?;
            let (left, right) = (unifier.resolve(left), unifier.resolve(right));
            let (number, value) = match (variable(left), variable(right)) {
                (Some(x), Some(y)) if x == y => continue,
                (_, Some(y)) => (y, left),
                (Some(x), _) => (x, right),
                _ if left.0[0].head != right.0[0].head => return Ok(None),
                _ => {
                    let children =
                        |(tree, shift): Shifted<'a>| args(tree, 0).map(move |i| (at(tree, i), shift));
                    pairs.extend(children(left).zip(children(right)));
                    continue;
                }
            };
            let mut occurs = false;
            unifier.visit(cx, value, |node| occurs |= node.as_var() == Some(number))?;
            if occurs {
                return Ok(None);
            }
            if unifier.0.len() <= number {
                unifier.0.resize(number + 1, None);
            }
            unifier.0[number] = Some(value);
        }
        Ok(Some(unifier))
    }

    fn resolve(&self, mut term: Shifted<'a>) -> Shifted<'a> {
        while let Some(&Some(value)) = variable(term).and_then(|number| self.0.get(number)) {
            term = value;
        }
        term
    }

    /// Visits the nodes of an instance in pre-order.
    fn visit(&self, cx: &Context, term: Shifted<'a>, mut visit: impl FnMut(Node)) -> Result<(), Unknown> {
        let mut rests: SmallVec<[Shifted; 8]> = smallvec![term];
        let mut visited = 0;
        while let Some((nodes, shift)) = rests.pop() {
            visited += nodes.iter().take_while(|node| !node.is_var()).map(|&node| visit(node)).count();
            let Some(position) = nodes.iter().position(|node| node.is_var()) else { continue };
            rests.push((&nodes[position + 1..], shift));
            let value = self.resolve((&nodes[position..=position], shift));
            match variable(value) {
                Some(number) => visit(Node::var(number)),
                None => rests.push(value),
            }
            visited += 1;
            if visited > 2 * MAX_SIZE {
                return Err(TOO_LARGE);
            }
        }
        cx.spend(2 + visited / 2)
    }

    /// The instance of the tree that these runs of nodes make up.
    pub fn apply(&self, cx: &Context, runs: &[Shifted<'a>]) -> Result<Tree, Unknown> {
        let mut tree = Tree::with_capacity(runs.iter().map(|run| 2 * run.0.len()).sum());
        runs.iter().try_for_each(|&run| self.visit(cx, run, |node| tree.push(node)))?;
        seal(tree)
    }

    /// The instances of unshifted trees.
    pub fn apply_all(&self, cx: &Context, trees: &'a [Tree]) -> Result<Vec<Tree>, Unknown> {
        trees.iter().map(|tree| self.apply(cx, &[(tree, 0)])).collect()
    }

    /// The instance of `tree`, unshifted, with `new` in place of the subterm at `position`.
    pub fn graft(
        &self,
        cx: &Context,
        tree: &'a [Node],
        position: usize,
        new: Shifted<'a>,
    ) -> Result<Tree, Unknown> {
        self.apply(cx, &[(&tree[..position], 0), new, (&tree[position + tree[position].size as usize..], 0)])
    }
}
