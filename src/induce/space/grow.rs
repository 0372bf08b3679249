//! Best-first growth of the catalogue of blocks.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rayon::prelude::*;

use super::expand::{Expansion, Node, expand};
use super::{Args, Block, Joiner, Literal, Space, World, fingerprint};
use crate::Deadline;
use crate::collections::{HashMap, HashSet, hash_of};
use crate::induce::Limit;
use crate::induce::cover::{self, Cover};
use crate::induce::price::{Gain, log2};
use crate::term::Term;

/// The blocks expanded between looks at the queues. It is fixed so that threads change no result.
const BATCH: usize = 3;
/// A batch with fewer rows than this is not worth waking threads for.
const PARALLEL_ROWS: f32 = 40_000.0;
/// A block's priority in literals: its gain in each queue, and each doubling of its recall and of its rows.
const GAIN_WEIGHTS: [f32; 3] = [2.0, 8.0, 30.0];
const RECALL_WEIGHT: f32 = 1.2;
const FAN_OUT_WEIGHT: f32 = 0.5;
const MAX_BRANCHES: usize = 160;
/// Roughly the most bytes that the search keeps, at the default effort.
const MAX_BYTES: usize = 56 << 20;

/// Blocks with their coverage. Of those that behave alike, only the shortest is kept.
#[derive(Default)]
pub(crate) struct Catalog {
    pub blocks: Vec<Arc<Block>>,
    pub sizes: Vec<f32>,
    covers: Vec<u64>,
    words: usize,
    /// The columns that the blocks share.
    pub head: u64,
    alike: HashMap<u64, u32>,
}

impl Catalog {
    #[inline]
    pub fn cover(&self, block: u32) -> &[u64] {
        &self.covers[block as usize * self.words..][..self.words]
    }

    pub fn len(&self) -> u32 {
        self.blocks.len() as u32
    }

    fn insert(&mut self, block: &Arc<Block>, cover: &[u64]) -> u32 {
        let id = *self
            .alike
            .entry(hash_of((cover, block.mentions & self.head)))
            .or_insert(self.blocks.len() as u32);
        match self.blocks.get_mut(id as usize) {
            Some(known) if (block.size, block.width) < (known.size, known.width) => {
                (*known, self.sizes[id as usize]) = (Arc::clone(block), block.size);
            }
            Some(_) => {}
            None => {
                self.blocks.push(Arc::clone(block));
                self.sizes.push(block.size);
                self.covers.extend_from_slice(cover);
            }
        }
        id
    }
}

/// A short path from the head, which can start a second branch in any block.
struct Branch {
    literals: Vec<Literal>,
    /// The first column of its last literal.
    last: usize,
    variables: Vec<super::Variable>,
    cover: Cover,
    fan_out: f32,
    rooted: bool,
}

/// Examples among which a better condition is wanted.
struct Focus {
    examples: Cover,
    gain: Gain,
    positives: f32,
}

pub(crate) struct Grower<'s, 'a> {
    space: &'s Space<'a>,
    pub catalog: Catalog,
    /// The limits that kept some block out.
    pub limits: Vec<Limit>,
    /// Blocks this large are not worth finding.
    pub size_bound: f32,
    waiting: Vec<Option<Node>>,
    /// The queues take turns. They range from favouring short blocks to favouring discriminating ones.
    queues: [BinaryHeap<(i32, std::cmp::Reverse<u32>)>; 3],
    seen: HashSet<u64>,
    adopted: HashMap<u64, Option<u32>>,
    branches: Vec<Branch>,
    focuses: Vec<Focus>,
    max_nodes: usize,
}

