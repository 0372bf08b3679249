//! θ-subsumption and θ-reduction.
//!
//! Most tests are easy, and [`backtrack`] settles them by following indexes, with nothing to set up. It may
//! take about as many steps as it would cost to set up the [`solver`], which propagates constraints and takes
//! the hard ones.

mod backtrack;
mod general;
mod network;
mod reduce;
mod solver;
mod specific;
mod table;

use self::backtrack::{Backtracker, Goal};
pub use self::general::General;
use self::general::Literal;
pub use self::reduce::reduce;
pub use self::specific::Specific;
use super::label;
use crate::term::{Substitution, Term, Terms};
use crate::{Budget, Meter, Unknown};

/// The steps of backtracking for each literal, before anything is prepared for the solver.
const FIRST_STEPS: u64 = 6;

/// The substitution that maps each literal of `general` onto one of `specific`, if there is one.
///
/// Both are clausal trees. The variables of `specific` count as constants. To test a clause many times,
/// prepare it once as a [`General`] or a [`Specific`].
pub fn subsumes(
    terms: &Terms,
    general: Term,
    specific: Term,
    budget: &Budget,
) -> Result<Option<Substitution>, Unknown> {
    General::new(terms, general).find(terms, &Specific::new(terms, specific), budget)
}

impl General {
    /// The substitution by which this clause subsumes `specific`, if there is one.
    pub fn find(
        &self,
        terms: &Terms,
        specific: &Specific,
        budget: &Budget,
    ) -> Result<Option<Substitution>, Unknown> {
        let mut search = Backtracker::new(terms, self, Goal::Subsume);
        Ok(self.decide(terms, specific, &mut search, &Meter::new(budget))?.then(|| search.substitution()))
    }

    /// Whether this clause subsumes each of the others. Each test gets the whole `budget`.
    pub fn subsumes_each<'a>(
        &'a self,
        terms: &'a Terms,
        others: impl IntoIterator<Item = &'a Specific>,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<bool, Unknown>> {
        let (meter, steps) = (Meter::new(budget), budget.steps);
        let mut search = Backtracker::new(terms, self, Goal::Subsume);
        others.into_iter().map(move |specific| {
            meter.allow(steps);
            self.decide(terms, specific, &mut search, &meter)
        })
    }

    pub(super) fn subsumes(
        &self,
        terms: &Terms,
        specific: &Specific,
        meter: &Meter,
    ) -> Result<bool, Unknown> {
        // Most patterns of a forest fail for want of a predicate, and this allocates nothing.
        let is_present = |literal: &Literal| {
            literal.functor.is_none_or(|functor| specific.relations.contains_key(&functor))
        };
        Ok(self.literals.iter().all(is_present)
            && self.decide(terms, specific, &mut Backtracker::new(terms, self, Goal::Subsume), meter)?)
    }

    /// The literal that each of this clause's own maps to, found by the solver alone.
    fn targets(
        &self,
        terms: &Terms,
        specific: &Specific,
        meter: &Meter,
    ) -> Result<Option<Vec<Term>>, Unknown> {
        let Some(values) = network::solve(terms, self, specific, meter)? else { return Ok(None) };
        let target = |literal| {
            let mut candidates = specific.candidates(terms, literal, |x| Some(values[x])).iter().copied();
            candidates.find(|&target| self.fits(terms, literal, target, |x, value| values[x] == value))
        };
        Ok(self.literals.iter().map(target).collect())
    }

    /// Whether this clause subsumes `specific`. If so, `search` holds the substitution.
    fn decide<'a>(
        &self,
        terms: &Terms,
        specific: &'a Specific,
        search: &mut Backtracker<'a>,
        meter: &Meter,
    ) -> Result<bool, Unknown> {
        meter.charge(1)?;
        if self.root.as_var().is_some() {
            search.adopt([specific.tree]);
            return Ok(true);
        } else if self.root != label(terms, specific.tree) {
            return Ok(false);
        }
        search.start(0..self.literals.len());
        // Far more literals than variables means many cycles, on which a short search is wasted.
        let (literals, variables) = (self.literals.len() as u64, self.variables.len() as u64);
        if literals <= 4 + variables * 3 / 2
            && let Some(answer) = search.run(specific, FIRST_STEPS * literals, meter)?
        {
            return Ok(answer);
        }
        let steps = network::cost(terms, self, specific).min(meter.left() / 2);
        if steps > literals
            && let Some(answer) = search.run(specific, steps, meter)?
        {
            return Ok(answer);
        }
        Ok(network::solve(terms, self, specific, meter)?.map(|values| search.adopt(values)).is_some())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::{Random, seeded};

    fn clause(
        terms: &mut Terms,
        rng: &mut Random,
        literals: usize,
        variables: usize,
        constants: usize,
    ) -> Term {
        let mut literal = |_| {
            let shape =
                ["p(#,#)", "p(#,#)", "q(#,#)", "p(#)", "p(#,#,#)", "q(f(#),#)", "#"][rng.random_range(0..7)];
            let fill = |c| match (c, rng.random_range(0..variables + constants)) {
                ('#', number) if number < variables => format!("X{number}"),
                ('#', number) => (number - variables).to_string(),
                _ => c.to_string(),
            };
            shape.chars().map(fill).collect::<String>()
        };
        terms.parse(&format!("or({})", Vec::from_iter((0..literals).map(&mut literal)).join(","))).unwrap()
    }

    /// Backtracking takes nearly every small case, which would hide a fault in the solver.
    #[test]
    fn backtracking_and_the_solver_agree() {
        // Domains of one word, of several, and too large for adjacency rows.
        for (constants, literals, cases) in [(4, 30, 3000), (100, 600, 200), (600, 3000, 60)] {
            let mut answers = [0; 2];
            for seed in 0..cases {
                let (terms, rng, meter) =
                    (&mut Terms::new(), &mut seeded(seed), &Meter::new(&Budget::default()));
                let specific = clause(terms, rng, literals, seed as usize % 3, constants);
                let general = clause(terms, rng, 1 + seed as usize % 8, 6, seed as usize % 2);
                let (general, specific) = (General::new(terms, general), Specific::new(terms, specific));
                let mut search = Backtracker::new(terms, &general, Goal::Subsume);
                search.start(0..general.literals.len());
                let found = general.targets(terms, &specific, meter).unwrap().is_some();
                assert_eq!(
                    search.run(&specific, u64::MAX, meter),
                    Ok(Some(found)),
                    "{constants}, seed {seed}"
                );
                answers[usize::from(found)] += 1;
            }
            assert!(answers.iter().all(|&count| count >= cases / 10), "{constants}: {answers:?}");
        }
    }
}
