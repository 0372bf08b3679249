//! When to stop. The space of blocks is seldom exhausted, so a search ends when more steps look unlikely to pay.

use super::conjoin::{Context, Rule};
use crate::induce::Stop;
use crate::induce::price::log2;
use crate::induce::space::{Catalog, Space};

// Numbers of steps, at the default effort.
const MOST: f32 = 3e8;
/// To beat an exact theory from another search. Only a very short one could, and it would show at once.
const WHEN_BEATEN: f32 = 3e5;
/// To find an exact fit on a small sample, before a larger one is drawn.
const ON_SMALL_SAMPLE: f32 = 2e6;
/// To shorten an exact theory that is in doubt: at least this, and at most.
const WHEN_EXACT: (f32, f32) = (3e6, 1e8);
/// To explain errors: at least this, and this much more if they are many and new blocks keep appearing.
const WHEN_INEXACT: (f32, f32) = (1e6, 6e7);
/// A catalogue that gains a block in this many steps is still growing well.
const STEPS_PER_BLOCK: f32 = 4e4;

/// The state of a search after a round. Costs are in literals.
pub(super) struct Standing {
    pub spent: u64,
    pub cost: f32,
    pub exact: bool,
    /// Whether another search has an exact theory that is no longer.
    pub beaten: bool,
    /// The result of [`least_evidence`].
    pub evidence: f32,
    /// What an undiscovered rule could still save.
    pub unexplained: f32,
    /// The cost of the empty theory.
    pub baseline: f32,
    pub blocks: u32,
}

pub(super) struct Patience {
    effort: f32,
    /// The steps that the first blocks took, which show how costly this language is to search.
    breadth: f32,
    last_sample: bool,
    /// The cost at the last real improvement, whether it was exact, and the steps spent by then.
    record: (f32, bool, f32),
    /// The steps spent and the size of the catalogue, by round.
    history: Vec<(f32, u32)>,
}

impl Patience {
    pub fn new(effort: f32, breadth: u64, last_sample: bool) -> Self {
        Self { effort, breadth: breadth as f32, last_sample, record: (f32::MAX, false, 0.0), history: vec![] }
    }

    pub fn verdict(&mut self, now: Standing) -> Option<Stop> {
        let (spent, (cost, was_exact, _)) = (now.spent as f32, self.record);
        if now.cost < 0.97 * cost || now.exact && (!was_exact || now.cost + 0.5 < cost) {
            self.record = (now.cost, now.exact, spent);
        }
        self.history.push((spent, now.blocks));
        let allowed = match (now.exact, self.last_sample) {
            _ if now.beaten => self.effort * WHEN_BEATEN,
            (true, _) => 1.5 * self.record.2 + self.effort * self.for_doubt(&now),
            (false, true) => 2.0 * self.record.2 + self.effort * self.for_errors(&now),
            (false, false) => self.effort * ON_SMALL_SAMPLE,
        };
        (spent >= allowed)
            .then_some(Stop::Converged)
            .or((spent >= self.effort * MOST).then_some(Stop::OutOfSteps))
    }

    /// A condition that few examples bear out may fit by chance. The examples outside a sample test it for less.
    fn for_doubt(&self, now: &Standing) -> f32 {
        let doubt = (2.0 - now.evidence / 12.0).clamp(0.1, 1.0) * if self.last_sample { 1.0 } else { 0.15 };
        doubt * (WHEN_EXACT.0 + 20.0 * self.breadth).min(WHEN_EXACT.1)
    }

    fn for_errors(&self, now: &Standing) -> f32 {
        const SHORTEST_RULE: f32 = 4.0;
        let promise = ((now.unexplained - SHORTEST_RULE) / (0.15 * now.baseline).min(50.0)).clamp(0.0, 1.0);
        // Once more steps stop finding blocks that behave differently, they will find no better rule.
        let spent = now.spent as f32;
        let halfway =
            self.history.iter().rfind(|earlier| 2.0 * earlier.0 <= spent).map_or(0, |earlier| earlier.1);
        let novelty = ((now.blocks - halfway) as f32 * STEPS_PER_BLOCK / spent).min(1.0);
        WHEN_INEXACT.0 + WHEN_INEXACT.1 * promise * novelty
    }
}

/// In bits, how unlikely the least telling block of a theory is to separate the classes by chance.
pub(super) fn least_evidence(space: &Space, catalog: &Catalog, theory: &[Rule]) -> f32 {
    let mut least = f32::MAX;
    for (at, rule) in theory.iter().enumerate() {
        let context = Context::without(space, theory, at);
        let after = space.layout.count_both(&rule.cover, &context.examples);
        for (index, part) in rule.parts.iter().enumerate() {
            let before = space.layout.count(&rule.cover_without(index, catalog, &context));
            let (kept, cut) = (after.pos.max(1) as f32, (before.against() - after.against()).max(1) as f32);
            least = least
                .min((kept * log2(1.0 + cut / kept) + cut * log2(1.0 + kept / cut)) / part.block.size.sqrt());
        }
    }
    least
}
