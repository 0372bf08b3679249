//! Knuth–Bendix completion under one order, whose precedence is decided as equations need it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Unknown;
use crate::collections::{HashMap, IndexSet};
use crate::rewrite::flat::{Context, Node, Pair, Search, System, Tree, at, matching};
use crate::rewrite::order::Order;

/// An equation that waits its turn. Small ones go first, and among them old ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    size: usize,
    serial: usize,
    sides: [Tree; 2],
    /// The rules that it is a critical pair of. Once one of them is gone, the pair is not needed.
    parents: Option<[usize; 2]>,
}

/// A completion that can be paused. After an error it must not be advanced again.
pub struct Run {
    order: Order,
    /// The chance in 16 of preferring the direction in which an equation grows, where the order allows both.
    boldness: usize,
    /// Every rule so far. Only the active ones are in the index.
    system: System,
    active: IndexSet<usize>,
    /// The active rules that have variables. Two reduced rules without any never overlap.
    open: IndexSet<usize>,
    /// For each symbol, the rules that have held it.
    holders: HashMap<u32, IndexSet<usize>>,
    waiting: BinaryHeap<Reverse<Waiting>>,
    serial: usize,
    /// Equations that the order cannot orient. Later rules may simplify them.
    postponed: IndexSet<Pair>,
    /// Whether a rule has been added since the postponed equations were last tried.
    progressed: bool,
    /// Whether the postponed equations have been overlapped with the present rules.
    overlapped: bool,
}

impl Run {
    pub fn new(cx: &Context, equations: &[Pair], order: Order, boldness: usize) -> Result<Self, Unknown> {
        cx.spend(100 + equations.iter().map(|equation| 20 + equation.size()).sum::<usize>())?;
        let mut run = Self {
            order,
            boldness,
            system: System::new(vec![]),
            active: IndexSet::default(),
            open: IndexSet::default(),
            holders: HashMap::default(),
            waiting: BinaryHeap::new(),
            serial: 0,
            postponed: IndexSet::default(),
            progressed: false,
            overlapped: false,
        };
        equations.iter().for_each(|equation| run.enqueue([equation.lhs.clone(), equation.rhs.clone()], None));
        Ok(run)
    }

    /// A run under a random order, which agrees with the directions of some of the equations.
    pub fn random(cx: &Context, equations: &[Pair]) -> Result<Self, Unknown> {
        let mut order = if cx.random(2) == 0 {
            Order::lpo(cx)?
        } else {
            let spread = [1, 2, 4, 12][cx.random(4)];
            let mut weights = Vec::from_iter((0..cx.symbols()).map(|_| 1 + cx.random(spread) as u64));
            for _ in 0..cx.random(3).min(weights.len()) {
                weights[cx.random(cx.symbols())] = 0;
            }
            Order::kbo(cx, &mut weights)?
        };
        for _ in 0..cx.random(2) * cx.random(cx.symbols() + 1) {
            order.promote(cx, cx.random(cx.symbols()))?;
        }
        let faithful = cx.random(3) * 8;
        for equation in equations.iter().filter(|_| cx.random(17) < faithful) {
            order.orient(cx, equation)?;
        }
        Self::new(cx, equations, order, [0, 0, 4, 8, 16][cx.random(5)])
    }

    pub fn order(&self) -> &Order {
        &self.order
    }

    /// The rules so far, which terminate and follow from the equations.
    pub fn rules(&self) -> Vec<Pair> {
        self.active.iter().map(|&rule| self.system.rules[rule].clone()).collect()
    }

    pub fn rule_count(&self) -> usize {
        self.active.len()
    }

    /// An equation that the order cannot orient.
    pub fn unoriented(&self) -> Option<&Pair> {
        self.postponed.iter().min_by_key(|equation| equation.size())
    }

    /// Whether nothing but such equations is left.
    pub fn is_stuck(&self) -> bool {
        self.waiting.is_empty() && self.overlapped && !self.postponed.is_empty()
    }

    /// How far the run seems from its end. One that diverges makes ever larger rules.
    pub fn distance(&self) -> (usize, usize) {
        let largest = self.active.iter().map(|&rule| self.system.rules[rule].size()).max().unwrap_or(0);
        (largest + 2 * self.postponed.len(), self.waiting.len())
    }

    /// Works for about so many steps, and gives the reduced convergent system if that completes it.
    pub fn advance(&mut self, cx: &Context, steps: u64) -> Search<Vec<Pair>> {
        let start = cx.used();
        while cx.used() - start < steps {
            cx.spend(30)?;
            if let Some(Reverse(Waiting { sides, parents, .. })) = self.waiting.pop() {
                if parents.iter().flatten().all(|parent| self.active.contains(parent)) {
                    self.process(cx, sides)?;
                }
            } else if std::mem::take(&mut self.progressed) {
                std::mem::take(&mut self.postponed)
                    .into_iter()
                    .for_each(|pair| self.enqueue([pair.lhs, pair.rhs], None));
            } else if !std::mem::replace(&mut self.overlapped, true) {
                self.overlap_postponed(cx)?;
            } else {
                return Ok(self.postponed.is_empty().then(|| self.rules()));
            }
        }
        Ok(None)
    }

    fn enqueue(&mut self, sides: [Tree; 2], parents: Option<[usize; 2]>) {
        self.serial += 1;
        self.waiting.push(Reverse(Waiting {
            size: sides[0].len() + sides[1].len(),
            serial: self.serial,
            sides,
            parents,
        }));
    }

    /// The normal forms of two terms, unless they are equal.
    fn simplify(&self, cx: &Context, [left, right]: [Tree; 2]) -> Search<[Tree; 2]> {
        let sides = [self.system.normalize(cx, &left)?, self.system.normalize(cx, &right)?];
        Ok((sides[0] != sides[1]).then_some(sides))
    }

