mod check;
mod complete;
mod equal;
mod learn;
mod normalize;

use std::path::Path;

use hornwood::rewrite::{Rule, Specification, Verdict};
use hornwood::syntax::{Diagnostic, Source};
use hornwood::term::Terms;
use serde_json::json;

use crate::common::{Context, Failure, note};

/// Normalise terms, and check, complete or learn rewrite systems
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Normalize(normalize::Args),
    Check(check::Args),
    Complete(complete::Args),
    Equal(equal::Args),
    Learn(learn::Args),
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let terms = &mut Terms::new();
    match args.command {
        Command::Normalize(args) => normalize::run(args, terms, context),
        Command::Check(args) => check::run(args, terms, context),
        Command::Complete(args) => complete::run(args, terms, context),
        Command::Equal(args) => equal::run(args, terms, context),
        Command::Learn(args) => learn::run(args, terms, context),
    }
}

fn read(terms: &mut Terms, path: &Path) -> Result<Specification, Failure> {
    let file = Specification::read(terms, &Source::read(path)?)?;
    if file.is_empty() {
        note(format_args!("warning: {}", Diagnostic::about(path.display(), "it has no rules")));
    }
    Ok(file)
}

fn texts(terms: &Terms, rules: &[Rule]) -> Vec<String> {
    rules.iter().map(|rule| rule.display(terms).to_string()).collect()
}

fn print_verdict(terms: &Terms, verdict: &Verdict, context: &Context) -> Result<(), Failure> {
    let Verdict { answer, reason, witness } = verdict;
    context.print([&answer.to_string()].into_iter().chain(reason), || {
        let witness = Vec::from_iter(witness.iter().map(|&term| terms.display(term).to_string()));
        json!({ "answer": answer.to_string(), "reason": reason, "witness": witness })
    })
}