impl<'s, 'a> Grower<'s, 'a> {
    /// Starts with the blocks of one literal, and those of two if they are needed as branches and
    /// the world's work is under `until`.
    pub fn new(space: &'s Space<'a>, world: &mut World<'a>, effort: f32, until: u64) -> Self {
        let head = 1u64.checked_shl(space.roots.len() as u32).unwrap_or(0).wrapping_sub(1);
        let catalog = Catalog { words: space.layout.words, head, ..Catalog::default() };
        let max_nodes = (MAX_BYTES as f32 * effort.max(1.0)) as usize / (500 + 20 * space.layout.words);
        let (limits, waiting, queues, seen, adopted, branches, focuses) = Default::default();
        let mut grower = Self {
            space,
            catalog,
            limits,
            size_bound: f32::MAX,
            waiting,
            queues,
            seen,
            adopted,
            branches,
            focuses,
            max_nodes,
        };
        grower.focus_on([space.layout.all()]);
        let root = Node::new(Block::empty(space.roots.len()), space.layout.all(), 1.0);
        let mut expanded = grower.expand_all(world, vec![root]);
        let mut paths: Vec<Node> = grower.waiting.iter().flatten().cloned().collect();
        if space.has_bridges() && space.max_length > 1 {
            let known = grower.waiting.len();
            let is_plain =
                |node: &mut Node| node.fan_out < 64.0 && node.block.size - node.block.slack() < 1.2;
            for at in 0..if space.max_length > 3 { known } else { 0 } {
                if world.work < until && expanded.len() <= MAX_BRANCHES / 4 {
                    let node = grower.waiting[at].take_if(is_plain);
                    expanded.extend(grower.expand_all(world, Vec::from_iter(node)));
                }
            }
            paths.extend(grower.waiting[known..].iter().flatten().cloned());
            grower.find_branches(paths);
        }
        expanded.iter().for_each(|node| grower.open_branches(node));
        grower
    }

    fn find_branches(&mut self, mut paths: Vec<Node>) {
        let space = self.space;
        paths.sort_by_key(|node| (node.block.length, std::cmp::Reverse(space.layout.count(&node.cover).pos)));
        let named = space.language.forms.iter().zip(0..).filter(|(form, _)| form.names_constant());
        let named = named.map(|(_, form)| {
            let call = Literal::Call {
                form,
                args: Args::from_slice(&[Term::var(space.roots.len())]),
                negated: false,
            };
            Node::new(
                Block::empty(space.roots.len()).with(space.language, call, 0.0),
                space.layout.all(),
                1.0,
            )
        });
        let branch = |node: Node| {
            let literals = node.block.literals();
            let last = space.variables(&literals[..literals.len() - 1]).len();
            let variables = space.variables(&literals).split_off(last);
            let rooted = node.block.mentions & self.catalog.head != 0;
            let literals = literals.into_iter().cloned().collect();
            (node.branch.is_none() && !variables.is_empty() && node.fan_out < 64.0).then_some(Branch {
                literals,
                last,
                variables,
                cover: node.cover,
                fan_out: node.fan_out,
                rooted,
            })
        };
        self.branches = named.chain(paths).filter_map(branch).take(MAX_BRANCHES).collect();
    }

    /// Queues the block with each branch that one more literal could join to it.
    fn open_branches(&mut self, node: &Node) {
        let (space, block) = (self.space, &node.block);
        if node.branch.is_some() || self.branches.is_empty() {
            return;
        }
        let (roots, width, variables) =
            (space.roots.len(), usize::from(block.width), space.variables(&block.literals()));
        let own = &variables[if block.last().is_some() { roots } else { 1 }..];
        let shift = |column: usize| if column < roots { column } else { column + width - roots };
        for index in 0..self.branches.len() {
            let branch = &self.branches[index];
            let length = usize::from(block.length) + branch.literals.len();
            let fits = length < space.max_length
                && branch.last + branch.variables.len() + width - roots <= space.max_width;
            // From the head alone, ordinary growth reaches the same blocks.
            if !fits || block.last().is_none() && branch.rooted || !space.can_bridge(&branch.variables, own) {
                continue;
            }
            let longer = branch.literals.iter().fold(Arc::clone(block), |block, literal| {
                block.with(space.language, literal.renamed(shift), 0.0)
            });
            if !space.obeys_recall(&longer.literals(), branch.literals.len()) {
                continue;
            }
            let opened = Some((width as u8, (branch.last + width - roots) as u8));
            let (cover, fan_out) = (cover::both(&node.cover, &branch.cover), node.fan_out * branch.fan_out);
            let id = !fingerprint(space.language, &longer.literals(), roots);
            // The same literals split another way allow other links, unless the two sides mirror each other.
            let split = if branch.literals.len() == usize::from(block.length) { 0 } else { hash_of(index) };
            if self.seen.insert(id.wrapping_add(split)) {
                self.enqueue(Node { branch: opened, drops_none: true, ..Node::new(longer, cover, fan_out) });
            }
        }
    }

