//! The Reddy–Tadepalli loop on sketches, with self-testing as the teacher.
//!
//! | Query | Answer |
//! |---|---|
//! | Equivalence | an example that no sketch covers and no shorter rule achieves |
//! | Subset | whether the sketch's rule achieves its goal in sample problems that meet its condition |

use std::cmp::Reverse;
use std::sync::Arc;

use rand::RngExt;

use super::examples::{Example, Group, collect};
use super::sketch::Sketch;
use super::variant::Variant;
use super::{Progress, School};
use crate::Unknown;
use crate::exact::{Generalizer, learn_forest};
use crate::oracle::{Counterexample, EquivalenceOracle, OracleError, SubsetOracle};
use crate::plan::domain::Fact;
use crate::plan::execute::{Halt, Run};
use crate::plan::query::Matcher;
use crate::plan::rules::{Rule, Rules};
use crate::plan::state::State;
use crate::term::Terms;

/// The most shapes that are learned. The commonest are taken.
const MAX_SHAPES: usize = 120;
/// The most sample problems drawn for a shape, from its own examples and again from its rivals'.
const SAMPLES: usize = 40;
/// A sketch passes if it fails no more than one sample in this many, since the rules it calls may be at fault.
const TOLERANCE: usize = 16;

/// A learned sketch, and how often it is estimated to serve goals and subgoals in the plans.
pub(super) struct Candidate {
    pub sketch: Sketch,
    pub for_goals: usize,
    pub for_subgoals: usize,
}

/// A state, and a goal that a plan went on to achieve from it. With none, it stands for all the lesson's.
pub(super) struct Sample {
    pub lesson: usize,
    pub state: State,
    pub goal: Option<Fact>,
}

struct Teacher<'a, 'b> {
    school: &'a mut School<'b>,
    examples: std::slice::Iter<'a, &'a Example>,
    samples: Vec<Sample>,
    /// The rules that achieve subgoals.
    helpers: Vec<Arc<Rule>>,
}

impl School<'_> {
    fn whole(&self, sketch: &Sketch) -> Option<Arc<Rule>> {
        Variant::whole(false).rule(sketch, self.domain, self.movers).map(Arc::new)
    }

    /// Whether the rules achieve the sample's goal. `fired` is told of each rule that is chosen.
    pub(super) fn achieves(
        &mut self,
        rules: &Rules,
        sample: &Sample,
        mut fired: impl FnMut(usize),
    ) -> Result<bool, Unknown> {
        let mut run = Run::new(rules, sample.state.clone(), &mut self.routes[sample.lesson], self.meter);
        run.limit = self.lessons[sample.lesson].limit();
        match run.achieve(sample.goal.clone(), |rule, _, _| fired(rule)) {
            Err(Halt::Unknown(unknown)) => Err(unknown),
            outcome => Ok(outcome.is_ok()),
        }
    }

    fn applies(&mut self, rule: &Rule, sample: &Sample) -> Result<bool, Unknown> {
        let (graphs, routes) = (&self.movers.graphs, &mut self.routes[sample.lesson]);
        let mut matcher = Matcher { state: &sample.state, graphs, routes, meter: self.meter };
        Ok(rule.matching(sample.goal.as_ref(), &mut matcher)?.is_some())
    }

    /// A problem made of an example's goal, and of its state or one up to `back` steps before.
    fn sample(&mut self, example: &Example, back: usize) -> Sample {
        let (lesson, goal) = (&self.lessons[example.lesson], example.goal.clone());
        let step = example.start - self.rng.random_range(0..=back.min(example.start));
        let step = if lesson.links.holds(&lesson.problem, &goal, step) { example.start } else { step };
        Sample { lesson: example.lesson, state: lesson.state(step), goal: Some(goal) }
    }

    /// Learns sketches from the lessons' plans into `learned`, shortest shape first.
    pub(super) fn generalise(
        &mut self,
        learned: &mut Vec<Candidate>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Unknown> {
        let mut groups: Vec<_> = collect(self.lessons, self.movers, self.meter)?.into_values().collect();
        groups.sort_by_key(|group| Reverse(group.for_goals + group.for_subgoals));
        groups.truncate(MAX_SHAPES);
        groups.iter_mut().for_each(|group| group.examples.sort_by_key(|example| example.sketch.slots.len()));
        groups.sort_by_key(|group| (group.examples[0].sketch.size(), group.for_subgoals == 0));
        let terms = &mut Terms::new();
        // Rules call each other, so until a shape has been learned, the lgg of all its examples stands in.
        let stand_in = |group: &Group| {
            let first = Sketch { context: vec![], ..group.examples[0].sketch.clone() };
            let others = group.examples.iter().filter(|_| self.settings.lgg);
            others.fold(first, |lgg, example| lgg.lgg(terms, &example.sketch))
        };
        let stand_ins: Vec<_> = groups.iter().map(stand_in).collect();
        let mut rules: Vec<_> = stand_ins.iter().map(|sketch| Vec::from_iter(self.whole(sketch))).collect();
        for (index, group) in groups.iter().enumerate() {
            progress(Progress::Generalising { done: index, of: groups.len() });
            let shape = &group.examples[0].sketch.shape;
            let helpers = |keep: &dyn Fn(usize, &Sketch) -> bool| -> Vec<_> {
                let kept = (0..groups.len()).filter(|&other| keep(other, &groups[other].examples[0].sketch));
                kept.flat_map(|other| rules[other].iter().cloned()).collect()
            };
            let is_rival = |sketch: &Sketch| sketch.shape.predicate == shape.predicate;
            let shorter = self.rules(helpers(&|other, sketch| match is_rival(sketch) {
                true => sketch.shape.operators.len() < shape.operators.len(),
                false => groups[other].for_subgoals > 0,
            }));
            let mut examples = vec![];
            for example in &group.examples {
                let sample = self.sample(example, 0);
                if !self.achieves(&shorter, &sample, |_| {})? {
                    examples.push(example);
                }
            }
            let rivals =
                groups.iter().flat_map(|group| &group.examples).filter(|other| is_rival(&other.sketch));
            let mut samples = vec![];
            for (source, back) in [(&examples, 0), (&rivals.collect(), 10)] {
                let step = source.len().div_ceil(SAMPLES).max(1);
                samples.extend(source.iter().step_by(step).map(|example| self.sample(example, back)));
            }
            let helpers = helpers(&|other, sketch| {
                other != index && (is_rival(sketch) || groups[other].for_subgoals > 0)
            });
            let mut teacher = Teacher { school: self, examples: examples.iter(), samples, helpers };
            let mut found = teacher.learn(terms, group, &examples)?;
            // Where no rule is sure to work, one that often does is still worth a try on whole problems.
            let covered: usize = found.iter().map(|found| found.for_goals + found.for_subgoals).sum();
            if self.settings.lgg
                && 2 * examples.len() > group.examples.len()
                && 2 * covered < group.for_goals + group.for_subgoals
            {
                let (for_goals, for_subgoals) = (group.for_goals.min(1), group.for_subgoals.min(1));
                found.push(Candidate { sketch: stand_ins[index].clone(), for_goals, for_subgoals });
            }
            rules[index] = found.iter().filter_map(|found| self.whole(&found.sketch)).collect();
            learned.extend(found);
        }
        Ok(())
    }
}

