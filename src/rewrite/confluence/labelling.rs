//! Decreasing diagrams (van Oostrom), with each step labelled by a number for its rule.
//!
//! That is enough for linear rules. For left-linear ones, the rules that copy a variable must also
//! terminate relative to the others (Zankl, Felgenhauer and Middeldorp).

use super::Analysis;
use crate::Unknown;
use crate::collections::IndexSet;
use crate::rewrite::flat::{Constraints, Context, Graph, Search, duplicates};
use crate::rewrite::termination::prove_relative;

const VISITS: usize = 24;
const HIGHEST_LABEL: u8 = 4;

/// The steps near one critical pair. Its left side is term 0, and its right side is term 1.
struct Diagram {
    /// The rules that lead to the left side and to the right side.
    peak: [usize; 2],
    /// The steps from each term, as rule and result.
    steps: Vec<Vec<(usize, usize)>>,
}

impl Diagram {
    /// Whether the sides meet when each takes steps below its own label, then at most one no higher than
    /// the other's label, then steps below either.
    fn is_decreasing(&self, cx: &Context, labels: &[u8]) -> Result<bool, Unknown> {
        cx.spend(10 + self.steps.len() / 4)?;
        // For each term, a bit for each side and phase.
        let mut seen = vec![0_u8; self.steps.len()];
        let mut open = vec![(0, 0, false), (1, 1, false)];
        while let Some((term, side, late)) = open.pop() {
            let bit = 1 << (2 * side + usize::from(late));
            if seen[term] & bit != 0 {
                continue;
            }
            seen[term] |= bit;
            if seen[term] & 0b0011 != 0 && seen[term] & 0b1100 != 0 {
                return Ok(true);
            }
            cx.spend(2 + self.steps[term].len())?;
            let (own, other) = (labels[self.peak[side]], labels[self.peak[1 - side]]);
            for &(rule, next) in &self.steps[term] {
                if labels[rule] < own {
                    open.push((next, side, late));
                } else if labels[rule] < other || labels[rule] == other && !late {
                    open.push((next, side, true));
                }
            }
        }
        Ok(false)
    }
}

pub fn decreasing(cx: &Context, analysis: &Analysis) -> Search<Vec<String>> {
    let Analysis { system, pairs } = analysis;
    if !system.is_left_linear() {
        return Ok(None);
    }
    let mut graph = Graph::new(cx, system);
    let mut constraints =
        Constraints { domains: vec![0..=HIGHEST_LABEL; system.rules.len()], scopes: vec![] };
    let mut diagrams = vec![];
    for pair in pairs {
        let mut terms = IndexSet::from_iter([graph.add(pair.left.clone()), graph.add(pair.right.clone())]);
        let (left, right) = (graph.reach(terms[0], VISITS)?, graph.reach(terms[1], VISITS)?);
        if left.common(&right).is_none() {
            return Ok(None);
        }
        terms.extend(left.terms.into_iter().chain(right.terms));
        let local = |&(rule, next): &(usize, usize)| Some((rule, terms.get_index_of(&next)?));
        let steps =
            terms.iter().map(|&term| graph.known_steps(term).iter().filter_map(local).collect()).collect();
        let diagram = Diagram { peak: [pair.inner, pair.outer], steps };
        let rules = diagram.peak.into_iter().chain(diagram.steps.iter().flatten().map(|step| step.0));
        constraints.scopes.push(IndexSet::from_iter(rules).into_iter().collect());
        diagrams.push(diagram);
    }
    let holds = |pair: usize, labels: &[u8]| diagrams[pair].is_decreasing(cx, labels);
    let Some(labels) = constraints.solve(cx, 40 * system.rules.len(), holds)? else { return Ok(None) };

    let (copying, others) = system.rules.iter().cloned().partition(|rule| duplicates(&rule.lhs, &rule.rhs));
    let Some(proof) = prove_relative(cx, copying, others)? else { return Ok(None) };
    let mut reason = vec![format!(
        "The rules are left-linear, and {} closes in a decreasing diagram (van Oostrom).",
        analysis.each_pair()
    )];
    for label in 0..=HIGHEST_LABEL {
        let rules =
            cx.list(system.rules.iter().zip(&labels).filter(|rule| *rule.1 == label).map(|rule| rule.0));
        reason.extend((!rules.is_empty()).then(|| format!("Steps by these rules have label {label}:")));
        reason.extend(rules);
    }
    reason.extend(
        (!proof.is_empty()).then(|| "The rules that copy a variable apply only finitely often.".into()),
    );
    Ok(Some([reason, proof].concat()))
}