    /// Directs the search to blocks that would separate the classes within any of these sets.
    pub fn focus_on(&mut self, contexts: impl IntoIterator<Item = Cover>) -> u64 {
        let focus = |examples: Cover| {
            let counts = self.space.layout.count(&examples);
            (counts.pos > 0).then(|| Focus {
                examples,
                gain: Gain::within(counts),
                positives: counts.pos as f32,
            })
        };
        self.focuses = contexts.into_iter().filter_map(focus).collect();
        let mut entries = [const { vec![] }; 3];
        for (node, at) in self.waiting.iter().zip(0..).filter_map(|(node, at)| Some((node.as_ref()?, at))) {
            self.priorities(node)
                .into_iter()
                .zip(&mut entries)
                .for_each(|(priority, entries)| entries.push((priority, std::cmp::Reverse(at))));
        }
        let work = entries[0].len() * self.focuses.len() * (2 + self.space.layout.words / 3);
        self.queues = entries.map(BinaryHeap::from);
        work as u64
    }

    fn priorities(&self, node: &Node) -> [i32; 3] {
        let (mut gain, mut recall) = (0.0f32, 1e-3f32);
        for focus in &self.focuses {
            let counts = self.space.layout.count_both(&node.cover, &focus.examples);
            // Almost any condition separates one or two positives, by chance.
            let trust = counts.pos as f32 / (counts.pos as f32 + 2.0);
            gain = gain.max(focus.gain.of(counts) * trust);
            recall = recall.max(counts.pos as f32 / focus.positives * trust);
        }
        let base = RECALL_WEIGHT * log2(recall) - FAN_OUT_WEIGHT * log2(1.0 + node.fan_out) - node.block.size
            + node.block.slack();
        GAIN_WEIGHTS.map(|weight| ((base + weight * gain) * 1024.0) as i32)
    }

    fn enqueue(&mut self, node: Node) {
        if self.waiting.len() >= self.max_nodes {
            return Limit::Memory.add_to(&mut self.limits);
        }
        let at = std::cmp::Reverse(self.waiting.len() as u32);
        for (priority, queue) in self.priorities(&node).into_iter().zip(&mut self.queues) {
            queue.push((priority, at));
        }
        self.waiting.push(Some(node));
    }

    /// Takes in a block from outside the search, unless it covers no positive. Returns its place in the catalogue.
    pub fn adopt(&mut self, world: &mut World<'a>, block: &Arc<Block>) -> Option<u32> {
        let (space, literals) = (self.space, block.literals());
        let id = fingerprint(space.language, &literals, space.roots.len());
        if let Some(&known) = self.adopted.get(&id) {
            return known;
        }
        let (last, prefix) = literals[..literals.len() - usize::from(block.is_negated())].split_last()?;
        let found = world.join(|joiner| {
            let rows = joiner.extend_all(space.rows.clone(), prefix)?;
            joiner
                .cover(&rows, last, &space.layout, &[])
                .map(|(cover, fan_out)| (cover, rows.fan_out() * fan_out))
        });
        let place = found.map(|(cover, fan_out)| {
            if block.is_negated() {
                return self.catalog.insert(block, &cover::without(&space.layout.all(), &cover));
            }
            let place = self.catalog.insert(block, &cover);
            if self.seen.insert(id)
                && usize::from(block.length) < space.max_length
                && usize::from(block.width) > space.roots.len()
            {
                self.enqueue(Node::new(Arc::clone(block), cover, fan_out));
            }
            place
        });
        *self.adopted.entry(id).or_insert(place)
    }

    /// Expands blocks until the world's work reaches `until`. False if there is none left to expand.
    pub fn grow(&mut self, world: &mut World<'a>, until: u64, deadline: &Deadline) -> bool {
        while world.work < until && deadline.check().is_ok() {
            let mut batch = vec![];
            for turn in 0..BATCH {
                let mut popped = std::iter::from_fn(|| self.queues[turn % 3].pop());
                let useful = |node: &Node| node.block.size - node.block.slack() + 1.0 < self.size_bound;
                batch.extend(popped.find_map(|(_, at)| self.waiting[at.0 as usize].take().filter(useful)));
            }
            if batch.is_empty() {
                return false;
            }
            let known = self.waiting.len();
            self.expand_all(world, batch).iter().for_each(|node| self.open_branches(node));
            world.work += 20 * (self.waiting.len() - known) as u64;
        }
        true
    }

