use std::path::{Path, PathBuf};

use hornwood::Budget;
use hornwood::pattern::{General, Specific};
use hornwood::syntax::Source;
use hornwood::term::{Term, Terms};
use rayon::prelude::*;
use serde_json::json;

use crate::common::{Context, Failure};

/// Test θ-subsumption between the clauses of two files
///
/// Prints a line for each general clause, with a 1 or a 0 for each specific clause, or a ? where the
/// budget ran out.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood subsumes general.pl specific.pl")]
pub struct Args {
    general: PathBuf,
    specific: PathBuf,
    /// The most steps for each pair of clauses
    #[arg(long, value_name = "N", default_value_t = Budget::default().steps)]
    steps: u64,
}

/// The clauses of a file, as clausal trees.
pub fn read_trees(terms: &mut Terms, path: &Path) -> Result<Vec<Term>, Failure> {
    Ok(Source::read(path)?.clauses(terms)?.iter().map(|clause| clause.to_tree(terms)).collect())
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let general = read_trees(&mut terms, &args.general)?;
    let specific = read_trees(&mut terms, &args.specific)?;
    let specific: Vec<_> = specific.into_iter().map(|tree| Specific::new(&terms, tree)).collect();
    let budget = Budget { steps: args.steps, deadline: context.deadline.clone() };
    let row = |tree| {
        let general = General::new(&terms, tree);
        specific.iter().map(|specific| Ok(general.subsumes(&terms, specific, &budget)?.is_some())).collect()
    };
    let rows: Vec<Vec<Result<bool, hornwood::Unknown>>> = general.into_par_iter().map(row).collect();
    let mark = |answer: &Result<bool, _>| answer.map_or('?', |yes| if yes { '1' } else { '0' });
    context.print(rows.iter().map(|row| row.iter().map(mark).collect::<String>()), || {
        json!({ "subsumes": Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|a| a.ok())))) })
    })?;
    match rows.iter().flatten().find_map(|answer| answer.err()) {
        Some(unknown) => Err(Failure::NoResult(format!("the answers marked ? are unknown: {unknown}"))),
        None => Ok(()),
    }
}
