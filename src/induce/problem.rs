//! Learning one target: its cases, the searches to try, and the best theory so far.

use super::candidate::Candidate;
use super::cover::Counts;
use super::price::{Linkage, Price};
use super::space::{Args, Calls, Case, Contexts, Language, Tables, World};
use super::{Faults, Learner, Limit, Stop, Theory, flat, invention, presume, recursion};
use crate::prove::Program;
use crate::task::{Bias, Example, Mode};
use crate::term::{Clause, Substitution, Terms};

/// The shares of the effort for recursion that no bias asks for: as a rule, and if nothing short has worked.
const GUESS_SHARE: f32 = 1.0 / 50.0;
const LAST_RESORT_SHARE: f32 = 1.0 / 4.0;
const MANY_EXAMPLES: usize = 500;

/// What the searches share and have to tell, over all the targets.
#[derive(Default)]
pub(super) struct Report {
    pub tables: Tables,
    pub stop: Option<Stop>,
    pub limits: Vec<Limit>,
    pub faults: Faults,
    pub notes: Vec<String>,
    pub steps: u64,
}

impl Report {
    pub fn stopped(&mut self, stop: Stop) {
        self.stop = Some(self.stop.map_or(stop, |earlier| earlier.and(stop)));
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub(super) struct Problem<'a> {
    pub learner: &'a Learner,
    pub bias: &'a Bias,
    pub head: &'a Mode,
    pub background: &'a Program,
    pub examples: &'a [&'a Example],
    /// The positives, then the negatives, then the presumed negatives.
    pub cases: Vec<Case>,
    pub total: Counts,
    pub price: Price,
    pub linkage: Linkage,
    pub best: Candidate,
    /// An invented predicate that the searches may call, and which then belongs to their theory.
    pub helper: Vec<Clause>,
    pub report: &'a mut Report,
}

