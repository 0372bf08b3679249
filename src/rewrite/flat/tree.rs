//! Terms as their nodes in pre-order. A subterm is a slice, and a position is an index.

use smallvec::SmallVec;

use crate::Unknown;

/// The most nodes in a tree.
pub const MAX_SIZE: usize = 30_000;
pub const TOO_LARGE: Unknown = Unknown::TooLarge("a term has more than 30,000 nodes");

const VARIABLE: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node {
    /// The number of a function symbol, or [`VARIABLE`] and the number of a variable.
    pub head: u32,
    pub arity: u16,
    /// The number of nodes in the subterm that starts here.
    pub size: u16,
}

impl std::hash::Hash for Node {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.head);
    }
}

pub type Tree = Vec<Node>;

impl Node {
    pub fn var(number: usize) -> Self {
        Self { head: VARIABLE | number as u32, arity: 0, size: 1 }
    }

    #[inline]
    pub fn as_var(self) -> Option<usize> {
        self.is_var().then_some((self.head & !VARIABLE) as usize)
    }

    #[inline]
    pub fn is_var(self) -> bool {
        self.head & VARIABLE != 0
    }
}

/// The subterm at a position.
#[inline]
pub fn at(tree: &[Node], position: usize) -> &[Node] {
    &tree[position..][..tree[position].size as usize]
}

/// The positions of the arguments of the subterm at a position.
#[inline]
pub fn args(tree: &[Node], position: usize) -> impl Iterator<Item = usize> + Clone {
    (0..tree[position].arity).scan(position + 1, |next, _| {
        let arg = *next;
        *next += tree[arg].size as usize;
        Some(arg)
    })
}

pub fn contains(tree: &[Node], subterm: &[Node]) -> bool {
    (0..tree.len()).any(|position| at(tree, position) == subterm)
}

pub fn is_linear(tree: &[Node]) -> bool {
    let mut variables = Vec::from_iter(tree.iter().filter_map(|node| node.as_var()));
    variables.sort_unstable();
    variables.windows(2).all(|pair| pair[0] != pair[1])
}

/// Whether some variable occurs more often in `right` than in `left`.
pub fn duplicates(left: &[Node], right: &[Node]) -> bool {
    let mut balance = SmallVec::<[i32; 16]>::new();
    for (tree, change) in [(left, 1), (right, -1)] {
        for variable in tree.iter().filter_map(|node| node.as_var()) {
            balance.resize(balance.len().max(variable + 1), 0);
            balance[variable] += change;
        }
    }
    balance.iter().any(|&count| count < 0)
}

/// Makes a tree of nodes whose sizes are out of date.
pub fn seal(mut tree: Tree) -> Result<Tree, Unknown> {
    if tree.len() > MAX_SIZE {
        return Err(TOO_LARGE);
    }
    for position in (0..tree.len()).rev() {
        tree[position].size = 1 + args(&tree, position).map(|arg| tree[arg].size).sum::<u16>();
    }
    Ok(tree)
}

pub fn replace(tree: &[Node], position: usize, new: &[Node]) -> Result<Tree, Unknown> {
    seal([&tree[..position], new, &tree[position + tree[position].size as usize..]].concat())
}

/// Numbers the variables from zero in order of appearance, which makes variants equal. Gives their count.
pub fn renumber<'a>(trees: impl IntoIterator<Item = &'a mut Tree>) -> usize {
    let (mut numbers, mut count) = (SmallVec::<[Option<Node>; 16]>::new(), 0);
    for node in trees.into_iter().flatten() {
        let Some(old) = node.as_var() else { continue };
        if numbers.len() <= old {
            numbers.resize(old + 1, None);
        }
        *node = *numbers[old].get_or_insert_with(|| {
            count += 1;
            Node::var(count - 1)
        });
    }
    count
}

/// Where in a subject each variable of a pattern matched.
#[derive(Default)]
pub struct Bindings(SmallVec<[Option<u16>; 8]>);

impl Bindings {
    #[inline]
    pub fn get(&self, variable: usize) -> Option<usize> {
        self.0.get(variable).copied().flatten().map(usize::from)
    }

    /// The instance of `pattern`, all of whose variables are bound in `subject`, as runs of nodes.
    #[inline]
    pub fn runs<'a>(
        &'a self,
        pattern: &'a [Node],
        subject: &'a [Node],
    ) -> impl Iterator<Item = &'a [Node]> + Clone {
        pattern.iter().map(|node| match node.as_var().and_then(|variable| self.get(variable)) {
            Some(position) => at(subject, position),
            None => std::slice::from_ref(node),
        })
    }

    /// That instance as a tree.
    pub fn apply(&self, pattern: &[Node], subject: &[Node]) -> Result<Tree, Unknown> {
        let mut tree = Tree::with_capacity(pattern.len() + subject.len());
        for run in self.runs(pattern, subject) {
            if tree.len() > MAX_SIZE {
                return Err(TOO_LARGE);
            }
            tree.extend_from_slice(run);
        }
        seal(tree)
    }
}

/// Matches `pattern` against `subject`, whose own variables count as constants.
#[inline]
pub fn matching(pattern: &[Node], subject: &[Node]) -> Option<Bindings> {
    let (mut bindings, mut position) = (Bindings::default(), 0);
    for node in pattern {
        let Some(variable) = node.as_var() else {
            (node.head == subject[position].head).then_some(())?;
            position += 1;
            continue;
        };
        if bindings.0.len() <= variable {
            bindings.0.resize(variable + 1, None);
        }
        let first = usize::from(*bindings.0[variable].get_or_insert(position as u16));
        (first == position || at(subject, first) == at(subject, position)).then_some(())?;
        position += subject[position].size as usize;
    }
    Some(bindings)
}

/// Whether two terms would unify if no variable occurred twice.
#[inline]
pub fn compatible(left: &[Node], right: &[Node]) -> bool {
    let (mut i, mut j) = (0, 0);
    while i < left.len() {
        if left[i].is_var() || right[j].is_var() {
            (i, j) = (i + left[i].size as usize, j + right[j].size as usize);
        } else if left[i].head == right[j].head {
            (i, j) = (i + 1, j + 1);
        } else {
            return false;
        }
    }
    true
}
