//! The criterion of Knuth and Bendix: terminating rules are confluent if their critical pairs are joinable.

use super::Analysis;
use crate::rewrite::flat::{Context, Search};
use crate::rewrite::termination;

pub fn convergent(cx: &Context, analysis: &Analysis) -> Search<Vec<String>> {
    let Analysis { system, pairs } = analysis;
    for pair in pairs {
        if system.normalize(cx, &pair.left)? != system.normalize(cx, &pair.right)? {
            return Ok(None);
        }
    }
    let joins = match pairs.len() {
        0 => "they have no non-trivial critical pair".into(),
        _ => format!("both sides of {} have the same normal form", analysis.each_pair()),
    };
    let heading = format!("The rules terminate, and {joins} (Knuth and Bendix).");
    Ok(termination::prove_unless_looping(cx, &system.rules)?.map(|proof| [vec![heading], proof].concat()))
}
