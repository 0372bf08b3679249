//! A teacher made of the examples, for the Reddy–Tadepalli loop.
//!
//! An example's saturation is the set of blocks that are true of it. A clause generalises the product of
//! two examples exactly when it subsumes both, so within the catalogue their productlgg is the
//! intersection of those sets, and the product itself is never built.

use super::conjoin::{Conjoiner, Context, Rule};
use crate::exact::{Generalizer, learn_forest};
use crate::induce::cover;
use crate::oracle::{Counterexample, EquivalenceOracle, OracleError, SubsetOracle};
use crate::term::Terms;

/// The loop ends after this many positives in a row for which no rule is worth its length.
const MAX_EXCEPTIONS: usize = 3;
/// The beam widths for reducing. A product has fewer blocks to go astray among.
const EXAMPLE_BEAM: usize = 4;
const PRODUCT_BEAM: usize = 2;

/// The product of some examples.
#[derive(Clone)]
struct Product {
    blocks: Vec<u32>,
    /// Its reduction or, until it is reduced, those of its two factors.
    rules: Vec<Rule>,
}

impl PartialEq for Product {
    fn eq(&self, other: &Self) -> bool {
        self.blocks == other.blocks
            && self.rules.iter().map(|rule| &rule.cover).eq(other.rules.iter().map(|rule| &rule.cover))
    }
}

struct DataTeacher<'t> {
    conjoiner: &'t Conjoiner<'t>,
    /// The positives that have not been offered, by bit.
    seeds: std::slice::Iter<'t, usize>,
    hypothesis: Vec<Rule>,
    /// The reduction of the product that was last accepted.
    accepted: Option<Rule>,
    pool: &'t mut Vec<Rule>,
    size_bound: f32,
    work_bound: u64,
}

impl EquivalenceOracle<Product> for DataTeacher<'_> {
    /// The saturation of a positive that is not yet covered, and that some rule would pay to cover.
    fn counterexample(
        &mut self,
        _: &mut Terms,
        forest: &[Product],
    ) -> Result<Option<Counterexample<Product>>, OracleError> {
        let Conjoiner { space, catalog, .. } = self.conjoiner;
        self.hypothesis = forest.iter().flat_map(|tree| tree.rules.clone()).collect();
        if self.hypothesis.iter().map(|rule| rule.size).sum::<f32>() > self.size_bound {
            return Ok(None);
        }
        let context = Context::after(space, &self.hypothesis);
        let uncovered = self.seeds.by_ref().filter(|&&seed| cover::contains(&context.examples, seed));
        Ok(uncovered.take(MAX_EXCEPTIONS).find_map(|&seed| {
            let blocks: Vec<u32> =
                (0..catalog.len()).filter(|&block| cover::contains(catalog.cover(block), seed)).collect();
            self.conjoiner.charge(catalog.len() as usize / 4);
            let rule = self.conjoiner.search(&blocks, &context, EXAMPLE_BEAM, self.pool)?;
            Some(Counterexample { instance: Product { blocks, rules: vec![rule] }, positive: true })
        }))
    }
}

impl SubsetOracle<Product> for DataTeacher<'_> {
    /// Whether the product reduces to one rule that describes the data more briefly than its factors' two.
    fn subset(&mut self, _: &mut Terms, product: &Product) -> Result<bool, OracleError> {
        let (conjoiner, [old, new]) = (self.conjoiner, &product.rules[..]) else { return Ok(false) };
        if conjoiner.work.get() > self.work_bound {
            return Ok(false);
        }
        let context =
            Context::after(conjoiner.space, self.hypothesis.iter().filter(|rule| rule.cover != old.cover));
        let cover = old.cover.iter().zip(&new.cover).map(|(a, b)| a | b).collect();
        let apart = conjoiner.value(&Rule { parts: vec![], cover, size: old.size + new.size }, &context);
        let merged = conjoiner.search(&product.blocks, &context, PRODUCT_BEAM, self.pool);
        self.accepted = merged.filter(|rule| conjoiner.value(rule, &context) >= apart);
        Ok(self.accepted.is_some())
    }
}

struct Intersection;

impl Generalizer<Product, DataTeacher<'_>> for Intersection {
    fn merge(&mut self, _: &mut Terms, tree: &Product, example: &Product) -> Product {
        let mut others = example.blocks.iter().peekable();
        let shared = |&block: &u32| {
            while others.next_if(|&&other| other < block).is_some() {}
            others.peek() == Some(&&block)
        };
        Product {
            blocks: tree.blocks.iter().copied().filter(shared).collect(),
            rules: [&tree.rules[..], &example.rules].concat(),
        }
    }

    fn reduce(
        &mut self,
        _: &mut Terms,
        teacher: &mut DataTeacher,
        product: Product,
    ) -> Result<Product, OracleError> {
        Ok(Product { rules: Vec::from_iter(teacher.accepted.take()), ..product })
    }
}

/// One pass over the positives, in the order of `seeds`. Every rule met on the way goes to `pool`.
///
/// It ends once the theory is longer than `size_bound`, and tries no more merges after `merge_work` steps.
pub(super) fn teach(
    terms: &mut Terms,
    conjoiner: &Conjoiner,
    seeds: &[usize],
    size_bound: f32,
    merge_work: u64,
    pool: &mut Vec<Rule>,
) -> Vec<Rule> {
    let work_bound = conjoiner.work.get() + merge_work;
    let mut teacher = DataTeacher {
        conjoiner,
        seeds: seeds.iter(),
        hypothesis: vec![],
        accepted: None,
        pool,
        size_bound,
        work_bound,
    };
    // Data can contradict itself, and the forest so far is then as good as any.
    let forest = learn_forest(terms, &mut teacher, &mut Intersection)
        .unwrap_or_else(|unfinished| unfinished.hypothesis);
    forest.into_iter().flat_map(|tree| tree.rules).collect()
}
