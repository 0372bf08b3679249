//! Confluence modulo reversible rules, such as associativity and commutativity (Huet).
//!
//! Steps that can be undone are treated as equations. If the other rules are left-linear, terminate modulo
//! the equations, and join every critical pair up to the equations, then convertible terms have normal
//! forms that the equations relate, and so have a common reduct. Where an equation hides a redex, a rule
//! for that sequence of steps is added, as in the reduction-preserving completion of Aoto and Toyama.

use super::Analysis;
use crate::collections::IndexSet;
use crate::rewrite::flat::{Context, Graph, Node, Pair, Search, System, at, is_linear};
use crate::rewrite::termination::prove_relative;

/// How many terms to visit in undoing a rule, and in a class of the equations.
const VISITS: (usize, usize) = (60, 1000);

const MOST_ADDED: usize = 40;

pub fn convergent_modulo(cx: &Context, Analysis { system, .. }: &Analysis) -> Search<Vec<String>> {
    let mut graph = Graph::new(cx, system);
    let (mut reversible, mut oriented) = (vec![], vec![]);
    for rule in &system.rules {
        let undone = rule.reversed().is_rule() && graph.reaches(&rule.rhs, &rule.lhs, VISITS.0)?;
        if undone { &mut reversible } else { &mut oriented }.push(rule.clone());
    }
    if reversible.is_empty() {
        return Ok(None);
    }
    let both_ways = reversible.iter().flat_map(|rule| [rule.clone(), rule.reversed()]);
    let equations = System::build(cx, IndexSet::from_iter(both_ways))?;
    let mut classes = Graph::new(cx, &equations);
    let given = oriented.len();
    'rules: loop {
        let rules = System::build(cx, oriented.iter().cloned())?;
        if !rules.is_left_linear() || oriented.len() > given + MOST_ADDED {
            return Ok(None);
        }
        let mut pairs = rules.critical_pairs(cx, &equations)?;
        pairs.extend(equations.critical_pairs(cx, &rules)?);
        pairs.extend(rules.critical_pairs(cx, &rules)?);
        pairs.sort_by_key(|pair| pair.peak.len());
        for pair in pairs {
            let (left, right) = (rules.normalize(cx, &pair.left)?, rules.normalize(cx, &pair.right)?);
            if classes.join(&left, &right, VISITS.1)?.is_none() {
                let Some(rule) = hidden_step(cx, &rules, &mut classes, [&left, &right])? else {
                    return Ok(None);
                };
                oriented.push(rule);
                continue 'rules;
            }
        }
        break;
    }
    let Some(proof) = prove_relative(cx, oriented.clone(), equations.rules.clone())? else { return Ok(None) };
    let mut reason = vec!["Steps by these rules can be undone, so they are treated as equations:".into()];
    reason.extend(cx.list(&reversible));
    if oriented.len() > given {
        reason.push("These rules, which stand for sequences of steps, are added:".into());
        reason.extend(cx.list(&oriented[given..]));
    }
    reason.push(match given {
        0 => "There are no other rules.".into(),
        _ => "The other rules are left-linear, join every critical pair up to the equations, and terminate \
              modulo them (Huet)."
            .into(),
    });
    Ok(Some([reason, proof].concat()))
}

/// A rule for the smallest linear subterm that the equations can turn into a reducible term.
fn hidden_step(cx: &Context, rules: &System, classes: &mut Graph, terms: [&[Node]; 2]) -> Search<Pair> {
    let subterms = terms.into_iter().flat_map(|term| (0..term.len()).map(move |position| at(term, position)));
    let mut subterms = Vec::from_iter(subterms.filter(|term| is_linear(term)));
    subterms.sort_by_key(|term| term.len());
    for subterm in subterms {
        let start = classes.add(subterm.to_vec());
        for equal in classes.reach(start, VISITS.0)?.terms {
            if rules.is_reducible(cx, classes.term(equal), 0)? {
                return Ok(Some(Pair::new(subterm.to_vec(), rules.normalize(cx, classes.term(equal))?)));
            }
        }
    }
    Ok(None)
}
