//! The search for values on which all the occurrences of each repeated variable agree.
//!
//! A variable's domain is the keys of its live pairs. The search only ever kills pairs: it branches on a
//! variable whose occurrences disagree in the present assignments, then repairs those assignments.

use super::pairing::{Pair, Pairing, children};
use super::semantics::Shapes;
use super::wildcard;
use crate::Meter;
use crate::Unknown;
use crate::collections::{HashMap, IndexSet};
use crate::term::{Term, Terms};

/// Symmetry is not sought if the variables times the nodes of a pattern come to more than this.
const MAX_SYMMETRY_WORK: usize = 1 << 22;

/// Changes the assignments until no variable's occurrences disagree, if that can be done.
pub(super) fn agree(
    terms: &mut Terms,
    shapes: &Shapes,
    pairing: &mut Pairing,
    skeleton: Term,
    meter: &Meter,
) -> Result<bool, Unknown> {
    if conflicts(&pairing.pairs, meter).is_empty() {
        return Ok(true);
    }
    let mut search = Search::new(pairing);
    let mut decisions = vec![];
    let mut failures = 0;
    loop {
        while !search.propagate(meter)? {
            let Some((variable, key, mark)) = decisions.pop() else { return Ok(false) };
            search.undo(mark);
            failures += 1;
            // By now the search has cost as much as looking for symmetry does.
            if failures == search.variables.len() {
                search.find_twins(terms, shapes, skeleton);
            }
            search.refute(variable, key);
        }
        let urgency = |&(variable, _): &(usize, Term)| {
            let Variable { size, weight, .. } = search.variables[variable];
            (size << 20) / weight
        };
        let Some((variable, key)) = conflicts(&search.pairing.pairs, meter).into_iter().min_by_key(urgency)
        else {
            return Ok(true);
        };
        decisions.push((variable, key, search.trail.len()));
        search.variables[variable].decided = true;
        search.restrict(variable, |other| other == key);
    }
}

/// The open pairs that can be reached from the root through pairs that `follow` accepts, in pre-order.
fn reachable(pairs: &[Pair], follow: impl Fn(&Pair) -> bool, meter: &Meter) -> Vec<usize> {
    let (mut reached, mut index) = (vec![], 0);
    while let Some(pair) = pairs.get(index) {
        meter.add(1);
        if pair.open && (index == 0 || follow(pair)) {
            reached.push(index);
            index += 1;
        } else {
            index = pair.end as usize;
        }
    }
    reached
}

/// Each variable that the assignments give several keys, with the commonest of them.
fn conflicts(pairs: &[Pair], meter: &Meter) -> Vec<(usize, Term)> {
    let used = reachable(pairs, |pair| pair.flow > 0, meter).into_iter().map(|index| &pairs[index]);
    let mut uses: Vec<_> = used.filter_map(|pair| Some((pair.pattern.as_var()?, pair.key))).collect();
    uses.sort_unstable();
    let disputed = uses.chunk_by(|a, b| a.0 == b.0).filter(|own| own.first() != own.last());
    disputed.filter_map(|own| Some(own.chunk_by(PartialEq::eq).max_by_key(|same| same.len())?[0])).collect()
}

#[derive(Clone, Default)]
struct Variable {
    pairs: Vec<usize>,
    /// The places in the pattern at which it occurs. Equal siblings count once.
    places: u32,
    /// The size of its domain, and its places plus the decisions on it that failed.
    size: u64,
    weight: u64,
    /// Whether the present branch has given it a value.
    decided: bool,
    /// The first variable that it can swap with and leave the pattern the same.
    twin: usize,
}

struct Search<'a> {
    pairing: &'a mut Pairing,
    variables: Vec<Variable>,
    /// For each pair of a variable, the numbers of its value, and of that value at its place.
    numbers: Vec<(u32, u32)>,
    /// For each value, its variable and how many places support it.
    values: Vec<(usize, u32)>,
    /// Whether each value at each place has a live pair.
    supported: Vec<bool>,
    /// The pairs that have been killed.
    trail: Vec<usize>,
}

