//! Watch an adversary defeat subset queries but not superset queries: `cargo run --example adversary`.
//!
//! There are n! onto patterns, none of which subsumes another, that all match the same examples. The adversary
//! holds them all, and gives whichever answer leaves it the most.

use std::error::Error;

use hornwood::exact::learn_onto_tree;
use hornwood::oracle::{Counts, OracleError, Query, Reply, SubsetOracle, Teacher, Wrapped};
use hornwood::pattern::{Matcher, Semantics};
use hornwood::term::{Term, Terms};

/// For each permutation π of 0..n, n children with n² − 1 leaves: child i has i·n of X, π(i) of Z, and Ys.
pub fn blocks(n: usize) -> Vec<String> {
    let mut permutations = vec![vec![]];
    for item in 0..n {
        let insert = |old: Vec<usize>| (0..=item).map(move |at| [&old[..at], &[item], &old[at..]].concat());
        permutations = permutations.into_iter().flat_map(insert).collect();
    }
    let child = |(i, z): (usize, usize)| {
        let leaves = [vec!["X"; i * n], vec!["Y"; n * n - 1 - i * n - z], vec!["Z"; z]];
        format!("a({})", leaves.concat().join(","))
    };
    permutations
        .into_iter()
        .map(|pi| Vec::from_iter(pi.into_iter().enumerate().map(child)).join(","))
        .collect()
}

struct Adversary {
    matcher: Matcher,
    /// The targets that agree with every answer so far.
    live: Vec<Term>,
}

impl Teacher for Adversary {
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Reply, OracleError> {
        let (mut yes, mut no) = (vec![], vec![]);
        for &target in &self.live {
            let holds = match query {
                Query::Subset(pattern) => self.matcher.matches(terms, target, pattern)?,
                Query::Superset(forest) => self.matcher.covers(terms, forest, target)?,
                _ => return Err(OracleError::Failed("only subset and superset queries are answered".into())),
            };
            if holds { &mut yes } else { &mut no }.push(target);
        }
        let answer = yes.len() > no.len();
        self.live = if answer { yes } else { no };
        Ok(answer.into())
    }
}

/// The subset queries, and the superset queries, that it takes to identify the target.
pub fn contest(n: usize) -> Result<(u64, u64), Box<dyn Error>> {
    let (mut terms, blocks) = (Terms::new(), blocks(n));
    let targets =
        blocks.iter().map(|block| terms.parse(&format!("r({block})"))).collect::<Result<Vec<_>, _>>()?;
    let adversary = || Wrapped {
        layer: Counts::default(),
        teacher: Adversary { matcher: Matcher::new(Semantics::Onto), live: targets.clone() },
    };

    // Even a learner that knows all the candidates can rule out at most two with a subset query.
    let mut from_below = adversary();
    while let [candidate, _, ..] = from_below.teacher.live[..] {
        from_below.subset(&mut terms, &candidate)?;
    }

    // This learner knows just one example.
    let mut from_above = adversary();
    let example = terms.parse(&format!("r({})", blocks[0].replace('X', "b").replace(['Y', 'Z'], "c")))?;
    let learned = learn_onto_tree(&mut terms, &mut from_above, example)?;
    let Adversary { mut matcher, live } = from_above.teacher;
    assert!(live.len() == 1 && matcher.matches(&mut terms, live[0], learned)?);
    Ok((from_below.layer.total(), from_above.layer.total()))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("n  targets  subset queries  superset queries");
    for n in 2..=6 {
        let (subset, superset) = contest(n)?;
        println!("{n}  {:7}  {subset:14}  {superset:16}", (1..=n).product::<usize>());
    }
    Ok(())
}
