use std::cell::RefCell;
use std::path::PathBuf;

use clap::ValueEnum;
use hornwood::Budget;
use hornwood::prove::{Ending, Halt, ProofFormat, Prover};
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
    #[arg(long, value_name = "N", default_value_t = 10_000_000_000)]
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
    let format =
        args.explain.map(|format| if format == Format::Dot { ProofFormat::Dot } else { ProofFormat::Text });
    let prover = Prover::new(&task.background, &Budget::of(args.steps).until(&context.deadline));
    // Either the lines or the JSON read it, never both.
    let listing = RefCell::new(prover.list(&mut terms, goal, args.limit, format));
    let answers = || std::iter::from_fn(|| listing.borrow_mut().next());
    let lines = answers().flat_map(|answer| {
        [(format != Some(ProofFormat::Dot)).then_some(answer.text), answer.proof].into_iter().flatten()
    });
    context.print(lines, || {
        let (answers, proofs): (Vec<_>, Vec<_>) = answers().map(|answer| (answer.text, answer.proof)).unzip();
        let complete = matches!(listing.borrow().ending(), Some(Ending::Complete | Ending::NoAnswer));
        json!({ "answers": answers, "proofs": format.map(|_| proofs), "complete": complete })
    })?;
    match listing.into_inner().ending().cloned() {
        Some(Ending::NoAnswer) => Err(Failure::NoResult("no answer".into())),
        Some(Ending::Complete) | None => Ok(()),
        Some(Ending::Limit) => {
            note(format_args!("there are more answers than the --limit of {}", args.limit));
            Ok(())
        }
        Some(Ending::Halted(error @ Halt::Error { .. })) => Err(error.into()),
        Some(Ending::Halted(halt)) => {
            Err(Failure::NoResult(format!("unknown whether there are more answers: {halt}")))
        }
    }
}
