use std::path::PathBuf;

use hornwood::Budget;
use hornwood::rewrite::{CHECK_STEPS, Property, check};
use hornwood::term::Terms;

use crate::common::{Context, Failure};

/// Check whether rules are confluent, or terminate
///
/// Prints YES, NO or MAYBE, and then the reason.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite check examples/peano.pl --termination")]
pub struct Args {
    /// Rules in Prolog syntax, or in the ARI format if the name ends in .ari
    file: PathBuf,
    /// Check termination instead of confluence
    #[arg(long)]
    termination: bool,
    /// How long to search, in counted steps
    #[arg(long, value_name = "N", default_value_t = CHECK_STEPS)]
    steps: u64,
}

pub fn run(args: Args, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let file = super::read(terms, &args.file)?;
    let property = if args.termination { Property::Termination } else { Property::Confluence };
    let verdict =
        check(terms, &file, property, &Budget::of(args.steps).until(&context.deadline), context.seed)?;
    super::print_verdict(terms, &verdict, context)
}
