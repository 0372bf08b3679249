use std::path::PathBuf;

use hornwood::Budget;
use hornwood::oracle::{ClassOracle, Counts, Wrapped};
use hornwood::rewrite::{CongruenceError, CongruenceLearner, Normalizer, Signature};
use hornwood::term::Terms;
use serde_json::json;

use crate::common::{Context, Failure, note};
use crate::identify::teacher::{QueryOptions, failure};

/// Learn a rewrite system from a teacher that names the class of any ground tree
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
#[command(
    after_help = "Example: hornwood rewrite learn --signature a/2,b/1,c/0,d/0 --target examples/leftmost.pl"
)]
pub struct Args {
    /// The function symbols, such as a/2,b/1,c/0
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    signature: String,
    /// A file of convergent rules; a tree's class is its normal form
    #[arg(long, value_name = "FILE", group = "source")]
    target: Option<PathBuf>,
    /// A command that answers class queries, as lines of JSON
    #[arg(long, value_name = "COMMAND", group = "source")]
    teacher: Option<String>,
    /// Fold the ground rules into fewer rules with variables
    #[arg(long)]
    generalize: bool,
    /// Give up on a target with more classes than this
    #[arg(long, value_name = "N", default_value_t = CongruenceLearner::default().max_classes)]
    max_classes: usize,
    /// The most random deeper trees with which to test that the teacher is a congruence
    #[arg(long, value_name = "N", default_value_t = CongruenceLearner::default().checks)]
    checks: usize,
    #[command(flatten)]
    queries: QueryOptions,
}

pub fn run(args: Args, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let signature = Signature::parse(terms, &args.signature)?;
    let Some(path) = &args.target else {
        let teacher = args.queries.spawn(args.teacher.as_deref().unwrap_or_default(), context)?;
        return learn(&args, terms, &signature, teacher, context);
    };
    let target = super::read(terms, path)?;
    let budget = Budget::of(Normalizer::STEPS).until(&context.deadline);
    let teacher = Normalizer::new(terms, target.rules()?).with_budget(budget);
    learn(&args, terms, &signature, teacher, context)
}

fn learn(
    args: &Args,
    terms: &mut Terms,
    signature: &Signature,
    teacher: impl ClassOracle,
    context: &Context,
) -> Result<(), Failure> {
    let mut counts = Counts::default();
    let mut teacher = Wrapped { layer: args.queries.layers(&mut counts, context)?, teacher };
    let learner =
        CongruenceLearner { max_classes: args.max_classes, checks: args.checks, seed: context.seed };
    let congruence = learner.learn(terms, signature, &mut teacher).map_err(|error| match error {
        CongruenceError::Oracle(cause) => failure(cause),
        CongruenceError::TooManyClasses(_) => {
            Failure::NoResult(format!("stopped: {error}; see --max-classes"))
        }
        CongruenceError::Violated { .. } => error.into(),
    })?;
    let rules = if args.generalize { congruence.generalize(terms) } else { congruence.rules() };
    let (classes, queries, checks) =
        (congruence.representatives().len(), congruence.queries(), congruence.checks());
    context.print(rules.iter().map(|rule| rule.display(terms)), || {
        json!({ "rules": super::texts(terms, &rules), "classes": classes, "queries": queries, "checks": checks })
    })?;
    note(format_args!(
        "classes: {classes}, rules: {}, queries: {queries}, further checks: {checks}",
        rules.len()
    ));
    Ok(())
}
