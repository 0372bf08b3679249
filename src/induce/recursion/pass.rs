//! One pass over the sets of skeletons, smallest first.

use super::derive::{Deriver, Graph, Underived};
use super::guard::{self, Guards};
use super::skeleton::{Signature, Skeleton, Skeletons};
use crate::induce::candidate::{Candidate, Dismissed, Trial};
use crate::induce::cover::Counts;
use crate::induce::price::Price;
use crate::induce::problem::Problem;
use crate::induce::space::World;
use crate::induce::{Stop, Theory};

const MAX_RANK: usize = 18;
const HANDICAP: usize = 1;
/// The most literals in all the guards of a program.
const MAX_ROOM: usize = 7;
const MAX_BASE_PAIRS: usize = 2000;
const MAX_CLOSURES: usize = 200;
/// How often a set of skeletons gets new guards after its program fails on an example.
const RETRIES: usize = 4;
/// Once a program fits, the pass goes on for as long again, and for this many steps more.
const AFTER_FIT: f32 = 1e6;
const AFTER_NOISY_FIT: f32 = 8e6;

pub(super) struct Pass<'s, 'p, 'a> {
    problem: &'s mut Problem<'p>,
    world: &'s mut World<'a>,
    /// The number of nodes in each case.
    sizes: &'s [usize],
    /// The most steps for deriving one.
    reach: usize,
    /// The cases that guards are chosen on: positives first, and small ones first.
    working: Vec<usize>,
    /// Whether some of their labels may be wrong.
    noisy: bool,
    start: u64,
    until: u64,
    /// Whether a program that fits has been found.
    pub found: bool,
}

impl<'s, 'p, 'a> Pass<'s, 'p, 'a> {
    pub fn new(
        problem: &'s mut Problem<'p>,
        world: &'s mut World<'a>,
        sizes: &'s [usize],
        reach: usize,
        working: Vec<usize>,
        noisy: bool,
    ) -> Self {
        let start = world.work;
        Self { problem, world, sizes, reach, working, noisy, start, until: start, found: false }
    }

    /// Searches one signature for up to `steps`, or for less if a program that fits has been found.
    pub fn search(&mut self, skeletons: &mut Skeletons, steps: u64) -> Stop {
        if !self.found {
            self.until = self.world.work + steps;
        }
        self.run(skeletons).err().unwrap_or(Stop::Converged)
    }

    /// Tries programs by rank: their size, plus a handicap for each clause past two, since such programs
    /// are many and seldom needed.
    fn run(&mut self, skeletons: &mut Skeletons) -> Result<(), Stop> {
        self.try_closures(skeletons)?;
        let mut promising = vec![];
        for rank in 4..=MAX_RANK {
            if (rank - 2 * HANDICAP) as f32 + 0.1 < self.bound() {
                self.try_rank(skeletons, &mut promising, rank)?;
            }
        }
        Ok(())
    }

    /// The size that a program must be under to beat the best so far.
    fn bound(&self) -> f32 {
        let best = &self.problem.best;
        if self.noisy {
            best.size + self.problem.price.errors(best.covered)
        } else {
            self.problem.size_bound()
        }
    }

    /// Tries the transitive closure of each base and each pair of them, which is the commonest recursion.
    fn try_closures(&mut self, skeletons: &mut Skeletons) -> Result<(), Stop> {
        skeletons.extend_to(self.world, 2, self.until);
        let links = skeletons.bases.iter().filter_map(|base| {
            Some([base.clone(), base.then_recur(self.world.language, &skeletons.signature)?])
        });
        let links: Vec<_> = links.collect();
        let pairs = (0..links.len()).flat_map(|high| (0..high).map(move |low| vec![low, high]));
        for chosen in (0..links.len()).map(|link| vec![link]).chain(pairs).take(MAX_CLOSURES) {
            let set: Vec<_> = [0, 1]
                .into_iter()
                .flat_map(|kind| chosen.iter().map(move |&link| (link, kind)))
                .map(|(link, kind)| &links[link][kind])
                .collect();
            // It is priced as `p(A,C) :- p(A,B), p(B,C)`, which says the same but would loop in Prolog.
            self.try_set(&skeletons.signature, &set, 0, Some(3.0 * (chosen.len() - 1) as f32))?;
        }
        Ok(())
    }

