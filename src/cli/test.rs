use std::path::PathBuf;

use hornwood::induce::{Learner, Theory};
use hornwood::syntax::Source;
use hornwood::term::Terms;

use crate::common::{Context, Failure};
use crate::report::Scored;
use crate::tables::TableOptions;

/// Score a file of rules on examples
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood test rules.pl examples/grandfather.pl")]
pub struct Args {
    rules: PathBuf,
    /// The background, and the examples unless --examples is given
    #[arg(required = true)]
    task: Vec<PathBuf>,
    /// Score these examples instead: a file of pos/1 and neg/1, or Aleph's .f or .n; may be repeated
    #[arg(long, value_name = "FILE")]
    examples: Vec<PathBuf>,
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
        task.examples = task.load_examples(&mut terms, &args.examples, &context.deadline)?;
    }
    if task.examples.is_empty() {
        let advice = "write each as pos(Atom). or neg(Atom). or, for tables, give --target or --label";
        return Err(format!("there are no examples to score; {advice}").into());
    }
    let evaluation =
        theory.evaluate(&mut terms, &task.background, &task.examples, args.steps, &context.deadline);
    let evaluation =
        evaluation.map_err(|cause| Failure::NoResult(format!("not every example was scored: {cause}")))?;
    let scored = Scored { terms: &terms, theory: &theory, examples: &task.examples, evaluation: &evaluation };
    context.print(scored.lines(usize::MAX).iter().map(|line| format!("% {line}")), || scored.json())
}
