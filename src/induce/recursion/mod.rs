//! Learning recursive programs.
//!
//! A recursive clause is a *skeleton*, which computes the recursive call's inputs and the head's outputs,
//! and *guards*, which only say when it applies. Skeletons are few, so sets of them are tried in order of
//! size. A set that derives the positives is run once, to give every derivation of the examples. Guards
//! are then ordinary blocks over the clause instances in those derivations, and are chosen on bits.

mod derive;
mod guard;
mod skeleton;

use rand::seq::SliceRandom;

use self::derive::{Deriver, Graph};
use self::skeleton::{Signature, Skeleton, Skeletons};
use super::cover::Counts;
use super::learner::random;
use super::price::Price;
use super::problem::Problem;
use super::space::World;
use super::{Stop, Theory, knob};

const MAX_RANK: usize = 18;
const HANDICAP: usize = 1;
/// How many small examples of each class are derived: if they are taken as clean, and if not.
const FEW: usize = 5;
const MANY: usize = 24;
/// With fewer positives than this, noise cannot be told from a wrong program.
const NOISE_SHOWS: usize = 16;
/// The most literals in all the guards of a program.
const MAX_ROOM: usize = 7;
const MAX_BASE_PAIRS: usize = 2000;
const MAX_CLOSURES: usize = 200;
/// How often a set of skeletons gets new guards after its program fails on an example.
const RETRIES: usize = 4;

struct Search<'s, 'p, 'a> {
    problem: &'s mut Problem<'p>,
    world: &'s mut World<'a>,
    /// The number of nodes in each case.
    sizes: &'s [usize],
    /// The cases that guards are chosen on: positives first, and small ones first.
    working: Vec<usize>,
    price: Price,
    noisy: bool,
    start: u64,
    until: u64,
    /// Whether a program that fits has been found.
    found: bool,
    /// What the set being tried costs less than its literals.
    discount: f32,
}

pub(super) fn search(problem: &mut Problem, world: &mut World, share: f32) {
    let sizes: Vec<_> =
        problem.cases.iter().map(|case| world.terms.subterms(case.atom).take(10_000).count()).collect();
    let (pos, labelled) = (problem.total.pos as usize, problem.examples.len());
    let seed = problem.learner.seed;
    let smallest = |class: std::ops::Range<usize>, count| {
        let mut class = Vec::from_iter(class);
        class.shuffle(&mut random(seed));
        class.sort_by_key(|&position| sizes[position]);
        // Tiny cases may need no recursion at all, so some come from further up.
        let stride = if class.len() > 2 * count { 2 } else { 1 };
        Vec::from_iter(class.into_iter().step_by(stride).take(count))
    };
    let positives = smallest(0..pos, MANY);
    let mut signatures: Vec<_> = Signature::all(world.language)
        .into_iter()
        .map(|signature| Skeletons::new(world, signature, &problem.cases, &positives))
        .collect();
    let mut stop = Stop::Exhausted;
    for (noisy, part) in [(false, 1.0 / 16.0), (true, 0.25), (false, 1.0)] {
        let unexplained = !problem.explains_most(&problem.best);
        let may_be_noisy = pos >= NOISE_SHOWS && !problem.learner.exact;
        if (noisy || part < 1.0) && !may_be_noisy || may_be_noisy && part >= 0.25 && !unexplained {
            continue;
        }
        let count = if noisy { MANY } else { FEW };
        let working =
            [smallest(0..pos, count), smallest(pos..labelled, count), smallest(labelled..sizes.len(), 64)]
                .concat();
        let budget = problem.learner.budget(share * part * knob("BR", 1e8) / signatures.len() as f32);
        let (price, start) = (problem.price, world.work);
        let mut search = Search {
            problem,
            world,
            sizes: &sizes,
            working,
            price,
            noisy,
            start,
            until: start,
            found: false,
            discount: 0.0,
        };
        for skeletons in &mut signatures {
            search.until = if search.found { search.until } else { search.world.work + budget };
            stop = search.run(skeletons).err().unwrap_or(Stop::Converged);
        }
    }
    if problem.bias.recursion == Some(true) {
        problem.report.stopped(stop);
    }
}

