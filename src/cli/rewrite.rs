use std::path::{Path, PathBuf};

use hornwood::rewrite::{Cause, Limits, Normalizer, Theory};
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
    Normalize(Normalize),
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let terms = &mut Terms::new();
    match args.command {
        Command::Normalize(args) => normalize(args, terms, context),
    }
}

/// Reads a file that must hold no equations, which have no direction to rewrite in.
fn read_rules(path: &Path, terms: &mut Terms) -> Result<Theory, Failure> {
    let theory = Theory::read(&Source::read(path)?, terms)?;
    if !theory.equations.is_empty() {
        let advice = "it has equations; write `->` for `=`, or turn them into rules with `rewrite complete`";
        return Err(Diagnostic::about(path.display(), advice).into());
    }
    Ok(theory)
}

/// Print the normal form of each `?- term.` in a file of rules
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite normalize examples/peano.pl")]
struct Normalize {
    file: PathBuf,
    /// Show each step on standard error
    #[arg(long)]
    trace: bool,
    /// The most steps for each term
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    steps: u64,
    /// The most working memory, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().megabytes)]
    memory: usize,
}

fn normalize(args: Normalize, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let Theory { rules, queries, .. } = read_rules(&args.file, terms)?;
    if queries.is_empty() {
        return Err(Diagnostic::about(args.file.display(), "it has no `?- term.` to normalise").into());
    }
    let limits = Limits { steps: args.steps, megabytes: args.memory, deadline: context.deadline.clone() };
    let mut normalizer = Normalizer::new(terms, &rules).with_limits(limits);
    let mut forms = vec![];
    let outcome = queries.iter().try_for_each(|&query| {
        let form = if args.trace {
            note(format_args!("   {}", terms.display(query)));
            normalizer.trace(terms, query, |terms, step| {
                let rule = rules[step.rule].to_text(terms);
                note(format_args!("-> {}    % {rule}", terms.display(step.result)));
            })
        } else {
            normalizer.normalize(terms, query)
        };
        form.map(|form| forms.push(form))
    });
    let lines = || forms.iter().map(|&form| terms.display(form));
    context.print(lines(), || {
        json!({ "normal_forms": Vec::from_iter(lines().map(|form| form.to_string())), "steps": normalizer.steps() })
    })?;
    outcome.map_err(|error| {
        let advice = match error.cause {
            Cause::Steps => "\nIf the rules do terminate, raise --steps.",
            Cause::Memory => "\nIf the rules do terminate, raise --memory.",
            _ => "",
        };
        Failure::NoResult(format!("no normal form for query {}: {error}{advice}", forms.len() + 1))
    })
}
