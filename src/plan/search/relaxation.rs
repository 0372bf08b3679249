//! The FF heuristic (Hoffmann and Nebel): the length of a plan that ignores deletions.

use fixedbitset::FixedBitSet;

use crate::Meter;
use crate::collections::{HashSet, hash_of};
use crate::plan::literal::Action;
use crate::plan::state::{Row, State};

/// Lists of numbers, end to end.
#[derive(Default)]
pub(super) struct Lists {
    ends: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.ends) + size_of_val(&*self.items)
    }

    #[inline]
    fn get(&self, index: u32) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.items[start as usize..self.ends[index as usize] as usize]
    }

    fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len() as u32).map(|index| self.get(index))
    }

    /// For each number below `bound`, the lists that have it.
    fn inverse(&self, bound: usize) -> Self {
        let mut places = vec![vec![]; bound];
        for (index, list) in (0..).zip(self.iter()) {
            list.iter().for_each(|&item| places[item as usize].push(index));
        }
        let mut inverse = Self::default();
        places.into_iter().for_each(|list| inverse.push(list));
        inverse
    }
}

/// The best way found to a literal.
#[derive(Clone, Copy)]
struct Support {
    /// The sum of the costs of the action's preconditions, plus one. A true literal costs nothing.
    cost: u32,
    action: u32,
    /// Whether the actions that need it have been told, after which it keeps its support.
    settled: bool,
}

const UNREACHED: Support = Support { cost: u32::MAX, action: 0, settled: false };

/// Ground actions over numbered literals, without the ones that no goal depends on.
pub(super) struct Relaxation {
    /// The atom and sign of each literal.
    literals: Vec<(Row, bool)>,
    goals: Vec<u32>,
    is_goal: FixedBitSet,
    /// For each action.
    hashes: Vec<u64>,
    preconditions: Lists,
    effects: Lists,
    precondition_counts: Vec<u8>,
    /// The actions that need nothing.
    free: Vec<u32>,
    /// For each literal, the actions that need it.
    users: Lists,
    /// The rest is about the last state that was evaluated.
    supports: Vec<Support>,
    missing: Vec<u8>,
    queue: Vec<u32>,
    preferred: HashSet<u64>,
}

impl Relaxation {
    pub fn new(
        literals: Vec<(Row, bool)>,
        goals: Vec<u32>,
        all_hashes: &[u64],
        all_preconditions: &Lists,
        all_effects: &Lists,
    ) -> Self {
        let achievers = all_effects.inverse(literals.len());
        let mut relevant = FixedBitSet::with_capacity(literals.len());
        let mut useful = FixedBitSet::with_capacity(all_hashes.len());
        let mut pending = goals.clone();
        while let Some(literal) = pending.pop() {
            if !relevant.put(literal as usize) {
                for &action in achievers.get(literal).iter().filter(|&&action| !useful.put(action as usize)) {
                    pending.extend(all_preconditions.get(action));
                }
            }
        }
        let (mut preconditions, mut effects) = (Lists::default(), Lists::default());
        for action in useful.ones().map(|action| action as u32) {
            preconditions.push(all_preconditions.get(action).iter().copied());
            effects.push(all_effects.get(action).iter().copied().filter(|&effect| relevant[effect as usize]));
        }
        let precondition_counts: Vec<_> = preconditions.iter().map(|list| list.len() as u8).collect();
        Self {
            is_goal: goals.iter().map(|&goal| goal as usize).collect(),
            hashes: useful.ones().map(|action| all_hashes[action]).collect(),
            free: (0..)
                .zip(&precondition_counts)
                .filter(|(_, count)| **count == 0)
                .map(|(at, _)| at)
                .collect(),
            users: preconditions.inverse(literals.len()),
            supports: vec![UNREACHED; literals.len()],
            missing: precondition_counts.clone(),
            queue: vec![],
            preferred: HashSet::default(),
            literals,
            goals,
            preconditions,
            effects,
            precondition_counts,
        }
    }

    /// The number of actions in a relaxed plan. If there is none, the state is a dead end.
    pub fn evaluate(&mut self, state: &State, meter: &Meter) -> Option<u32> {
        self.explore(state, meter).then(|| self.extract())
    }

    /// Whether the last relaxed plan could start with an action.
    pub fn prefers(&self, action: &Action) -> bool {
        self.preferred.contains(&hash_of(action))
    }

    /// Reaches literals breadth first, and says whether the goals are among them.
    fn explore(&mut self, state: &State, meter: &Meter) -> bool {
        self.missing.copy_from_slice(&self.precondition_counts);
        self.queue.clear();
        for (literal, (support, &(row, positive))) in (0..).zip(self.supports.iter_mut().zip(&self.literals))
        {
            *support = UNREACHED;
            if state.is_live(row) == positive {
                support.cost = 0;
                self.queue.push(literal);
            }
        }
        let Self { preconditions, effects, supports, queue, missing, .. } = self;
        let fire = |action: u32, supports: &mut [Support], queue: &mut Vec<u32>| {
            let costs = preconditions.get(action).iter().map(|&needed| supports[needed as usize].cost);
            let cost = costs.fold(1, u32::saturating_add).min(UNREACHED.cost - 1);
            for &effect in effects.get(action) {
                let support = &mut supports[effect as usize];
                if cost < support.cost && !support.settled {
                    queue.extend((support.cost == UNREACHED.cost).then_some(effect));
                    (support.cost, support.action) = (cost, action);
                }
            }
        };
        self.free.iter().for_each(|&action| fire(action, supports, queue));
        let (mut next, mut goals_left, mut work) = (0, self.goals.len(), self.free.len());
        while goals_left > 0
            && let Some(&literal) = queue.get(next)
        {
            next += 1;
            supports[literal as usize].settled = true;
            goals_left -= usize::from(self.is_goal.contains(literal as usize));
            let users = self.users.get(literal);
            work += 1 + users.len();
            for &action in users {
                missing[action as usize] -= 1;
                if missing[action as usize] == 0 {
                    fire(action, supports, queue);
                }
            }
        }
        meter.add(work / 2 + self.literals.len() / 4 + missing.len() / 64);
        goals_left == 0
    }

    /// Follows the supports back from the goals, and counts their actions.
    fn extract(&mut self) -> u32 {
        /// Exploring has brought the count of every support's missing preconditions to zero.
        const IN_PLAN: u8 = u8::MAX;
        let (mut length, pending) = (0, &mut self.queue);
        pending.clone_from(&self.goals);
        self.preferred.clear();
        while let Some(literal) = pending.pop() {
            let Support { cost, action, .. } = self.supports[literal as usize];
            if cost > 0 && std::mem::replace(&mut self.missing[action as usize], IN_PLAN) != IN_PLAN {
                length += 1;
                pending.extend(self.preconditions.get(action));
                self.preferred.extend((cost == 1).then(|| self.hashes[action as usize]));
            }
        }
        length
    }
}
