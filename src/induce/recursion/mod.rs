//! Learning recursive programs.
//!
//! A recursive clause is a *skeleton*, which computes the recursive call's inputs and the head's outputs,
//! and *guards*, which only say when it applies. Skeletons are few, so sets of them are tried in order of
//! size. A set that derives the positives is run once, to give every derivation of the examples. Guards
//! are then ordinary blocks over the clause instances in those derivations, and are chosen on bits.

mod derive;
mod guard;
mod skeleton;

use self::derive::Deriver;
use self::guard::Guards;
use self::skeleton::{Signature, Skeleton, Skeletons};
use super::cover::Counts;
use super::price::Price;
use super::problem::Problem;
use super::space::World;
use super::{Stop, Theory, knob};
use crate::term::{Clause, Term};

/// The most literals in a set of skeletons.
const MAX_SIZE: usize = 14;
/// How many of the smallest examples of each class are derived: at first, and if the labels are noisy.
const FEW: usize = 6;
const MANY: usize = 32;
/// How often a set of skeletons gets new guards after its program fails on an example.
const RETRIES: usize = 4;

struct Search<'s, 'p, 'a> {
    problem: &'s mut Problem<'p>,
    world: &'s mut World<'a>,
    /// The number of nodes in each case.
    sizes: Vec<usize>,
    /// The cases that guards are chosen on: positives first, and small ones first.
    working: Vec<usize>,
    price: Price,
    noisy: bool,
    until: u64,
}

pub(super) fn search(problem: &mut Problem, world: &mut World, share: f32) {
    let sizes: Vec<_> =
        problem.cases.iter().map(|case| world.terms.subterms(case.atom).take(10_000).count()).collect();
    let (pos, labelled) = (problem.total.pos as usize, problem.examples.len());
    let smallest = |class: std::ops::Range<usize>, count| {
        let mut class = Vec::from_iter(class);
        class.sort_by_key(|&position| sizes[position]);
        // Tiny cases may need no recursion at all, so some come from further up.
        let stride = if class.len() > 2 * count { 2 } else { 1 };
        Vec::from_iter(class.into_iter().step_by(stride).take(count))
    };
    let positives = smallest(0..pos, MANY);
    let mut signatures: Vec<_> = Signature::all(world.language)
        .into_iter()
        .map(|signature| {
            Skeletons::new(world, signature, &problem.cases, &positives[..positives.len().min(2 * FEW)])
        })
        .collect();
    for (noisy, count) in [(false, FEW), (true, MANY)] {
        if noisy && (problem.is_exact(&problem.best) || problem.learner.exact || pos < 2 * FEW) {
            break;
        }
        let working =
            [smallest(0..pos, count), smallest(pos..labelled, count), smallest(labelled..sizes.len(), 128)]
                .concat();
        let until = world.work + problem.learner.budget(share * knob("BR", 1e8));
        let price = problem.price;
        let mut search = Search { problem, world, sizes: sizes.clone(), working, price, noisy, until };
        let stop = search.run(&mut signatures);
        if problem.bias.recursion == Some(true) {
            problem.report.stopped(stop);
        }
    }
}