impl<'a> Search<'a> {
    fn new(pairing: &'a mut Pairing) -> Self {
        let pairs = &mut pairing.pairs;
        let mut variables: Vec<Variable> = vec![];
        let (mut places, mut values, mut supports) =
            (IndexSet::default(), IndexSet::default(), IndexSet::default());
        let mut numbers = vec![(0, 0); pairs.len()];
        let mut room: HashMap<_, u32> = HashMap::default();
        let mut stack = vec![(0, usize::MAX)];
        while let Some((parent, parent_place)) = stack.pop() {
            let open: Vec<_> = children(pairs, parent).filter(|&child| pairs[child].open).collect();
            room.clear();
            for pair in open.iter().map(|&child| &pairs[child]).filter(|pair| pair.demand > 1) {
                let room = room.entry((pair.row, pair.key)).or_default();
                *room = room.saturating_add(pair.capacity);
            }
            for child in open {
                let pair = &mut pairs[child];
                let (place, new) = places.insert_full((parent_place, pair.row));
                let Some(number) = pair.pattern.as_var() else {
                    stack.push((child, place));
                    continue;
                };
                // Sibling copies of a variable need as many siblings that share a key.
                pair.alive = pair.demand == 1 || room[&(pair.row, pair.key)] >= pair.demand;
                variables.resize(variables.len().max(number + 1), Variable::default());
                let variable = &mut variables[number];
                variable.pairs.push(child);
                variable.places += u32::from(new);
                (variable.weight, variable.twin) = (variable.places.into(), number);
                let value = values.insert_full((number, pair.key)).0;
                numbers[child] = (value as u32, supports.insert_full((value, place)).0 as u32);
            }
        }
        let values = values.into_iter().map(|(variable, _)| (variable, 0)).collect();
        Self { pairing, variables, numbers, values, supported: vec![false; supports.len()], trail: vec![] }
    }

    fn undo(&mut self, mark: usize) {
        self.trail.drain(mark..).for_each(|pair| self.pairing.pairs[pair].alive = true);
    }

    fn kill(&mut self, pair: usize) {
        if std::mem::take(&mut self.pairing.pairs[pair].alive) {
            self.trail.push(pair);
        }
    }

    /// Kills the pairs of a variable whose keys `keep` refuses.
    fn restrict(&mut self, variable: usize, keep: impl Fn(Term) -> bool) {
        for index in 0..self.variables[variable].pairs.len() {
            let pair = self.variables[variable].pairs[index];
            if !keep(self.pairing.pairs[pair].key) {
                self.kill(pair);
            }
        }
    }

    /// Takes a key that failed from a variable, and from its undecided twins, for which it would fail too.
    fn refute(&mut self, variable: usize, key: Term) {
        self.variables[variable].decided = false;
        self.variables[variable].weight += 1;
        for other in 0..self.variables.len() {
            if !self.variables[other].decided && self.variables[other].twin == self.variables[variable].twin {
                self.restrict(other, |other| other != key);
            }
        }
    }

    /// Kills pairs whose children have no assignment, and values that some place lacks, until none is
    /// left to kill. False if the root dies.
    fn propagate(&mut self, meter: &Meter) -> Result<bool, Unknown> {
        let mut live = reachable(&self.pairing.pairs, |pair| pair.alive, meter);
        loop {
            for &index in live.iter().rev() {
                let Pairing { pairs, assigner, .. } = self.pairing;
                if pairs[index].alive && pairs[index].arity > 0 && !assigner.complete(pairs, index, meter)? {
                    self.kill(index);
                }
            }
            if !self.pairing.pairs[0].alive {
                return Ok(false);
            }
            live = reachable(&self.pairing.pairs, |pair| pair.alive, meter);
            meter.charge(live.len() + self.values.len())?;
            if !self.drop_unsupported(&live) {
                return Ok(true);
            }
        }
    }

    /// Kills the pairs of values that some place of their variable lacks, and says whether there were any.
    fn drop_unsupported(&mut self, live: &[usize]) -> bool {
        self.supported.fill(false);
        self.values.iter_mut().for_each(|value| value.1 = 0);
        self.variables.iter_mut().for_each(|variable| variable.size = 0);
        for &leaf in live.iter().filter(|&&index| self.pairing.pairs[index].arity == 0) {
            let (value, support) = self.numbers[leaf];
            if !std::mem::replace(&mut self.supported[support as usize], true) {
                let (variable, places) = &mut self.values[value as usize];
                *places += 1;
                self.variables[*variable].size += u64::from(*places == self.variables[*variable].places);
            }
        }
        let killed = self.trail.len();
        for &index in live {
            let (variable, places) = self.values[self.numbers[index].0 as usize];
            if self.pairing.pairs[index].arity == 0 && places < self.variables[variable].places {
                self.kill(index);
            }
        }
        self.trail.len() > killed
    }

    /// Finds variables that can swap. Without this, n of them fail in n! ways.
    fn find_twins(&mut self, terms: &mut Terms, shapes: &Shapes, skeleton: Term) {
        if self.variables.len() * terms.subterms(skeleton).count() > MAX_SYMMETRY_WORK {
            return;
        }
        let mut renamed = |rename: &dyn Fn(usize) -> Term| {
            let pattern = terms.map_variables(skeleton, |_, variable| rename(variable));
            shapes.sorted(terms, pattern)
        };
        let unchanged = renamed(&Term::var);
        // Twins look the same when all other variables are hidden.
        let mut first_to_look = HashMap::default();
        for (own, variable) in self.variables.iter_mut().enumerate() {
            let look = renamed(&|v| if v == own { Term::var(0) } else { wildcard() });
            let first = *first_to_look.entry(look).or_insert(own);
            if renamed(&|v| Term::var(if v == own || v == first { own + first - v } else { v })) == unchanged
            {
                variable.twin = first;
            }
        }
    }
}