impl<'a> Problem<'a> {
    /// `examples` has the positives first. The last `derived` of them come from constraints.
    pub fn solve(
        terms: &mut Terms,
        learner: &'a Learner,
        background: &'a Program,
        bias: &'a Bias,
        head: &'a Mode,
        (examples, derived): (&'a [&'a Example], u32),
        report: &'a mut Report,
    ) -> Candidate {
        let plain =
            terms.functor(head.template).is_some_and(|functor| head.template == terms.most_general(functor));
        let values = |atom| match plain {
            true => Args::from_slice(terms.args(atom)),
            false => Substitution::matching(terms, head.template, atom)
                .iter()
                .flat_map(Substitution::iter)
                .map(|(_, value)| value)
                .collect(),
        };
        let case = |(context, example): (usize, &&Example)| Case {
            atom: example.atom,
            context,
            values: values(example.atom),
        };
        let mut cases: Vec<Case> = examples.iter().enumerate().map(case).collect();
        let pos = examples.iter().filter(|example| example.positive).count() as u32;
        let mut total = Counts { pos, neg: examples.len() as u32 - pos, presumed: 0 };

        let contexts = Contexts::new(background, examples);
        let language =
            Language::new(terms, &contexts, &mut report.tables, bias, head, &cases, &learner.deadline);
        language.warnings.iter().for_each(|warning| report.note(warning.clone()));
        let given = Counts { neg: total.neg - derived, ..total };
        let presumed = presume::negatives(terms, &language, &cases, given, learner.seed);
        total.presumed = presumed.len() as u32;
        cases.extend(presumed);
        let name = terms.functor(head.template).map(|functor| terms.indicator(functor)).unwrap_or_default();
        if given.neg == 0 {
            let outcome = match total.presumed {
                0 => "and the background has nothing like its positives to tell them from; add some",
                _ => "so the world is taken as closed: atoms that are not given are presumed false",
            };
            report.note(format!("{name} has no negative examples, {outcome}"));
        }
        let best = Candidate::new(Theory::default(), 0.0, cases.len());
        let (price, linkage) =
            (Price::tolerant(total, learner.positive_weight), Linkage::new(&language, bias, &cases, total));
        let mut problem = Self {
            learner,
            bias,
            head,
            background,
            examples,
            cases,
            total,
            price,
            linkage,
            best,
            helper: vec![],
            report,
        };
        if total.against() > 0 {
            problem.search(terms, &contexts, &language, 1.0);
            if bias.invention {
                invention::search(&mut problem, terms, &language);
            }
        }
        problem.best
    }

    /// Looks for a better theory in one language, with this share of the usual effort.
    pub fn search(&mut self, terms: &mut Terms, contexts: &Contexts, language: &Language, share: f32) {
        let calls = Calls::new(contexts, self.learner.proof_steps, &self.learner.deadline);
        let mut world = World { terms, calls, language, work: 0 };
        let target = world.terms.functor(self.head.template);
        let declared =
            self.bias.body.iter().chain(&self.bias.either).map(|mode| world.terms.functor(mode.template));
        let determined = self.bias.determinations.iter().filter(|pair| Some(pair.0) == target);
        let calls_itself = declared.clone().any(|callee| callee == target)
            && (determined.clone().count() == 0 || determined.clone().any(|pair| pair.0 == pair.1));
        match self.bias.recursion.or(self.bias.declares_body().then_some(calls_itself)) {
            Some(false) => flat::search(self, &mut world, share),
            // A recursive theory, if there is one, is found sooner than the many clauses that imitate it.
            Some(true) => {
                recursion::search(self, &mut world, share);
                flat::search(self, &mut world, share);
            }
            None if self.cases[0].values.iter().any(|value| value.is_compound()) => {
                recursion::search(self, &mut world, share / 2.0);
                flat::search(self, &mut world, share);
            }
            // Recursion is only a guess here. Each guess is run on the examples, so if those are many it
            // waits for a theory to beat.
            None => {
                let early = self.examples.len() <= MANY_EXAMPLES;
                if early {
                    recursion::search(self, &mut world, share * GUESS_SHARE);
                }
                flat::search(self, &mut world, share);
                let may_imitate = !early && self.is_exact(&self.best) && self.best.theory.clauses.len() > 2;
                if may_imitate || !self.explains_most(&self.best) {
                    recursion::search(self, &mut world, share * LAST_RESORT_SHARE);
                } else if !early {
                    recursion::search(self, &mut world, share * GUESS_SHARE);
                }
            }
        }
        self.drop_needless_table(&mut world);
        self.report.steps += world.work;
        self.report.faults.add(world.calls.faults);
    }

    pub fn is_exact(&self, candidate: &Candidate) -> bool {
        self.price.mistakes(candidate.covered) == 0
    }

    fn helper_size(&self) -> f32 {
        self.helper.iter().map(Clause::size).sum::<usize>() as f32
    }

    /// The size that a theory must be under to be of any use, not counting its helper.
    pub fn size_bound(&self) -> f32 {
        if self.is_exact(&self.best) {
            self.best.size + self.price.errors(self.best.covered) - self.helper_size()
        } else {
            f32::MAX
        }
    }

    /// The theory with the helper's clauses, if it calls them, and its size then.
    pub fn with_helper(&self, terms: &Terms, mut theory: Theory, size: f32) -> (Theory, f32) {
        let helper = self.helper.first().and_then(|clause| terms.functor(clause.head));
        let bodies = theory.clauses.iter().flat_map(|clause| &clause.body);
        let mut goals = bodies.flat_map(|&goal| crate::prove::goals(terms, goal));
        if helper.is_none() || !goals.any(|goal| terms.functor(goal) == helper) {
            return (theory, size);
        }
        theory.clauses.extend(self.helper.iter().cloned());
        (theory, size + self.helper_size())
    }

    /// Keeps the candidate if it is the best so far, and says whether it is.
    pub fn offer(&mut self, candidate: Candidate) -> bool {
        let price = if self.learner.exact { self.price.strict() } else { self.price };
        let better = price.prefers((candidate.size, candidate.covered), (self.best.size, self.best.covered));
        if better {
            self.best = candidate;
        }
        better
    }

    /// Whether a candidate's errors cost less than half of those of the empty theory.
    pub fn explains_most(&self, candidate: &Candidate) -> bool {
        2.0 * self.price.errors(candidate.covered) < self.price.errors(Counts::default())
    }
}
