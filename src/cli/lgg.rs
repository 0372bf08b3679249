use std::path::PathBuf;

use hornwood::pattern::{reduce, reduced_lgg};
use hornwood::syntax::Diagnostic;
use hornwood::term::{Clause, Terms};
use hornwood::{Budget, Unknown};
use serde_json::json;

use crate::common::{Context, Failure};
use crate::subsumes::read_trees;

/// Print the reduced least general generalisation of a file's clauses
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood lgg examples/lgg.pl")]
pub struct Args {
    file: PathBuf,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let trees = read_trees(&mut terms, &args.file)?;
    let (&first, rest) =
        trees.split_first().ok_or(Diagnostic::about(args.file.display(), "it has no clauses"))?;
    let budget = Budget { deadline: context.deadline.clone(), ..Budget::default() };
    let tree = reduce(&mut terms, first, &budget)
        .and_then(|first| {
            rest.iter().try_fold(first, |lgg, &tree| reduced_lgg(&mut terms, lgg, tree, &budget))
        })
        .map_err(|unknown: Unknown| Failure::NoResult(format!("no lgg was found: {unknown}")))?;
    let clause = Clause::from_tree(&terms, tree);
    let clause =
        clause.ok_or(Failure::NoResult("there is no lgg: the heads have different predicates".into()))?;
    let text = clause.display(&terms).to_string();
    context.print([&text], || json!({ "clause": text, "literals": clause.size() }))
}
