use std::path::PathBuf;

use hornwood::Budget;
use hornwood::rewrite::{COMPLETION_STEPS, complete};
use hornwood::term::Terms;
use serde_json::json;

use crate::common::{Context, Failure, note};

/// Turn equations and rules into a reduced convergent system, by Knuth–Bendix completion
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite complete examples/group.pl")]
pub struct Args {
    /// Equations and rules in Prolog syntax, or in the ARI format if the name ends in .ari
    file: PathBuf,
    /// How long to search, in counted steps
    #[arg(long, value_name = "N", default_value_t = COMPLETION_STEPS)]
    steps: u64,
}

pub fn run(args: Args, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let equations = super::read(terms, &args.file)?.equations()?;
    let advice = "Another --seed or more --steps may help, unless there is no finite convergent system.";
    let completion =
        complete(terms, &equations, &Budget::of(args.steps).until(&context.deadline), context.seed)
            .map_err(|error| Failure::NoResult(format!("not completed: {error}\n{advice}")))?;
    let rules = super::texts(terms, &completion.rules);
    context.print(&rules, || json!({ "rules": rules, "reason": completion.reason }))?;
    note(completion.reason.join("\n"));
    Ok(())
}
