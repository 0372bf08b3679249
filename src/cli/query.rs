use std::path::PathBuf;

use clap::ValueEnum;
use hornwood::prove::{Halt, Prover};
use hornwood::term::Terms;
use serde_json::json;

use crate::common::{Context, Failure, note};
use crate::tables::TableOptions;

/// Answer a goal from Prolog files
///
/// Prints each answer as an instance of the goal.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood query examples/grandfather.pl --goal 'father(F, C)'")]
pub struct Args {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// A Prolog goal
    #[arg(long, allow_hyphen_values = true)]
    goal: String,
    /// Show a proof of each answer
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    explain: Option<Format>,
    /// The most answers
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    limit: usize,
    /// The most steps, over all the answers
    #[arg(long, value_name = "N", default_value_t = Prover::DEFAULT_STEPS)]
    steps: u64,
    #[command(flatten)]
    tables: TableOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Dot,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let task = args.tables.load(&mut terms, &args.files, context)?;
    let goal = task.parse(&mut terms, &args.goal)?;
    context.catch_interrupt()?;
    let mut prover =
        Prover::new(&task.background).with_steps(args.steps).with_deadline(context.deadline.clone());
    if args.explain.is_some() {
        prover = prover.with_proofs();
    }
    prover.start(&terms, goal);
    let mut answers = vec![];
    let mut collect = || {
        while let Some(answer) = prover.next_answer(&mut terms)? {
            if answers.len() == args.limit {
                return Ok(false);
            }
            let proof = args.explain.map(|_| prover.proof(&mut terms)).transpose()?;
            let proof = proof.map(|proof| {
                if args.explain == Some(Format::Dot) { proof.to_dot(&terms) } else { proof.to_text(&terms) }
            });
            answers.push((terms.display(answer).with_dot().to_string(), proof));
        }
        Ok(true)
    };
    let complete = collect();
    let lines = answers.iter().flat_map(|(answer, proof)| {
        (args.explain != Some(Format::Dot)).then_some(answer).into_iter().chain(proof)
    });
    context.print(lines, || {
        let (answers, proofs): (Vec<_>, Vec<_>) = answers.iter().cloned().unzip();
        json!({ "answers": answers, "proofs": args.explain.map(|_| proofs), "complete": complete == Ok(true) })
    })?;
    match complete {
        Ok(true) if answers.is_empty() => Err(Failure::NoResult("no answer".into())),
        Ok(true) => Ok(()),
        Ok(false) => {
            note(format_args!("there are more answers than the --limit of {}", args.limit));
            Ok(())
        }
        Err(error @ Halt::Error { .. }) => Err(error.into()),
        Err(halt) => Err(Failure::NoResult(format!("unknown whether there are more answers: {halt}"))),
    }
}
