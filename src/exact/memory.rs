//! Inferring the answer to a subset query from earlier ones.
//!
//! A generalisation of a refused pattern is refused, and a specialisation of an accepted one is accepted.

use std::collections::VecDeque;

use crate::Budget;
use crate::collections::{HashMap, hash_of};
use crate::pattern::{Matcher, Semantics, label};
use crate::term::{Term, Terms};

const WORDS: usize = 32;
/// The effort for one query: the answers to look at; the matches that those lead to, and the pairs of nodes
/// in them all; and the steps of one match.
const WINDOW: usize = 4096;
const MATCHES: usize = 16;
const PAIRS: usize = 1 << 20;
const STEPS: u64 = 1 << 18;

/// A pattern, with a Bloom filter of what every pattern that it subsumes must have too.
struct Entry {
    pattern: Term,
    size: usize,
    features: [u64; WORDS],
}

impl Entry {
    /// A feature is a path of labels from the root, with its count unless children may share a place.
    fn new(terms: &Terms, pattern: Term, semantics: Semantics) -> Self {
        let mut entry = Self { pattern, size: 0, features: [0; WORDS] };
        let mut counts: HashMap<u64, u32> = HashMap::default();
        let mut add = |path| {
            let count = counts.entry(path).or_default();
            *count += u32::from(semantics != Semantics::Clausal);
            let bit = hash_of((path, *count)) as usize % (64 * WORDS);
            entry.features[bit / 64] |= 1 << (bit % 64);
        };
        let mut stack = vec![(pattern, 0)];
        while let Some((node, place)) = stack.pop() {
            entry.size += 1;
            add(place);
            if node.as_var().is_none() {
                let path = hash_of((place, label(terms, node)));
                add(path);
                let ordered =
                    semantics == Semantics::Ordered || semantics == Semantics::Clausal && node != pattern;
                let place = |index: usize| hash_of((path, if ordered { index } else { 0 }));
                stack
                    .extend(terms.args(node).iter().enumerate().map(|(index, &child)| (child, place(index))));
            }
        }
        entry
    }

    fn may_subsume(&self, other: &Self) -> bool {
        self.features.iter().zip(&other.features).all(|(own, other)| own & !other == 0)
    }
}

pub(super) struct Memory {
    semantics: Semantics,
    matcher: Matcher,
    known: HashMap<Term, bool>,
    /// What the teacher said lately, newest first.
    answers: VecDeque<(Entry, bool)>,
}

impl Memory {
    pub fn new(semantics: Semantics) -> Self {
        let matcher = Matcher::new(semantics).with_budget(Budget::of(STEPS));
        Self { semantics, matcher, known: HashMap::default(), answers: VecDeque::new() }
    }

    /// Whether the target covers `pattern`, by `ask` only if earlier answers do not tell.
    pub fn recall_or<E>(
        &mut self,
        terms: &mut Terms,
        pattern: Term,
        ask: impl FnOnce(&mut Terms) -> Result<bool, E>,
    ) -> Result<bool, E> {
        if let Some(&answer) = self.known.get(&pattern) {
            return Ok(answer);
        }
        let entry = Entry::new(terms, pattern, self.semantics);
        let inferred = self.infer(terms, &entry);
        let answer = inferred.map_or_else(|| ask(terms), Ok)?;
        if inferred.is_none() {
            self.answers.push_front((entry, answer));
            self.answers.truncate(WINDOW);
        }
        self.known.insert(pattern, answer);
        Ok(answer)
    }

    /// Records a positive example. False if earlier answers rule it out.
    pub fn add_example(&mut self, terms: &mut Terms, example: Term) -> bool {
        self.recall_or(terms, example, |_| Ok::<_, ()>(true)) == Ok(true)
    }

    fn infer(&mut self, terms: &mut Terms, entry: &Entry) -> Option<bool> {
        let mut pairs = 0;
        for (earlier, accepted) in &self.answers {
            let (general, specific) = if *accepted { (earlier, entry) } else { (entry, earlier) };
            if general.may_subsume(specific) {
                pairs += (general.size * specific.size).max(PAIRS / MATCHES);
                if pairs > PAIRS {
                    break;
                }
                if self.matcher.matches(terms, general.pattern, specific.pattern) == Ok(true) {
                    return Some(*accepted);
                }
            }
        }
        None
    }
}
