use std::path::PathBuf;

use hornwood::Budget;
use hornwood::rewrite::{COMPLETION_STEPS, equal};
use hornwood::term::Terms;

use crate::common::{Context, Failure};

/// Decide whether a file's equations and rules make two terms equal
///
/// Prints YES, NO or MAYBE, and then the reason. NO needs a convergent system, which is sought by completion.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite equal examples/group.pl 'i(X * Y)' 'i(Y) * i(X)'")]
pub struct Args {
    /// Equations and rules in Prolog syntax, or in the ARI format if the name ends in .ari
    file: PathBuf,
    /// A Prolog term
    #[arg(allow_hyphen_values = true)]
    left: String,
    /// Another; a variable's name means the same in both
    #[arg(allow_hyphen_values = true)]
    right: String,
    /// How long to search, in counted steps
    #[arg(long, value_name = "N", default_value_t = COMPLETION_STEPS)]
    steps: u64,
}

pub fn run(args: Args, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let file = super::read(terms, &args.file)?;
    let sides = file.parse(terms, [&args.left, &args.right])?;
    let verdict = equal(terms, &file, sides, &Budget::of(args.steps).until(&context.deadline), context.seed)?;
    super::print_verdict(terms, &verdict, context)
}