impl Search<'_, '_, '_> {
    fn run(&mut self, signatures: &mut [Skeletons]) -> Stop {
        for size in 4..=MAX_SIZE {
            for skeletons in &mut *signatures {
                if size as f32 >= self.bound() {
                    return Stop::Converged;
                }
                if let Err(stop) = self.try_size(skeletons, size) {
                    return stop;
                }
            }
        }
        Stop::Exhausted
    }

    /// The size that a program must be under.
    fn bound(&self) -> f32 {
        let best = &self.problem.best;
        let recursive = self.noisy && !best.theory.clauses.is_empty();
        // Under noise no fit is exact, so a program is given up once larger ones would need a far better fit.
        if recursive {
            (best.size + 2.0).min(best.size + self.price.errors(best.covered))
        } else {
            self.problem.size_bound()
        }
    }

    /// Tries each set of one or two bases and one or two recursive skeletons that has this many literals.
    fn try_size(&mut self, skeletons: &mut Skeletons, size: usize) -> Result<(), Stop> {
        skeletons.extend_to(self.world, size - 2, self.until);
        let bases = sets(&skeletons.bases, size - 2);
        for (base_size, bases) in bases {
            let rest = size - base_size;
            let singles = skeletons
                .recursive
                .iter()
                .filter(|skeleton| skeleton.size() == rest)
                .map(|skeleton| vec![skeleton]);
            let small = &skeletons.recursive
                [..skeletons.recursive.partition_point(|skeleton| skeleton.size() + 2 <= rest)];
            let pairs = small
                .iter()
                .enumerate()
                .filter(|(_, first)| !first.is_transitive() && 2 * first.size() <= rest)
                .flat_map(|(at, first)| {
                    let partners = small[at..].iter().filter(move |second| {
                        first.size() + second.size() == rest && !second.is_transitive()
                    });
                    partners.map(move |second| vec![first, second])
                });
            for recursive in singles.chain(pairs) {
                self.problem.learner.deadline.check().map_err(Stop::Interrupted)?;
                if self.world.work > self.until {
                    return Err(Stop::OutOfSteps);
                }
                if size as f32 >= self.bound() {
                    return Ok(());
                }
                self.try_set(&skeletons.signature, &[&bases[..], &recursive].concat());
            }
        }
        Ok(())
    }

    fn try_set(&mut self, signature: &Signature, set: &[&Skeleton]) {
        for _ in 0..RETRIES {
            let Some(guards) = self.choose_guards(signature, set) else { return };
            let clauses = set
                .iter()
                .zip(&guards.blocks)
                .map(|(skeleton, guards)| skeleton.clause(self.world, signature, guards));
            let mut theory = Theory { clauses: clauses.collect(), tabled: vec![] };
            if set.iter().any(|skeleton| skeleton.is_transitive()) {
                theory.clauses.pop();
                linearize(self.world, &mut theory.clauses);
            }
            let finite = set.iter().all(|skeleton| skeleton.is_finite(self.world.language));
            let mut judged = self.problem.judge(self.world, theory.clone(), guards.size, true);
            if judged.is_none() && finite {
                theory.tabled.extend(self.world.terms.functor(self.world.language.head));
                // A table makes it terminate, but a program that needs none is better.
                judged = self.problem.judge(self.world, theory, guards.size + 0.5, true);
            }
            let Some(candidate) = judged else { return };
            let wrong = self
                .problem
                .errors(&candidate)
                .into_iter()
                .filter(|position| !self.working.contains(position));
            let correction = wrong.min_by_key(|&position| self.sizes[position]).filter(|_| !self.noisy);
            self.problem.offer(candidate);
            let Some(position) = correction else { return };
            let after = self
                .working
                .iter()
                .take_while(|&&other| self.problem.total.rank(other) <= self.problem.total.rank(position))
                .count();
            self.working.insert(after, position);
        }
    }

    /// Derives the working cases and, if enough positives follow, finds the best guards.
    fn choose_guards(&mut self, signature: &Signature, set: &[&Skeleton]) -> Option<Guards> {
        let mut deriver = Deriver::new(self.world.language, signature, set);
        let (mut total, mut missed, mut goals) = (Counts::default(), 0, vec![]);
        for &position in &self.working {
            let goal = deriver.derive(self.world, &self.problem.cases[position], self.sizes[position]);
            *self.problem.total.class_of(position, &mut total) += 1;
            if total.against() == 0 && goal.is_none() {
                missed += 1;
                if !self.noisy || 2 * missed > total.pos + 3 {
                    return None;
                }
            }
            goals.push(goal);
        }
        let price = Price::tolerant(total, None);
        let graph = deriver.graph(goals, total)?;
        let bound = if self.noisy {
            price.errors(Counts::default())
        } else {
            self.bound().min(2.0 * MAX_SIZE as f32)
        };
        guard::choose(
            self.world,
            self.problem,
            signature,
            set,
            &graph,
            if self.noisy { price } else { price.strict() },
            bound,
        )
    }
}

/// Each skeleton and each pair, with their size. One that computes nothing counts the guard it must get.
fn sets(skeletons: &[Skeleton], most: usize) -> Vec<(usize, Vec<&Skeleton>)> {
    let size = |skeleton: &Skeleton| skeleton.size().max(2);
    let small = || skeletons.iter().take_while(move |skeleton| size(skeleton) <= most);
    let mut sets: Vec<_> = small().map(|skeleton| (size(skeleton), vec![skeleton])).collect();
    for (at, first) in small().enumerate() {
        let partners = small().skip(at).take_while(|second| size(first) + size(second) <= most);
        sets.extend(partners.map(|second| (size(first) + size(second), vec![first, second])));
    }
    sets
}

/// Closes base clauses under transitivity without the left recursion of `p(A,C) :- p(A,B), p(B,C)`.
fn linearize(world: &mut World, clauses: &mut Vec<Clause>) {
    for mut clause in clauses.clone() {
        let whole = clause.to_term(world.terms);
        let end = Term::var(world.terms.variable_bound(whole));
        let Some((name, &[from, via])) = world.terms.parts(clause.head) else { continue };
        clause.head = world.terms.compound(name, &[from, end]);
        clause.body.push(world.terms.compound(name, &[via, end]));
        clauses.push(clause);
    }
}
