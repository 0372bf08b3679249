//! Normalising one visible step at a time.

use std::collections::BTreeSet;

use super::error::Stop;
use super::{NormalizeError, Normalizer};
use crate::Unknown;
use crate::collections::{HashMap, HashSet};
use crate::rewrite::Condition;
use crate::rewrite::fold::size;
use crate::term::{Substitution, Term, Terms};

/// How many of the last steps an error takes its rules from.
const RECENT: usize = 100;

/// A node costs roughly 64 bytes in the store and in the tables of a trace.
const NODES_PER_MEGABYTE: usize = 1 << 14;

/// One application of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The index of the rule.
    pub rule: usize,
    /// The whole term afterwards.
    pub result: Term,
}

impl Normalizer {
    /// [`Self::normalize`], slowly, with a call of `visit` for each step outside the conditions.
    ///
    /// The full size of every term on the way counts towards the limit on memory, which bounds the trace.
    pub fn trace(
        &mut self,
        terms: &mut Terms,
        mut term: Term,
        mut visit: impl FnMut(&mut Terms, Step),
    ) -> Result<Term, NormalizeError> {
        let (mut normal, mut seen, mut applied) = (HashSet::default(), HashMap::default(), vec![]);
        let (mut sizes, mut nodes) = (HashMap::default(), 0_usize);
        while let Some(step) = self.step(terms, term, &mut normal)? {
            seen.insert(term, applied.len());
            applied.push(step.rule);
            term = step.result;
            nodes = nodes.saturating_add(size(terms, term, &mut sizes));
            let recent = applied.len().saturating_sub(RECENT);
            self.meter.allow(self.steps_per_term.saturating_sub(applied.len() as u64 - 1));
            let (stop, from) = match self.meter.charge(1) {
                Err(cause) => (Stop::Unknown(cause), recent),
                _ if nodes / NODES_PER_MEGABYTE >= self.megabytes => {
                    (Stop::Unknown(Unknown::OutOfMemory), recent)
                }
                Ok(()) => {
                    visit(terms, step);
                    let Some(&from) = seen.get(&term) else { continue };
                    (Stop::Loop, from)
                }
            };
            let involved = BTreeSet::from_iter(applied.drain(from..));
            return Err(stop.among(terms, involved.into_iter().map(|rule| &self.rules[rule])));
        }
        Ok(term)
    }

    /// The next step. `normal` holds known normal forms.
    fn step(
        &mut self,
        terms: &mut Terms,
        term: Term,
        normal: &mut HashSet<Term>,
    ) -> Result<Option<Step>, NormalizeError> {
        let mut path = vec![term];
        while let Some(&redex) = path.last() {
            if let Some(&arg) = terms.args(redex).iter().find(|&arg| !normal.contains(arg)) {
                path.push(arg);
                continue;
            }
            path.pop();
            let Some((rule, mut result)) = self.contract(terms, redex)? else {
                normal.insert(redex);
                continue;
            };
            for &parent in path.iter().rev() {
                let (name, args) = terms.parts(parent).expect("a parent is compound");
                let mut args = args.to_vec();
                *args.iter_mut().find(|arg| !normal.contains(*arg)).expect("the path goes on") = result;
                result = terms.compound(name, &args);
            }
            return Ok(Some(Step { rule, result }));
        }
        Ok(None)
    }

    /// The first rule that applies at the root of `redex`, and what it gives.
    fn contract(&mut self, terms: &mut Terms, redex: Term) -> Result<Option<(usize, Term)>, NormalizeError> {
        let own = self.heads.find(terms, redex).and_then(|head| self.functions.get(head));
        'rules: for rule in own.cloned().unwrap_or_default() {
            let Some(theta) = Substitution::matching(terms, self.rules[rule].lhs, redex) else { continue };
            for Condition { left, right, equal } in self.rules[rule].conditions.clone() {
                let (left, right) = (theta.apply(terms, left), theta.apply(terms, right));
                if (self.normalize_shared(terms, left)? == self.normalize_shared(terms, right)?) != equal {
                    continue 'rules;
                }
            }
            return Ok(Some((rule, theta.apply(terms, self.rules[rule].rhs))));
        }
        Ok(None)
    }
}