impl Teacher<'_, '_> {
    /// The sketches for `examples` that pass their test, commonest first.
    fn learn(
        &mut self,
        terms: &mut Terms,
        group: &Group,
        examples: &[&Example],
    ) -> Result<Vec<Candidate>, Unknown> {
        let forest = match learn_forest(terms, self, &mut Sketches) {
            Ok(forest) => forest,
            Err(unfinished) => match unfinished.cause {
                OracleError::Unknown(unknown) => return Err(unknown),
                // Samples make a fallible teacher, and what it accepted before it slipped is still of use.
                _ => unfinished.hypothesis,
            },
        };
        let mut found = vec![];
        for sketch in forest {
            let mut covered = 0;
            for example in examples {
                covered +=
                    usize::from(sketch.covers(terms, &example.sketch, &self.school.settings.budget)?);
            }
            let share = |count: usize| (count * covered).div_ceil(group.examples.len());
            if self.passes(&sketch)? {
                found.push(Candidate {
                    sketch,
                    for_goals: share(group.for_goals),
                    for_subgoals: share(group.for_subgoals),
                });
            }
        }
        found.sort_by_key(|found| Reverse(found.for_goals + found.for_subgoals));
        Ok(found)
    }

    fn passes(&mut self, sketch: &Sketch) -> Result<bool, Unknown> {
        let Some(rule) = self.school.whole(sketch) else { return Ok(false) };
        if !self.school.settings.self_testing {
            return Ok(true);
        }
        let rules = self.school.rules([std::slice::from_ref(&rule), &self.helpers].concat());
        let (mut tried, mut failed) = (0, 0);
        for sample in &self.samples {
            if self.school.applies(&rule, sample)? {
                let achieved = self.school.achieves(&rules, sample, |_| {})?;
                (tried, failed) = (tried + 1, failed + usize::from(!achieved));
            }
            if failed * TOLERANCE > self.samples.len() {
                break;
            }
        }
        Ok(failed * TOLERANCE <= tried)
    }
}

impl SubsetOracle<Sketch> for Teacher<'_, '_> {
    fn subset(&mut self, _: &mut Terms, sketch: &Sketch) -> Result<bool, OracleError> {
        Ok(self.school.settings.lgg && self.passes(sketch)?)
    }
}

impl EquivalenceOracle<Sketch> for Teacher<'_, '_> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Sketch],
    ) -> Result<Option<Counterexample<Sketch>>, OracleError> {
        'examples: for example in self.examples.by_ref() {
            for sketch in forest {
                if sketch.covers(terms, &example.sketch, &self.school.settings.budget)? {
                    continue 'examples;
                }
            }
            return Ok(Some(Counterexample { instance: example.sketch.clone(), positive: true }));
        }
        Ok(None)
    }
}

struct Sketches;

impl Generalizer<Sketch, Teacher<'_, '_>> for Sketches {
    fn merge(&mut self, terms: &mut Terms, sketch: &Sketch, example: &Sketch) -> Sketch {
        sketch.lgg(terms, example)
    }

    /// Drops all the context if it can, and otherwise tries each literal once.
    fn reduce(
        &mut self,
        _: &mut Terms,
        teacher: &mut Teacher,
        mut sketch: Sketch,
    ) -> Result<Sketch, OracleError> {
        let bare = Sketch { context: vec![], ..sketch.clone() };
        if sketch.context.is_empty() || !teacher.school.settings.self_testing {
            return Ok(sketch);
        } else if teacher.passes(&bare)? {
            return Ok(bare);
        }
        for index in (0..sketch.context.len()).rev() {
            let literal = sketch.context.remove(index);
            if !teacher.passes(&sketch)? {
                sketch.context.insert(index, literal);
            }
        }
        Ok(sketch)
    }

    fn start(
        &mut self,
        terms: &mut Terms,
        teacher: &mut Teacher,
        example: Sketch,
    ) -> Result<Sketch, OracleError> {
        self.reduce(terms, teacher, example)
    }
}
