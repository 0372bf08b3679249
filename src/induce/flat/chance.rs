//! Telling rules from chance.
//!
//! An error has a fixed price in literals, which suits a language of a few dozen. With hundreds to choose from,
//! as in a wide table, some rule of any length mends several errors by luck.

use super::conjoin::{Context, Rule};
use crate::induce::cover::Counts;
use crate::induce::price::log2;
use crate::induce::space::{Catalog, Space};

/// Up to this many first literals, the price of errors is guard enough.
const FEW_CHOICES: f32 = 32.0;
/// The bits of evidence that a literal must earn for each doubling of the choices.
const BITS_PER_DOUBLING: f32 = 2.0;
/// About how many cuts of a number are offered.
const CUTS: usize = 8;

/// The bits that it takes to say which of some examples are positive.
fn entropy(Counts { pos, neg, .. }: Counts) -> f32 {
    let part = |count: u32| count as f32 * log2((pos + neg).max(1) as f32 / count.max(1) as f32);
    part(pos) + part(neg)
}

pub(super) struct Chance<'s> {
    space: &'s Space<'s>,
    bits_per_literal: f32,
}

impl<'s> Chance<'s> {
    pub fn new(space: &'s Space, catalog: &Catalog) -> Self {
        let numbers =
            space.language.forms.iter().flat_map(|form| &form.slots).filter(|slot| slot.sides.any());
        let choices =
            catalog.blocks.iter().filter(|block| block.length == 1).count() + CUTS * numbers.count();
        // Presumed negatives are no labels, and their own price already asks for evidence.
        let choices = if space.layout.total.presumed == 0 { choices as f32 } else { 0.0 };
        Self { space, bits_per_literal: BITS_PER_DOUBLING * log2((choices / FEW_CHOICES).max(1.0)) }
    }

    /// The rules that say more about the labels than it takes to pick their literals, and the others. Each is
    /// judged on the examples that the better ones leave, and the best always counts.
    pub fn sift(&self, mut rules: Vec<Rule>) -> (Vec<Rule>, Vec<Rule>) {
        if self.bits_per_literal == 0.0 {
            return (rules, vec![]);
        }
        let (layout, mut kept) = (&self.space.layout, vec![]);
        loop {
            let context = Context::after(self.space, &kept);
            let all = layout.count(&context.examples);
            let margin = |rule: &Rule| {
                let inside = layout.count_both(&rule.cover, &context.examples);
                let outside = Counts { pos: all.pos - inside.pos, neg: all.neg - inside.neg, presumed: 0 };
                entropy(all) - entropy(inside) - entropy(outside) - self.bits(rule)
            };
            match rules.iter().map(margin).zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((margin, at)) if margin > 0.0 || kept.is_empty() => kept.push(rules.remove(at)),
                _ => return (kept, rules),
            }
        }
    }

    /// Whether an exact theory fits only thanks to several rules that together say less than they cost.
    pub fn explains(&self, exact: &[Rule]) -> bool {
        let (kept, doubtful) = self.sift(exact.to_vec());
        let left = self.space.layout.count(&Context::after(self.space, &kept).examples);
        doubtful.len() > 1 && entropy(left) < doubtful.iter().map(|rule| self.bits(rule)).sum()
    }

    fn bits(&self, rule: &Rule) -> f32 {
        self.bits_per_literal * (rule.size - 1.0)
    }
}