    /// Gives the `promising` sets of skeletons room for longer guards, and tries each new set: one or two
    /// bases, and one or two recursive skeletons.
    fn try_rank(
        &mut self,
        skeletons: &mut Skeletons,
        promising: &mut Vec<Vec<Skeleton>>,
        rank: usize,
    ) -> Result<(), Stop> {
        for set in &*promising {
            let size = set.iter().map(Skeleton::size).sum::<usize>();
            let room = rank - size - HANDICAP * (set.len() - 2);
            if room <= MAX_ROOM && ((size + room) as f32) + 0.1 < self.bound() {
                self.try_set(&skeletons.signature, &Vec::from_iter(set), room, None)?;
            }
        }
        skeletons.extend_to(self.world, (rank - 2).min((self.bound() - 2.0).max(2.0) as usize), self.until);
        for (base_size, bases) in sets(&skeletons.bases, rank - 2) {
            let Some(rest) = rank.checked_sub(base_size + HANDICAP * (bases.len() - 1)) else { continue };
            let of_size = |size: usize| {
                let all = &skeletons.recursive;
                &all[all.partition_point(|skeleton| skeleton.least() < size)
                    ..all.partition_point(|skeleton| skeleton.least() <= size)]
            };
            let singles = of_size(rest).iter().map(|skeleton| vec![skeleton]);
            let both = rest.saturating_sub(HANDICAP);
            let pairs = (2..=both / 2)
                .flat_map(|size| of_size(size).iter().enumerate().map(move |first| (size, first)));
            let pairs = pairs.flat_map(|(size, (at, first))| {
                let partners = &of_size(both - size)[if 2 * size == both { at } else { 0 }..];
                partners
                    .iter()
                    .filter(|second| first.is_linear() && second.is_linear())
                    .map(move |second| vec![first, second])
            });
            let most = self.bound() - base_size as f32 - 0.1;
            let (singles, pairs) =
                (singles.take_while(|_| (rest as f32) < most), pairs.take_while(|_| (both as f32) < most));
            for recursive in singles.chain(pairs) {
                let set = [&bases[..], &recursive].concat();
                let room = set.iter().map(|skeleton| skeleton.least() - skeleton.size()).sum();
                if self.try_set(&skeletons.signature, &set, room, None)? {
                    promising.push(set.into_iter().cloned().collect());
                }
            }
        }
        Ok(())
    }

    /// Looks for guards of up to `room` literals, and returns whether the set derives enough positives.
    /// A closure is priced at `discount` under its size.
    fn try_set(
        &mut self,
        signature: &Signature,
        set: &[&Skeleton],
        room: usize,
        discount: Option<f32>,
    ) -> Result<bool, Stop> {
        for _ in 0..RETRIES {
            self.problem.learner.deadline.check().map_err(Stop::Interrupted)?;
            if self.world.work > self.until {
                return Err(if self.found { Stop::Converged } else { Stop::OutOfSteps });
            }
            let (guards, loops) = match self.derive(signature, set) {
                Ok(graph) => {
                    let price = Price::tolerant(graph.total, None);
                    let (price, bound) = match self.noisy {
                        true => (price, price.errors(Counts::default())),
                        false => (
                            price.strict(),
                            (self.bound() + discount.unwrap_or(0.0)).min(2.0 * MAX_RANK as f32),
                        ),
                    };
                    let limits = (bound, room);
                    (
                        guard::choose(self.world, self.problem, signature, set, &graph, price, limits),
                        graph.loops,
                    )
                }
                // A closure of tables needs no guards, so it can be run as it is, however far it reaches.
                Err(Underived::TooLarge { loops }) if discount.is_some() && self.is_finite(set) => {
                    (Some(Guards::none(set)), loops)
                }
                Err(_) => return Ok(false),
            };
            let Some(guards) = guards else { break };
            let wrong = match self.judge(signature, set, &guards, discount, loops) {
                Ok(candidate) => self.offer(candidate),
                Err(Dismissed::Wrong(wrong)) => wrong,
                Err(Dismissed::Endless) => break,
            };
            if !self.learn_from(wrong) {
                break;
            }
        }
        Ok(true)
    }

