//! Keeping what the positives have in common, where few negatives call for it.
//!
//! Reduction drops every literal that no negative needs. But if a test is true of all the positives, and
//! is usually false of bindings much like theirs, that is no coincidence, and it belongs to the rule.

use std::sync::Arc;

use super::refine::Link;
use super::{Block, Joiner, Literal, Space};
use crate::induce::cover;
use crate::induce::price::log2;

/// How unlikely it must be, in bits, that a test holds of all the positives by chance.
const SURPRISE: f32 = 9.0;

/// The block with the least likely test of one variable that keeps all of `positives`, if that is unlikely enough.
pub(crate) fn with_coincidence<'a>(
    space: &Space<'a>,
    joiner: &mut Joiner<'_, 'a>,
    block: &Arc<Block>,
    positives: &[u64],
) -> Option<Arc<Block>> {
    let (language, roots, literals) = (space.language, space.roots.len(), block.literals());
    let rows = joiner.extend_all(space.rows.only(positives), &literals).filter(|_| !block.is_negated())?;
    let others = space.rows.only(&cover::without(&space.layout.all(), positives));
    let variables = space.variables(&literals);
    let mut best = (SURPRISE, None);
    for test in space.calls(block, &variables, &Link(roots..variables.len(), 0..0), &mut vec![]) {
        let plain = matches!(test, Literal::Call { negated: false, .. })
            && matches!(test.columns()[..], [column] if column < variables.len());
        if !plain
            || joiner.cover(&rows, &test, &space.layout, &[]).is_none_or(|(cover, _)| cover[..] != *positives)
        {
            continue;
        }
        let longer = block.with(language, test, 0.0);
        // Its chance is judged on the near misses that lack one literal. The highest counts, so that a
        // test that some literal implies is no surprise.
        let mut count = |block: Arc<Block>| {
            joiner.extend_all(others.clone(), &block.literals()).map(|rows| rows.len() as f32)
        };
        let chances = (0..literals.len()).filter_map(|at| {
            let (with, without) = (longer.without(at, language, roots)?, block.without(at, language, roots)?);
            Some((count(with)? + 1.0) / (count(without)? + 1.0))
        });
        let Some(chance) = chances.reduce(f32::max) else { continue };
        let surprise =
            rows.examples().map(|(_, own)| -log2(1.0 - own.fold(1.0, |none, _| none * (1.0 - chance)))).sum();
        if surprise > best.0 {
            best = (surprise, Some(longer));
        }
    }
    best.1
}
