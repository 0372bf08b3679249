//! One pass over the sets of skeletons, smallest first.

use super::derive::{Deriver, Graph};
use super::guard::{self, Guards};
use super::skeleton::{Signature, Skeleton, Skeletons};
use crate::induce::cover::Counts;
use crate::induce::price::Price;
use crate::induce::problem::{Candidate, Problem};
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
    /// The cases that guards are chosen on: positives first, and small ones first.
    working: Vec<usize>,
    /// Whether some of their labels may be wrong.
    noisy: bool,
    start: u64,
    until: u64,
    /// Whether a program that fits has been found.
    found: bool,
}

impl<'s, 'p, 'a> Pass<'s, 'p, 'a> {
    pub fn new(
        problem: &'s mut Problem<'p>,
        world: &'s mut World<'a>,
        sizes: &'s [usize],
        working: Vec<usize>,
        noisy: bool,
    ) -> Self {
        let start = world.work;
        Self { problem, world, sizes, working, noisy, start, until: start, found: false }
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
            self.try_set(&skeletons.signature, &set, 0, 3.0 * (chosen.len() - 1) as f32)?;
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
                self.try_set(&skeletons.signature, &Vec::from_iter(set), room, 0.0)?;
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
                if self.try_set(&skeletons.signature, &set, room, 0.0)? {
                    promising.push(set.into_iter().cloned().collect());
                }
            }
        }
        Ok(())
    }

    /// Looks for guards of up to `room` literals, and returns whether the set derives enough positives.
    /// The program is priced at `discount` under its size.
    fn try_set(
        &mut self,
        signature: &Signature,
        set: &[&Skeleton],
        room: usize,
        discount: f32,
    ) -> Result<bool, Stop> {
        for _ in 0..RETRIES {
            self.problem.learner.deadline.check().map_err(Stop::Interrupted)?;
            if self.world.work > self.until {
                return Err(if self.found { Stop::Converged } else { Stop::OutOfSteps });
            }
            let Some(graph) = self.derive(signature, set) else { return Ok(false) };
            let price = Price::tolerant(graph.total, None);
            let (price, bound) = match self.noisy {
                true => (price, price.errors(Counts::default())),
                false => (price.strict(), (self.bound() + discount).min(2.0 * MAX_RANK as f32)),
            };
            let guards =
                guard::choose(self.world, self.problem, signature, set, &graph, price, (bound, room));
            let candidate = guards.and_then(|guards| self.judge(signature, set, &guards, discount));
            if !candidate.is_some_and(|candidate| self.offer(candidate)) {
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
        discount: f32,
    ) -> Option<Candidate> {
        let clauses = set
            .iter()
            .zip(&guards.blocks)
            .map(|(skeleton, guards)| skeleton.clause(self.world, signature, guards));
        let (mut theory, size) =
            (Theory { clauses: clauses.collect(), tabled: vec![] }, guards.size - discount);
        self.problem.judge(self.world, theory.clone(), size, true).or_else(|| {
            // A table makes a program over finite data terminate, but one that needs none is better.
            set.iter().all(|skeleton| skeleton.is_finite(self.world.language)).then_some(())?;
            theory.tabled.extend(self.world.terms.functor(self.world.language.head));
            self.problem.judge(self.world, theory, size + 1.0, true)
        })
    }

    /// Offers a program, and returns whether an example that it gets wrong has joined the working cases.
    fn offer(&mut self, candidate: Candidate) -> bool {
        let problem = &mut *self.problem;
        let wrong =
            problem.errors(&candidate).into_iter().filter(|position| !self.working.contains(position));
        let correction = wrong.min_by_key(|&position| self.sizes[position]).filter(|_| !self.noisy);
        let fits = problem.is_exact(&candidate) || self.noisy && problem.explains_most(&candidate);
        if problem.offer(candidate) && fits {
            // Programs come in nearly the order of size, so a better one would come soon.
            let more = problem.learner.budget(if self.noisy { AFTER_NOISY_FIT } else { AFTER_FIT });
            (self.until, self.found) = (2 * self.world.work - self.start + more, true);
        }
        self.working.extend(correction);
        self.working.sort_by_key(|&position| problem.total.rank(position));
        correction.is_some()
    }

    /// The derivations of the working cases, if enough of the positives have one.
    fn derive(&mut self, signature: &Signature, set: &[&Skeleton]) -> Option<Graph> {
        let mut deriver = Deriver::new(self.world.language, signature, set);
        let (mut total, mut missed, mut goals) = (Counts::default(), 0, vec![]);
        for &position in &self.working {
            let Some(goal) = deriver.derive(self.world, &self.problem.cases[position], self.sizes[position])
            else {
                // A case too large to derive in full is left to the final check.
                if total.pos < 2 + missed {
                    return None;
                }
                continue;
            };
            *self.problem.total.class_of(position, &mut total) += 1;
            if total.against() == 0 && goal.is_none() {
                missed += 1;
                if !self.noisy || 2 * missed > total.pos + 2 {
                    return None;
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
