use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hornwood::Budget;
use hornwood::pattern::{General, Specific};
use hornwood::syntax::{Diagnostic, Source};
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
    /// The clauses that may subsume
    general: PathBuf,
    /// The clauses that may be subsumed; their variables count as constants
    specific: PathBuf,
    /// The most steps for each pair of clauses
    #[arg(long, value_name = "N", default_value_t = Budget::default().steps)]
    steps: u64,
}

/// The clauses of a file, as clausal trees. There is at least one.
pub fn read_trees(terms: &mut Terms, path: &Path) -> Result<Vec<Term>, Failure> {
    match &Source::read(path)?.clauses(terms)?[..] {
        [] => Err(Diagnostic::about(path.display(), "it has no clauses").into()),
        clauses => Ok(clauses.iter().map(|clause| clause.to_tree(terms)).collect()),
    }
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let general = read_trees(&mut terms, &args.general)?;
    let specific = read_trees(&mut terms, &args.specific)?;
    let specific: Vec<_> = specific.into_iter().map(|tree| Specific::new(&terms, tree)).collect();
    let (budget, first_unknown) = (Budget::of(args.steps).until(&context.deadline), OnceLock::new());
    let known = |answer: Result<bool, _>| answer.map_err(|cause| first_unknown.set(cause)).ok();
    let row =
        |tree| General::new(&terms, tree).subsumes_each(&terms, &specific, &budget).map(known).collect();
    let rows: Vec<Vec<Option<bool>>> = general.into_par_iter().map(row).collect();
    let mark = |answer: &Option<bool>| answer.map_or('?', |yes| if yes { '1' } else { '0' });
    context.print(
        rows.iter().map(|row| String::from_iter(row.iter().map(mark))),
        || json!({ "subsumes": rows }),
    )?;
    match first_unknown.get() {
        Some(cause) => Err(Failure::NoResult(format!("the answers marked ? are unknown: {cause}"))),
        None => Ok(()),
    }
}
