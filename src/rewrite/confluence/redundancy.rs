//! Replacing the rules by others that are easier to prove confluent (Nagele, Felgenhauer and Middeldorp).
//!
//! If each new rule stands for a sequence of old steps, and the new rules relate the two sides of each old
//! rule, then confluence of the new rules implies confluence of the old.

use super::{Analysis, any_criterion};
use crate::Unknown;
use crate::collections::{HashSet, IndexSet, hash_of};
use crate::rewrite::complete::Run;
use crate::rewrite::flat::{Context, Graph, Node, Pair, Search, System};

const VISITS: usize = 16;

fn replaced(cx: &Context, rules: &[Pair], proof: Vec<String>) -> Vec<String> {
    let heading =
        "It is enough to check these rules, which stand for sequences of steps and relate the same terms:";
    [vec![heading.into()], cx.list(rules), proof].concat()
}

/// Completes the rules under random orders, until every resulting rule is a sequence of the given steps.
pub fn by_completion(cx: &Context, Analysis { system, .. }: &Analysis) -> Search<Vec<String>> {
    let mut graph = Graph::new(cx, system);
    let share = cx.left() / 40;
    'orders: loop {
        let mut run = Run::random(cx, &system.rules)?;
        let Some(rules) = cx.within(share, || run.advance(cx, u64::MAX)) else { continue };
        for rule in &rules {
            if !graph.reaches(&rule.lhs, &rule.rhs, 16 * VISITS)? {
                continue 'orders;
            }
        }
        let proof = run.order().describe(cx, "Their critical pairs are joinable, and they decrease in");
        return Ok(Some(replaced(cx, &rules, proof)));
    }
}

/// Tries the criteria on random variants, with shortcuts added and derivable rules removed.
pub fn by_variants(cx: &Context, analysis: &Analysis) -> Search<Vec<String>> {
    let shortcuts = cx.attempt(10, || shortcuts(cx, analysis).map(Some)).unwrap_or_default();
    let share = cx.left() / 16;
    let mut tried = HashSet::default();
    for round in 0.. {
        let mut rules = IndexSet::from_iter(analysis.system.rules.iter().cloned());
        // Early rounds add few shortcuts, and small ones.
        for _ in 0..cx.random(1 + round.min(8)).min(shortcuts.len()) {
            rules.insert(shortcuts[cx.random(shortcuts.len().min(4 + round))].clone());
        }
        let mut rules = Vec::from_iter(rules);
        cx.spend(rules.iter().map(|rule| 30 + rule.size()).sum::<usize>() + 100)?;
        if round % 4 != 3 {
            let candidates = if round % 2 == 0 { rules.len() } else { analysis.system.rules.len() };
            cx.within(share, || remove_derivable(cx, &mut rules, candidates).map(Some));
        }
        rules.sort_unstable();
        if tried.insert(hash_of(&rules))
            && let Some(proof) =
                cx.within(share, || any_criterion(cx, &Analysis::new(cx, rules.iter().cloned())?))
        {
            return Ok(Some(replaced(cx, &rules, proof)));
        }
    }
    Ok(None)
}

/// Rules for the ways to join critical pairs, and for going on from right sides, smallest first.
fn shortcuts(cx: &Context, Analysis { system, pairs }: &Analysis) -> Result<Vec<Pair>, Unknown> {
    let mut graph = Graph::new(cx, system);
    let mut shortcuts = IndexSet::default();
    let mut add = |from: &[Node], to: &[Node]| {
        shortcuts.extend((from != to).then(|| Pair::new(from.to_vec(), to.to_vec())));
    };
    for rule in &system.rules {
        let rhs = graph.add(rule.rhs.clone());
        graph.reach(rhs, 3)?.terms.iter().for_each(|&later| add(&rule.lhs, graph.term(later)));
    }
    for pair in pairs {
        if let Some(common) = graph.join(&pair.left, &pair.right, VISITS)? {
            [&pair.left, &pair.right].iter().for_each(|side| add(side, graph.term(common)));
        }
    }
    system.rules.iter().for_each(|rule| _ = shortcuts.swap_remove(rule));
    shortcuts.sort_by_key(Pair::size);
    Ok(shortcuts.into_iter().collect())
}

/// Removes, in random order, those of the first `candidates` rules whose sides the other rules relate.
fn remove_derivable(cx: &Context, rules: &mut Vec<Pair>, candidates: usize) -> Result<(), Unknown> {
    let mut untried = rules[..candidates].to_vec();
    while !untried.is_empty() {
        let rule = untried.swap_remove(cx.random(untried.len()));
        let others = rules.iter().filter(|other| **other != rule);
        let both_ways = others.flat_map(|other| [other.clone(), other.reversed()]).filter(Pair::is_rule);
        if Graph::new(cx, &System::build(cx, both_ways)?).join(&rule.lhs, &rule.rhs, VISITS)?.is_some() {
            rules.retain(|other| *other != rule);
        }
    }
    Ok(())
}
