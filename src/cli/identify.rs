pub mod teacher;

use std::path::{Path, PathBuf};

use hornwood::Budget;
use hornwood::exact::{Class, Unfinished};
use hornwood::oracle::{
    Counts, EquivalenceOracle, MembershipOracle, Person, SubsetOracle, TargetTeacher, WitnessOracle,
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
    if let Some(reason) = args.class.needs_superset().filter(|_| args.membership_only) {
        return Err(format!("{reason}. If no variable is repeated, use linear-forest").into());
    }
    let mut terms = Terms::new();
    let budget = Budget { deadline: context.deadline.clone(), ..Budget::default() };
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
        let mut teacher = TargetTeacher::new(matcher, read_target(&mut terms, path, args.class)?);
        if let Some(size) = args.awkward {
            teacher = teacher.with_awkward(size as usize, context.seed);
        }
        return identify(&args, context, terms, teacher);
    }
    let command = args.teacher.as_deref().unwrap_or_default();
    identify(&args, context, terms, args.queries.spawn(command, context)?)
}

fn read_target(terms: &mut Terms, path: &Path, class: Class) -> Result<Vec<Term>, Failure> {
    let source = Source::read(path)?;
    let (forest, offsets): (Vec<_>, Vec<_>) = source.terms(terms)?.into_iter().unzip();
    match class.misfit(terms, &forest) {
        Some((index, reason)) => Err(source.diagnostic(offsets[index], reason).into()),
        None => Ok(forest),
    }
}

fn identify(
    args: &Args,
    context: &Context,
    mut terms: Terms,
    teacher: impl EquivalenceOracle + MembershipOracle + SubsetOracle + WitnessOracle,
) -> Result<(), Failure> {
    let mut counts = Counts::default();
    let result = {
        let mut teacher = args.queries.wrap(teacher, &mut counts, context)?;
        if args.membership_only {
            args.class.learn_by_membership(&mut terms, teacher)
        } else {
            args.class.learn(&mut terms, &mut teacher)
        }
    };
    note(format_args!("asked {counts}"));
    let line = |&tree: &Term| terms.display(tree).with_dot();
    let forest = result.map_err(|Unfinished { cause, hypothesis }| {
        note(if hypothesis.is_empty() { "the hypothesis so far is empty" } else { "the hypothesis so far:" });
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
