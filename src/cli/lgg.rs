use std::path::PathBuf;

use hornwood::Budget;
use hornwood::pattern::reduced_lgg;
use hornwood::term::{Clause, Terms};
use serde_json::json;

use crate::common::{Context, Failure};
use crate::subsumes::read_trees;

/// Print the reduced least general generalisation of a file's clauses
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood lgg examples/lgg.pl")]
pub struct Args {
    /// Clauses in Prolog syntax
    file: PathBuf,
    /// The most steps for reducing each product
    #[arg(long, value_name = "N", default_value_t = Budget::default().steps)]
    steps: u64,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let trees = read_trees(&mut terms, &args.file)?;
    let tree =
        reduced_lgg(&mut terms, trees[0], &trees[1..], &Budget::of(args.steps).until(&context.deadline))
            .map_err(|cause| Failure::NoResult(format!("no lgg was found: {cause}")))?;
    let clause = Clause::from_tree(&terms, tree);
    let clause =
        clause.ok_or(Failure::NoResult("there is no lgg: the heads have different predicates".into()))?;
    let text = clause.display(&terms).to_string();
    context.print([&text], || json!({ "clause": text, "literals": clause.size() }))
}
