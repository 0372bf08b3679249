pub mod teacher;

use std::path::PathBuf;

use hornwood::Budget;
use hornwood::exact::{Class, Unfinished};
use hornwood::oracle::{
    Cache, Counts, EquivalenceOracle, MembershipOracle, Person, SubsetOracle, TargetTeacher, WitnessOracle,
    Wrapped,
};
use hornwood::pattern::Matcher;
use hornwood::syntax::Source;
use hornwood::term::{Term, Terms};
use serde_json::{Map, json};

use self::teacher::{QueryOptions, failure};
use crate::common::{Context, Failure, note};
use crate::matching::draw;

/// Identify a forest of tree patterns by asking a teacher
///
/// Prints one pattern a line. If the run stops early, the hypothesis so far goes to standard error.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("who").required(true).args(["target", "teacher", "ask"]))]
#[command(after_help = "Example: hornwood identify clausal-forest --target examples/grandfather-target.pl")]
pub struct Args {
    /// What the target is
    class: Class,
    /// The teacher holds the patterns of this file
    #[arg(long, value_name = "FILE")]
    target: Option<PathBuf>,
    /// The teacher is this command, which reads and writes one JSON object a line
    #[arg(long, value_name = "COMMAND")]
    teacher: Option<String>,
    /// The teacher is you
    #[arg(long)]
    ask: bool,
    /// Ask about instances only, never about patterns
    #[arg(long)]
    membership_only: bool,
    /// Make the counterexamples of --target misleading, and about this large
    #[arg(long, value_name = "NODES", conflicts_with_all = ["teacher", "ask"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    awkward: Option<u32>,
    /// Draw the forest in this Graphviz file
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    queries: QueryOptions,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let budget = Budget::default().until(&context.deadline);
    let matcher = Matcher::new(args.class.semantics()).with_budget(budget);
    if args.ask {
        return identify(
            &args,
            context,
            terms,
            Person::new(matcher, std::io::stdin().lock(), std::io::stderr()),
        );
    }
    context.catch_interrupt()?;
    if let Some(path) = &args.target {
        let mut teacher =
            TargetTeacher::new(matcher, args.class.read_target(&mut terms, &Source::read(path)?)?);
        if let Some(size) = args.awkward {
            teacher = teacher.with_awkward(size as usize, context.seed);
        }
        return identify(&args, context, terms, teacher);
    }
    let command = args.teacher.as_deref().unwrap_or_default();
    identify(&args, context, terms, args.queries.spawn(command, context)?)
}

fn identify(
    args: &Args,
    context: &Context,
    mut terms: Terms,
    teacher: impl EquivalenceOracle + MembershipOracle + SubsetOracle + WitnessOracle,
) -> Result<(), Failure> {
    let mut counts = Counts::default();
    let result = {
        let mut teacher =
            Wrapped { layer: (Cache::default(), args.queries.layers(&mut counts, context)?), teacher };
        if args.membership_only {
            args.class.learn_by_membership(&mut terms, teacher)
        } else {
            args.class.learn(&mut terms, &mut teacher)
        }
    };
    note(format_args!("asked {counts}"));
    let line = |&tree: &Term| terms.display(tree).with_dot();
    let forest = result.map_err(|Unfinished { cause, hypothesis }| {
        if !hypothesis.is_empty() {
            note("the hypothesis so far:");
        }
        hypothesis.iter().for_each(|tree| note(format_args!("    {}", line(tree))));
        failure(cause)
    })?;
    context.print(forest.iter().map(line), || {
        let forest: Vec<_> = forest.iter().map(|&tree| terms.display(tree).to_string()).collect();
        let queries = counts.by_kind().map(|(kind, count)| (kind.into(), count.into()));
        json!({ "forest": forest, "queries": Map::from_iter(queries) })
    })?;
    Ok(draw(&terms, &forest, args.dot.as_deref())?)
}