    /// Expands the nodes, and returns those that were not redundant.
    fn expand_all(&mut self, world: &mut World<'a>, batch: Vec<Node>) -> Vec<Node> {
        let (space, seen) = (self.space, &self.seen);
        let rows =
            |node: &Node| node.fan_out * node.cover.iter().map(|word| word.count_ones()).sum::<u32>() as f32;
        let parallel = batch.iter().map(rows).sum::<f32>() > PARALLEL_ROWS
            && space.language.forms.iter().all(|form| form.table.is_some());
        let expansions: Vec<Expansion> = if parallel {
            let terms = &*world.terms;
            let run = |node| {
                let mut joiner = Joiner::shared(space.language, terms);
                (expand(space, &mut joiner, node, seen), joiner.work)
            };
            let (expansions, work): (_, Vec<u64>) = batch.par_iter().map(run).unzip();
            world.work += work.iter().sum::<u64>();
            expansions
        } else {
            batch.iter().map(|node| world.join(|joiner| expand(space, joiner, node, seen))).collect()
        };
        let mut useful = vec![];
        for (node, expansion) in batch.into_iter().zip(expansions) {
            self.seen.extend(expansion.barren);
            expansion.limits.into_iter().for_each(|limit| limit.add_to(&mut self.limits));
            for (id, child) in expansion.children {
                if self.seen.insert(id) {
                    self.admit(&node, child);
                }
            }
            useful.extend((!expansion.redundant).then_some(node));
        }
        useful
    }

    fn admit(&mut self, parent: &Node, mut child: Node) {
        let (space, block) = (self.space, &child.block);
        if (self.catalog.len() as usize) < self.max_nodes {
            self.catalog.insert(block, &child.cover);
            if space.language.negation
                && !matches!(block.last(), Some(Literal::Equal { .. } | Literal::Same { .. }))
            {
                self.catalog.insert(
                    &block.with(space.language, Literal::Not, 0.0),
                    &cover::without(&space.layout.all(), &child.cover),
                );
            }
        }
        let separated = space.layout.total.against() > 0 && space.layout.count(&child.cover).against() == 0;
        if usize::from(block.width) == space.roots.len() || separated && !space.language.negation {
            return;
        }
        if usize::from(block.length) >= space.max_length {
            return Limit::Body.add_to(&mut self.limits);
        }
        if repeats_a_call(space, block, parent.block.width.into()) {
            // Such a twin adds nothing, unless the next literal takes both.
            let variables = space.variables(&block.literals());
            let (old, new) =
                variables[space.roots.len()..].split_at(usize::from(parent.block.width) - space.roots.len());
            if !space.can_bridge(new, old) {
                return;
            }
            child.branch = Some((parent.block.width, parent.block.width));
        }
        self.enqueue(child);
    }
}

/// Whether the last literal is an earlier one with new variables, from column `width` on, in place of
/// variables that nothing else uses.
fn repeats_a_call(space: &Space, block: &Block, width: usize) -> bool {
    let literals = block.literals();
    let Some((Literal::Call { form, args, negated: false }, earlier)) = literals.split_last() else {
        return false;
    };
    let template = |form: &u32| space.language.forms[*form as usize].template;
    let lone = |arg: Term| {
        let uses = |column| earlier.iter().filter(|literal| literal.columns().contains(&column)).count();
        arg.as_var().is_some_and(|column| column >= space.roots.len() && uses(column) == 1)
    };
    let mirrors = |(&new, &old): (&Term, &Term)| {
        new == old || new.as_var().is_some_and(|column| column >= width) && lone(old)
    };
    earlier.iter().any(|literal| match literal {
        Literal::Call { form: other, args: old, negated: false } => {
            template(other) == template(form) && args.iter().zip(old).all(mirrors)
        }
        _ => false,
    })
}