impl Search<'_, '_, '_> {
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
        if self.noisy { best.size + self.price.errors(best.covered) } else { self.problem.size_bound() }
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
            self.discount = 3.0 * (chosen.len() - 1) as f32;
            let tried = self.try_set(&skeletons.signature, &set, 0);
            self.discount = 0.0;
            tried?;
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
                self.try_set(&skeletons.signature, &Vec::from_iter(set), room)?;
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
                if self.try_set(&skeletons.signature, &set, room)? {
                    promising.push(set.into_iter().cloned().collect());
                }
            }
        }
        Ok(())
    }

    /// Looks for guards of up to `room` literals, and returns whether the set derives enough positives.
    fn try_set(&mut self, signature: &Signature, set: &[&Skeleton], room: usize) -> Result<bool, Stop> {
        let w0 = self.world.work;
        let r = self.try_set0(signature, set, room);
        if knob("TRACE", 0.0) > 1.0 {
            let text: Vec<_> = set
                .iter()
                .map(|s| s.clause(self.world, signature, &[]).display(self.world.terms).to_string())
                .collect();
            eprintln!("set {} {room} {}", self.world.work - w0, text.join(" "));
        }
        r
    }
    fn try_set0(&mut self, signature: &Signature, set: &[&Skeleton], room: usize) -> Result<bool, Stop> {
        for _ in 0..RETRIES {
            self.problem.learner.deadline.check().map_err(Stop::Interrupted)?;
            if self.world.work > self.until {
                return Err(if self.found { Stop::Converged } else { Stop::OutOfSteps });
            }
            let Some(graph) = self.derive(signature, set) else { return Ok(false) };
            let price = Price::tolerant(graph.total, None);
            let (price, bound) = match self.noisy {
                true => (price, price.errors(Counts::default())),
                false => (price.strict(), (self.bound() + self.discount).min(2.0 * MAX_RANK as f32)),
            };
            let Some(guards) =
                guard::choose(self.world, self.problem, signature, set, &graph, price, (bound, room))
            else {
                break;
            };
            let clauses = set
                .iter()
                .zip(&guards.blocks)
                .map(|(skeleton, guards)| skeleton.clause(self.world, signature, guards));
            let mut theory = Theory { clauses: clauses.collect(), tabled: vec![] };
            let finite = set.iter().all(|skeleton| skeleton.is_finite(self.world.language));
            let mut judged =
                self.problem.judge(self.world, theory.clone(), guards.size - self.discount, true);
            if judged.is_none() && finite {
                theory.tabled.extend(self.world.terms.functor(self.world.language.head));
                // A table makes it terminate, but a program that needs none is better.
                judged = self.problem.judge(self.world, theory, guards.size - self.discount + 1.0, true);
            }
            let Some(candidate) = judged else { break };
            let wrong = self
                .problem
                .errors(&candidate)
                .into_iter()
                .filter(|position| !self.working.contains(position));
            let correction = wrong.min_by_key(|&position| self.sizes[position]).filter(|_| !self.noisy);
            let good =
                self.problem.is_exact(&candidate) || self.noisy && self.problem.explains_most(&candidate);
            if self.problem.offer(candidate) && good {
                // Programs come in nearly the order of size, so a better one would come soon.
                let patience = self.world.work - self.start
                    + self.problem.learner.budget(knob("RP", 1e6) * if self.noisy { 8.0 } else { 1.0 });
                (self.until, self.found) = (self.world.work + patience, true);
            }
            let Some(position) = correction else { break };
            let after = self
                .working
                .iter()
                .take_while(|&&other| self.problem.total.rank(other) <= self.problem.total.rank(position))
                .count();
            self.working.insert(after, position);
        }
        Ok(true)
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
