//! The actions that a state allows, found without grounding the rest.

use super::check_memory;
use crate::Meter;
use crate::Unknown;
use crate::plan::bits::{Bits, MAX_WIDTH};
use crate::plan::domain::{Domain, Operator};
use crate::plan::join::{Cache, Matcher};
use crate::plan::literal::{Action, Binding, Literal, Objects};
use crate::plan::query::{Query, Test};
use crate::plan::state::State;

/// The instances of one operator that meet some of its preconditions.
pub(super) struct Instances {
    operator: usize,
    arity: usize,
    given: Bits,
    query: Query,
}

impl Instances {
    pub fn new(domain: &Domain, operator: usize, given: Bits, keep: impl Fn(&Literal) -> bool) -> Self {
        let Operator { arity, ref preconditions, .. } = domain.operators[operator];
        let tests: Vec<_> =
            preconditions.iter().filter(|needed| keep(needed)).cloned().map(Test::holds).collect();
        let query = Query::new(&tests, given, Bits::below(arity)).expect("a domain refuses wider operators");
        Self { operator, arity, given, query }
    }

    /// Appends those in `state` whose given parameters are as in `binding`.
    pub fn find(
        &self,
        state: &State,
        mut binding: Binding,
        meter: &Meter,
        actions: &mut Vec<Action>,
    ) -> Result<(), Unknown> {
        Matcher::new(state, &[], &mut Cache::default(), meter).each(
            &self.query,
            self.given,
            &mut binding,
            |found| {
                actions.push(Action {
                    operator: self.operator,
                    args: Objects::from_slice(&found[..self.arity]),
                });
                check_memory(size_of_val(&**actions))
            },
        )
    }
}

pub(in crate::plan) struct Successors(Vec<Instances>);

impl Successors {
    pub fn new(domain: &Domain) -> Self {
        let of = |operator| Instances::new(domain, operator, Bits::NONE, |_| true);
        Self((0..domain.operators.len()).map(of).collect())
    }

    pub fn applicable(&self, state: &State, meter: &Meter) -> Result<Vec<Action>, Unknown> {
        let mut actions = vec![];
        for instances in &self.0 {
            instances.find(state, [0; MAX_WIDTH], meter, &mut actions)?;
        }
        Ok(actions)
    }
}
