//! Teach the rules for `grandfather` by answering yes or no: `cargo run --example grandfather`.
//!
//! The program supplies four families as counterexamples. You answer the subset queries.

use std::error::Error;

use hornwood::exact::learn_clausal_forest;
use hornwood::oracle::{Counterexample, FromFn, OracleError, Query, Reply};
use hornwood::pattern::{Matcher, Semantics};
use hornwood::syntax::Source;
use hornwood::term::{Clause, Terms};

const FAMILIES: &str = "
    grandfather(john, lisa) :- father(john, mary), mother(mary, lisa), father(john, sam).
    grandfather(peter, ann) :- father(peter, alice), mother(alice, ann), father(peter, mark).
    grandfather(paul, ted) :- father(paul, bob), father(bob, ted).
    grandfather(omar, eve) :- father(omar, ali), mother(zoe, ali), father(ali, eve).";

/// The rules that follow from what `judge` says of each rule put to it.
pub fn learn(
    terms: &mut Terms,
    mut judge: impl FnMut(&mut Terms, &Clause) -> Result<bool, OracleError>,
) -> Result<Vec<Clause>, Box<dyn Error>> {
    let families = Source::new("families", FAMILIES).clauses(terms)?;
    let examples: Vec<_> = families.iter().map(|family| family.to_tree(terms)).collect();
    let mut matcher = Matcher::new(Semantics::Clausal);
    let mut teacher = FromFn(|terms, query| {
        if let Query::Subset(tree) = query {
            // A clause that has lost its head says nothing of grandfathers.
            return Ok(Clause::from_tree(terms, tree).map_or(Ok(false), |rule| judge(terms, &rule))?.into());
        }
        for &instance in &examples {
            if !matcher.covers(terms, query.trees(), instance)? {
                return Ok(Reply::No(Some(Counterexample { instance, positive: true })));
            }
        }
        Ok(Reply::Yes)
    });
    let forest = learn_clausal_forest(terms, &mut teacher)?;
    Ok(forest.into_iter().filter_map(|tree| Clause::from_tree(terms, tree)).collect())
}

fn main() -> Result<(), String> {
    println!("Does the left side follow from the right side alone? father(A,B) says that A is B's father.");
    let mut terms = Terms::new();
    let mut lines = std::io::stdin().lines();
    let rules = learn(&mut terms, |terms, rule| {
        loop {
            println!("\n    {}  [y/n]", rule.display(terms));
            let line = lines.next().and_then(Result::ok).ok_or(OracleError::Failed("no answer".into()))?;
            if let reply @ ("y" | "n") = line.trim() {
                return Ok(reply == "y");
            }
        }
    })
    .map_err(|error| error.to_string())?;
    println!("\nYou have taught:");
    rules.iter().for_each(|rule| println!("    {}", rule.display(&terms)));
    Ok(())
}
