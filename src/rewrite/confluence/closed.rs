//! Criteria for left-linear rules whose critical pairs close in few steps. None needs termination.

use fixedbitset::FixedBitSet;

use super::Analysis;
use crate::Unknown;
use crate::rewrite::flat::{Context, Graph, Node, Search, System, args, at, is_linear, matching};

/// How many reducts to visit where any number of steps is allowed.
const VISITS: usize = 40;

pub fn orthogonal(_: &Context, Analysis { system, pairs }: &Analysis) -> Search<Vec<String>> {
    let reason =
        "The rules are weakly orthogonal: they are left-linear, and have no non-trivial critical pair.";
    Ok((pairs.is_empty() && system.is_left_linear()).then(|| vec![reason.into()]))
}

/// Huet's criterion for linear rules.
pub fn strongly_closed(cx: &Context, analysis: &Analysis) -> Search<Vec<String>> {
    let Analysis { system, pairs } = analysis;
    if !system.rules.iter().all(|rule| is_linear(&rule.lhs) && is_linear(&rule.rhs)) {
        return Ok(None);
    }
    let mut graph = Graph::new(cx, system);
    for pair in pairs {
        let (left, right) = (graph.add(pair.left.clone()), graph.add(pair.right.clone()));
        for (near, far) in [(left, right), (right, left)] {
            if graph.reach(near, 1)?.common(&graph.reach(far, VISITS)?).is_none() {
                return Ok(None);
            }
        }
    }
    Ok(Some(vec![
        format!("The rules are linear, and {} is strongly closed (Huet):", analysis.each_pair()),
        "either side reaches a reduct of the other in at most one step.".into(),
    ]))
}

/// Van Oostrom's criterion, which covers the parallel closedness of Huet and of Toyama.
pub fn development_closed(cx: &Context, analysis: &Analysis) -> Search<Vec<String>> {
    let Analysis { system, pairs } = analysis;
    if !system.is_left_linear() {
        return Ok(None);
    }
    let mut graph = Graph::new(cx, system);
    'pairs: for pair in pairs {
        let right = graph.add(pair.right.clone());
        for goal in graph.reach(right, if pair.overlay { VISITS } else { 0 })?.terms {
            if develops(cx, system, &pair.left, graph.term(goal))? {
                continue 'pairs;
            }
        }
        return Ok(None);
    }
    Ok(Some(vec![
        format!(
            "The rules are left-linear, and {} is development closed (van Oostrom):",
            analysis.each_pair()
        ),
        "contracting some redexes of its inner side at once gives its outer side, or, where both rules"
            .into(),
        "apply at the root, a reduct of it.".into(),
    ]))
}

/// Whether contracting some redexes of `from` at once gives `to`. It is decided for all pairs of subterms.
fn develops(cx: &Context, system: &System, from: &[Node], to: &[Node]) -> Result<bool, Unknown> {
    cx.spend(10 + from.len() * to.len())?;
    let cell = |i, j| i * to.len() + j;
    let mut table = FixedBitSet::with_capacity(from.len() * to.len());
    for i in (0..from.len()).rev() {
        for j in (0..to.len()).filter(|&j| from[i].head == to[j].head) {
            table.set(cell(i, j), args(from, i).zip(args(to, j)).all(|(x, y)| table[cell(x, y)]));
        }
        system.index.matches(cx, at(from, i), |rule| {
            let rule = &system.rules[rule];
            let Some(before) = matching(&rule.lhs, at(from, i)) else { return Ok(None::<()>) };
            for j in 0..to.len() {
                let Some(after) = matching(&rule.rhs, at(to, j)) else { continue };
                let mut places = (0..rule.variables).filter_map(|x| before.get(x).zip(after.get(x)));
                if places.all(|(x, y)| table[cell(i + x, j + y)]) {
                    table.insert(cell(i, j));
                }
            }
            cx.spend(2 * to.len()).map(|()| None)
        })?;
    }
    Ok(table[0])
}
