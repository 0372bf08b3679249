//! Learning sketches for each shape of example in turn.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::RngExt;

use super::examples::{Example, Group, Uses, collect};
use super::outcome::{Progress, Stage};
use super::school::{Sample, School};
use super::sketch::Sketch;
use super::teacher::Teacher;
use super::variant::Variant;
use crate::Unknown;
use crate::plan::execute::Target;
use crate::plan::rules::Rule;
use crate::term::Terms;

/// The most shapes that are learned. The commonest are taken.
const MAX_SHAPES: usize = 120;
/// The most sample problems drawn for a shape, from its own examples and again from its rivals'.
const SAMPLES: usize = 40;
/// Large lessons give fewer, so that their states have about this size in all.
const SAMPLES_SIZE: usize = 1 << 22;
/// A sample from a rival starts up to this many steps before its example.
const LEAD: usize = 10;

/// A learned sketch, and an estimate of its uses in the plans.
pub(super) struct Candidate {
    pub sketch: Sketch,
    pub uses: Uses,
    /// Whether it is the lgg of all the examples of its shape, which no test has vouched for.
    pub bold: bool,
}

/// The examples of one shape, and the rules that stand for it so far.
struct Class {
    group: Group,
    /// The lgg of all its examples.
    bold: Sketch,
    rules: Vec<Arc<Rule>>,
}

impl Class {
    /// Whether the two achieve the same kind of goal.
    fn rivals(&self, other: &Self) -> bool {
        self.bold.shape.predicate == other.bold.shape.predicate
    }

    fn length(&self) -> usize {
        self.bold.shape.operators.len()
    }
}

fn rules_of<'a>(classes: impl Iterator<Item = &'a Class>) -> Vec<Arc<Rule>> {
    classes.flat_map(|class| class.rules.iter().cloned()).collect()
}

impl School<'_> {
    /// Learns sketches from the lessons' plans into `learned`, shortest shape first.
    pub fn generalize(&mut self, learned: &mut Vec<Candidate>) -> Result<(), Unknown> {
        let terms = &mut Terms::new();
        let mut classes = self.classes(terms)?;
        for index in 0..classes.len() {
            let done = index as f64 / classes.len() as f64;
            self.learner.report(Progress { stage: Stage::Generalizing, done });
            let found = self.candidates(terms, &classes, &classes[index])?;
            let trusted = found.iter().filter(|found| !found.bold);
            classes[index].rules = trusted.filter_map(|found| self.whole(&found.sketch)).collect();
            learned.extend(found);
        }
        Ok(())
    }

    /// The rule for subgoals that has all of a sketch.
    pub fn whole(&self, sketch: &Sketch) -> Option<Arc<Rule>> {
        Variant::whole(false, self.ways).rule(sketch, self.domain, &self.movers).map(Arc::new)
    }

    /// The commonest shapes, shortest first.
    fn classes(&self, terms: &mut Terms) -> Result<Vec<Class>, Unknown> {
        let mut groups = collect(self)?;
        groups.sort_by_key(|group| Reverse(group.uses.total()));
        groups.truncate(MAX_SHAPES);
        groups.iter_mut().for_each(|group| group.examples.sort_by_key(|example| example.sketch.slots.len()));
        groups.sort_by_key(|group| (group.first().size(), group.uses.subgoals == 0));
        let class = |group: Group| {
            let first = Sketch { context: vec![], ..group.first().clone() };
            let others = group.examples.iter().filter(|_| self.learner.parts.lgg);
            let bold = others.fold(first, |lgg, example| lgg.lgg(terms, &example.sketch));
            // Rules call each other, so until a shape has been learned, its lgg stands in.
            Class { rules: Vec::from_iter(self.whole(&bold)), bold, group }
        };
        Ok(groups.into_iter().map(class).collect())
    }

    fn candidates(
        &mut self,
        terms: &mut Terms,
        classes: &[Class],
        class: &Class,
    ) -> Result<Vec<Candidate>, Unknown> {
        let Class { group, bold, .. } = class;
        let examples = self.unexplained(classes, class)?;
        let rivals =
            classes.iter().filter(|other| class.rivals(other)).flat_map(|other| &other.group.examples);
        let mut samples = self.samples(&examples, 0);
        samples.extend(self.samples(&Vec::from_iter(rivals), LEAD));
        let others = classes.iter().filter(|other| !std::ptr::eq(*other, class));
        let helpers = rules_of(others.filter(|other| class.rivals(other) || other.group.uses.subgoals > 0));
        let share = |count: usize| group.uses.map(|uses| (uses * count).div_ceil(group.examples.len()));
        let forest = Teacher::new(self, &examples, samples, helpers).learn(terms)?;
        let candidate = |(sketch, covered)| Candidate { sketch, uses: share(covered), bold: false };
        let mut found: Vec<_> = forest.into_iter().map(candidate).collect();
        found.sort_by_key(|found| Reverse(found.uses.total()));
        // Where no rule is sure to work, one that often does is still worth a try on whole problems.
        if self.learner.parts.lgg && 2 * examples.len() > group.examples.len() {
            let covered: usize = found.iter().map(|found| found.uses.total()).sum();
            if 2 * covered < group.uses.total() {
                found.push(Candidate {
                    sketch: bold.clone(),
                    uses: group.uses.map(|uses| uses.min(1)),
                    bold: false,
                });
            }
            found.push(Candidate { sketch: bold.clone(), uses: share(examples.len()), bold: true });
        }
        Ok(found)
    }

    /// The examples of a class whose goals no shorter rule achieves.
    fn unexplained<'c>(&mut self, classes: &[Class], class: &'c Class) -> Result<Vec<&'c Example>, Unknown> {
        let is_available = |other: &&Class| match class.rivals(other) {
            true => other.length() < class.length(),
            false => other.group.uses.subgoals > 0,
        };
        let (shorter, mut examples) = (self.rules(rules_of(classes.iter().filter(is_available))), vec![]);
        for example in &class.group.examples {
            let sample = self.sample(example, 0);
            if !self.achieves(&shorter, &sample, |_| {})? {
                examples.push(example);
            }
        }
        Ok(examples)
    }

    fn samples(&mut self, examples: &[&Example], lead: usize) -> Vec<Sample> {
        let size: usize =
            examples.iter().map(|example| self.lessons[example.lesson].problem.start.size()).sum();
        let stride = examples.len().div_ceil(SAMPLES).max(size.div_ceil(SAMPLES_SIZE)).max(1);
        examples.iter().step_by(stride).map(|example| self.sample(example, lead)).collect()
    }

    /// An example's goal, in its own state or one up to `lead` steps before.
    fn sample(&mut self, example: &Example, lead: usize) -> Sample {
        let (lesson, goal) = (&self.lessons[example.lesson], example.goal.clone());
        let step = example.start - self.random.random_range(0..=lead.min(example.start));
        let step = if lesson.links.holds(&lesson.problem, &goal, step) { example.start } else { step };
        Sample {
            lesson: example.lesson,
            state: lesson.state(step, self.meter),
            target: Target::Subgoal(goal),
        }
    }
}
