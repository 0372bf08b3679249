//! Learns to simplify Boolean formulas over `p` and `q`, given only an evaluator.
//!
//! Run it with `cargo run --example boolean_simplifier`.

use std::error::Error;

use hornwood::oracle::{ClassOracle, OracleError};
use hornwood::rewrite::{CongruenceLearner, Normalizer, Signature};
use hornwood::term::{Term, Terms};

/// The formula's value for the four choices of `p` and `q`, one in each bit.
fn truth_table(terms: &Terms, formula: Term) -> i64 {
    let (name, args) = terms.parts(formula).expect("a formula is ground");
    let arg = |index: usize| truth_table(terms, args[index]);
    match terms.name(name) {
        "true" => 0b1111,
        "p" => 0b1100,
        "q" => 0b1010,
        "not" => 0b1111 ^ arg(0),
        "and" => arg(0) & arg(1),
        "or" => arg(0) | arg(1),
        _ => 0,
    }
}

struct Evaluator;

impl ClassOracle for Evaluator {
    fn class(&mut self, terms: &mut Terms, formula: Term) -> Result<Term, OracleError> {
        Ok(terms.int(truth_table(terms, formula)))
    }
}

/// Learns the rules, prints them, and checks them on one formula.
pub fn main() -> Result<(), Box<dyn Error>> {
    let terms = &mut Terms::new();
    let signature = Signature::parse(terms, "false/0, true/0, p/0, q/0, not/1, and/2, or/2")?;
    let learned = CongruenceLearner::default().learn(terms, &signature, &mut Evaluator)?;
    let rules = learned.generalize(terms);
    for rule in &rules {
        println!("{}", rule.display(terms));
    }
    println!(
        "% {} queries gave {} ground rules, folded into {}",
        learned.queries(),
        learned.rules().len(),
        rules.len()
    );

    let formula = terms.parse("or(and(p, not(q)), not(or(not(q), not(p))))")?;
    let simple = Normalizer::new(terms, &rules).normalize(terms, formula)?;
    println!("% {} simplifies to {}", terms.display(formula), terms.display(simple));
    assert_eq!(simple, terms.atom("p"));
    Ok(())
}