    fn judge(
        &mut self,
        signature: &Signature,
        set: &[&Skeleton],
        guards: &Guards,
        discount: Option<f32>,
        loops: bool,
    ) -> Result<Candidate, Dismissed> {
        let clauses = set
            .iter()
            .zip(&guards.blocks)
            .map(|(skeleton, guards)| skeleton.clause(self.world, signature, guards));
        let mut theory = Theory { clauses: clauses.collect(), tabled: vec![] };
        let size = guards.size - discount.unwrap_or(0.0);
        let trial = if self.noisy { Trial::Noisy } else { Trial::Clean };
        let finite = self.is_finite(set);
        if !(finite && loops) {
            let judged = self.problem.judge(self.world, theory.clone(), size, trial);
            if !(finite && matches!(judged, Err(Dismissed::Endless))) {
                return judged;
            }
        }
        // A table makes a program over finite data terminate, but one that needs none is better.
        theory.tabled.extend(self.world.terms.functor(self.world.language.head));
        self.problem.judge(self.world, theory, size + 1.0, trial)
    }

    fn is_finite(&self, set: &[&Skeleton]) -> bool {
        set.iter().all(|skeleton| skeleton.is_finite(self.world.language))
    }

    /// Offers a program, and returns the examples that it gets wrong.
    fn offer(&mut self, candidate: Candidate) -> Vec<usize> {
        let (problem, wrong) = (&mut *self.problem, candidate.wrong.clone());
        let fits = problem.is_exact(&candidate) || self.noisy && problem.explains_most(&candidate);
        if problem.offer(candidate) && fits {
            // Programs come in nearly the order of size, so a better one would come soon.
            let more = problem.learner.budget(if self.noisy { AFTER_NOISY_FIT } else { AFTER_FIT });
            (self.until, self.found) = (2 * self.world.work - self.start + more, true);
        }
        wrong
    }

    /// Adds the smallest of some wrong examples to the working cases, and returns whether there was a new one.
    fn learn_from(&mut self, wrong: Vec<usize>) -> bool {
        let new = wrong.into_iter().filter(|position| !self.working.contains(position));
        let correction = new.min_by_key(|&position| self.sizes[position]).filter(|_| !self.noisy);
        self.working.extend(correction);
        self.working.sort_by_key(|&position| self.problem.total.rank(position));
        correction.is_some()
    }

    /// The derivations of the working cases, if enough of the positives have one.
    fn derive(&mut self, signature: &Signature, set: &[&Skeleton]) -> Result<Graph, Underived> {
        let mut deriver = Deriver::new(self.world.language, signature, set, self.reach);
        let (mut total, mut missed, mut goals) = (Counts::default(), 0, vec![]);
        for &position in &self.working {
            let Some(goal) = deriver.derive(self.world, &self.problem.cases[position], self.sizes[position])
            else {
                // A case too large to derive in full is left to the final check.
                if total.pos < 2 + missed {
                    return Err(Underived::TooLarge { loops: deriver.loops });
                }
                continue;
            };
            *self.problem.total.class_of(position, &mut total) += 1;
            if total.against() == 0 && goal.is_none() {
                missed += 1;
                if !self.noisy || 2 * missed > total.pos + 2 {
                    return Err(Underived::Useless);
                }
            }
            goals.push(goal);
        }
        deriver.graph(goals, total)
    }
}

/// Each skeleton and each pair that need at most `most` literals, with that number.
fn sets(skeletons: &[Skeleton], most: usize) -> Vec<(usize, Vec<&Skeleton>)> {
    let small: Vec<_> = skeletons
        .iter()
        .map(|skeleton| (skeleton.least(), skeleton))
        .take_while(|small| small.0 <= most)
        .collect();
    let mut sets: Vec<_> = small.iter().map(|&(size, skeleton)| (size, vec![skeleton])).collect();
    for (at, &(size, first)) in small.iter().enumerate() {
        let partners = small[at..].iter().take_while(|second| size + second.0 <= most);
        sets.extend(
            partners
                .map(|&(other, second)| (size + other, vec![first, second]))
                .take(MAX_BASE_PAIRS.saturating_sub(sets.len())),
        );
    }
    sets
}