    fn process(&mut self, cx: &Context, sides: [Tree; 2]) -> Result<(), Unknown> {
        let Some([left, right]) = self.simplify(cx, sides)? else { return Ok(()) };
        let equation = Pair::new(left, right);
        let mut directions = [equation.reversed(), equation];
        if (directions[1].lhs.len() >= directions[1].rhs.len()) != (cx.random(16) < self.boldness) {
            directions.reverse();
        }
        for rule in directions.iter().filter(|direction| direction.is_rule()) {
            if self.order.orient(cx, rule)? {
                return self.add(cx, rule.clone());
            }
        }
        self.postponed.extend(directions.into_iter().min());
        Ok(())
    }

    /// Adds a rule, simplifies the others by it, and queues its critical pairs.
    fn add(&mut self, cx: &Context, rule: Pair) -> Result<(), Unknown> {
        let new = self.system.rules.len();
        self.system.index.insert(&rule.lhs, new);
        self.system.rules.push(rule.clone());
        (self.progressed, self.overlapped) = (true, false);
        self.simplify_rules(cx, &rule.lhs)?;
        self.activate(new);
        for old in self.partners(&rule) {
            self.overlap(cx, new, old)?;
            if old != new {
                self.overlap(cx, old, new)?;
            }
        }
        Ok(())
    }

    /// The active rules that may overlap with an active one. They share a symbol with its left side.
    fn partners(&self, rule: &Pair) -> Vec<usize> {
        let all = if rule.variables == 0 { &self.open } else { &self.active };
        let holders = rule.lhs.iter().filter_map(|node| self.holders.get(&node.head));
        if holders.clone().map(IndexSet::len).sum::<usize>() >= all.len() {
            return all.iter().copied().collect();
        }
        IndexSet::from_iter(holders.flatten().copied().filter(|other| all.contains(other)))
            .into_iter()
            .collect()
    }

    /// Counts a rule among the active ones, with the symbols that it now holds.
    fn activate(&mut self, number: usize) {
        let rule = &self.system.rules[number];
        self.active.insert(number);
        self.open.extend((rule.variables > 0).then_some(number));
        for node in rule.lhs.iter().chain(&rule.rhs).filter(|node| !node.is_var()) {
            self.holders.entry(node.head).or_default().insert(number);
        }
    }

    /// Rewrites the right sides that `pattern` applies to, and turns rules back into equations for a left side.
    fn simplify_rules(&mut self, cx: &Context, pattern: &[Node]) -> Result<(), Unknown> {
        let applies = |term: &[Node]| {
            (0..term.len()).any(|position| {
                term[position].size >= pattern[0].size && matching(pattern, at(term, position)).is_some()
            })
        };
        let holders = pattern.iter().filter(|node| !node.is_var()).map(|node| self.holders.get(&node.head));
        let Some(Some(fewest)) = holders.min_by_key(|rules| rules.map(IndexSet::len)) else { return Ok(()) };
        let suspects = if fewest.len() < self.active.len() { fewest } else { &self.active };
        for old in Vec::from_iter(suspects.iter().copied().filter(|rule| self.active.contains(rule))) {
            let Pair { lhs, rhs, .. } = &self.system.rules[old];
            cx.spend(4 + lhs.len() + rhs.len())?;
            if applies(lhs) {
                let sides = [lhs.clone(), rhs.clone()];
                self.system.index.remove(&sides[0], old);
                self.active.swap_remove(&old);
                self.open.swap_remove(&old);
                self.enqueue(sides, None);
            } else if applies(rhs) {
                self.system.rules[old].rhs = self.system.normalize(cx, rhs)?;
                self.activate(old);
            }
        }
        Ok(())
    }

    /// A last resort: a consequence of an unorientable equation may be a rule that simplifies it.
    fn overlap_postponed(&mut self, cx: &Context) -> Result<(), Unknown> {
        let both_ways = self.postponed.iter().flat_map(|equation| [equation.clone(), equation.reversed()]);
        let equations = System::build(cx, both_ways.filter(|equation| !equation.lhs[0].is_var()))?;
        let rules = System::build(cx, self.rules())?;
        for pair in [equations.critical_pairs(cx, &rules)?, rules.critical_pairs(cx, &equations)?].concat() {
            self.enqueue([pair.left, pair.right], None);
        }
        Ok(())
    }

    /// Queues the critical pairs below the root of `outer`, and at the root if it is the later rule.
    fn overlap(&mut self, cx: &Context, outer: usize, inner: usize) -> Result<(), Unknown> {
        let (length, head) = (self.system.rules[outer].lhs.len(), self.system.rules[inner].lhs[0].head);
        cx.spend(1 + length / 4)?;
        for position in usize::from(outer <= inner)..length {
            let rules = &self.system.rules;
            if rules[outer].lhs[position].head != head {
                continue;
            }
            let Some([peak, left, right]) = rules[outer].overlap(cx, position, &rules[inner])? else {
                continue;
            };
            // A pair whose inner redex has a reducible argument follows from smaller ones (Kapur, Musser and
            // Narendran).
            let place = place_in_instance(&rules[outer].lhs, &peak, position);
            if left != right
                && !self.system.is_reducible(cx, at(&peak, place), 1)?
                && let Some(sides) = self.simplify(cx, [left, right])?
            {
                self.enqueue(sides, Some([outer, inner]));
            }
        }
        Ok(())
    }
}

/// Where a position of a pattern lies in an instance of it.
fn place_in_instance(pattern: &[Node], instance: &[Node], position: usize) -> usize {
    pattern[..position]
        .iter()
        .fold(0, |place, node| place + if node.is_var() { instance[place].size.into() } else { 1 })
}
