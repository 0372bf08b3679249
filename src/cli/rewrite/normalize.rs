use std::path::PathBuf;

use hornwood::rewrite::{NormalizeError, Normalizer};
use hornwood::syntax::Diagnostic;
use hornwood::term::Terms;
use hornwood::{Budget, Unknown};
use serde_json::json;

use crate::common::{Context, Failure, note};

/// Print the normal form of each `?- term.` in a file of rules
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite normalize examples/peano.pl")]
pub struct Args {
    /// Rules and queries in Prolog syntax
    file: PathBuf,
    /// Show each step on standard error
    #[arg(long)]
    trace: bool,
    /// The most steps for each term
    #[arg(long, value_name = "N", default_value_t = Normalizer::STEPS)]
    steps: u64,
    /// The most working memory, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Normalizer::MEGABYTES)]
    memory: usize,
}

pub fn run(args: Args, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let file = super::read(terms, &args.file)?;
    let rules = file.rules()?;
    if file.queries().is_empty() {
        return Err(Diagnostic::about(args.file.display(), "it has no `?- term.` to normalise").into());
    }
    let budget = Budget::of(args.steps).until(&context.deadline);
    let mut normalizer = Normalizer::new(terms, rules).with_budget(budget).with_megabytes(args.memory);
    let mut forms = vec![];
    let outcome = file.queries().iter().try_for_each(|&query| {
        let form = if args.trace {
            note(format_args!("   {}", terms.display(query)));
            normalizer.trace(terms, query, |terms, step| {
                note(format_args!(
                    "-> {}    % {}",
                    terms.display(step.result),
                    rules[step.rule].display(terms)
                ));
            })
        } else {
            normalizer.normalize(terms, query)
        };
        form.map(|form| forms.push(form))
    });
    let lines = || forms.iter().map(|&form| terms.display(form));
    context.print(lines(), || {
        let texts = Vec::from_iter(lines().map(|form| form.to_string()));
        json!({ "normal_forms": texts, "steps": normalizer.steps() })
    })?;
    outcome.map_err(|error| {
        let advice = match error {
            NormalizeError::Unknown { cause: Unknown::OutOfSteps, .. } => {
                "\nIf the rules do terminate, raise --steps."
            }
            NormalizeError::Unknown { cause: Unknown::OutOfMemory, .. } => {
                "\nIf the rules do terminate, raise --memory."
            }
            _ => "",
        };
        Failure::NoResult(format!("no normal form for query {}: {error}{advice}", forms.len() + 1))
    })
}
