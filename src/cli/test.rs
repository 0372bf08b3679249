use std::path::PathBuf;

use hornwood::Budget;
use hornwood::induce::{Learner, Theory};
use hornwood::syntax::Source;
use hornwood::term::Terms;

use crate::common::{Context, Failure};
use crate::report::Scored;
use crate::tables::{self, TableOptions};

/// Score a file of rules on examples
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood test rules.pl examples/grandfather.pl")]
pub struct Args {
    rules: PathBuf,
    /// The background, and the examples unless --examples is given
    #[arg(required = true)]
    task: Vec<PathBuf>,
    /// Score these examples instead: a file of pos/1 and neg/1, Aleph's .f or .n, or a table like the --target; may be repeated
    #[arg(long, value_name = "FILE")]
    examples: Vec<PathBuf>,
    /// Say why each wrong example is, or is not, proved
    #[arg(long)]
    explain: bool,
    /// The most steps in one proof
    #[arg(long, value_name = "N", default_value_t = Learner::default().proof_steps)]
    steps: u64,
    #[command(flatten)]
    tables: TableOptions,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let theory = Theory::read(&mut terms, &Source::read(&args.rules)?)?;
    let mut task = args.tables.load(&mut terms, &args.task, context)?;
    if !args.examples.is_empty() {
        task.examples = args.tables.examples(&mut terms, &task, &args.examples, context)?;
    }
    if task.examples.is_empty() {
        return Err(format!("there are no examples to score; {}", tables::WHERE_EXAMPLES_GO).into());
    }
    let budget = Budget::of(args.steps).until(&context.deadline);
    let evaluation = theory.evaluate(&mut terms, &task.background, &task.examples, &budget);
    let evaluation =
        evaluation.map_err(|cause| Failure::NoResult(format!("not every example was scored: {cause}")))?;
    let mut reasons = vec![];
    if args.explain {
        let wrong = Vec::from_iter(evaluation.wrong.iter().map(|&position| task.examples[position].clone()));
        for explanation in theory.explain(&mut terms, &task.background, &wrong, &budget) {
            reasons.push(explanation.map_or_else(|halt| format!("% {halt}"), |why| why.to_text(&terms)));
        }
    }
    let scored =
        Scored { terms: &terms, theory: &theory, examples: &task.examples, evaluation: &evaluation, reasons };
    context.print(scored.lines(usize::MAX).iter().map(|line| format!("% {line}")), || scored.json())
}
