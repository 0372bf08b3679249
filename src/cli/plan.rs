use std::path::PathBuf;
use std::sync::Arc;

use hornwood::Budget;
use hornwood::plan::{Domain, Learner, Outcome, Planner, Problem, Progress, Rules, Solution, Training};
use hornwood::syntax::Source;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::common::{Context, Failure, above_zero, note};

/// Learn goal-decomposition rules for a PDDL domain, and solve problems with them
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Learn(Learn),
    Solve(Solve),
}

/// Print rules learned from a folder of small problems
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood plan learn examples/courier/domain.pddl examples/courier/train")]
struct Learn {
    /// A PDDL domain
    domain: PathBuf,
    /// Holds each problem as NAME.pddl, and may hold a plan for it as NAME.plan
    folder: PathBuf,
    /// Spend this many times as long on ordering and guarding the rules
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = above_zero, allow_negative_numbers = true)]
    effort: f32,
}

/// Print a checked plan, one action a line
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood plan solve examples/courier/domain.pddl \
    examples/courier/large.pddl --rules examples/courier/rules.pl")]
struct Solve {
    /// A PDDL domain
    domain: PathBuf,
    /// A PDDL problem
    problem: PathBuf,
    /// The rules, as `plan learn` prints them [default: none, so search does all the work]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Give up if the rules get stuck
    #[arg(long, requires = "rules")]
    no_search: bool,
    /// The most steps, for the rules and the search together
    #[arg(long, value_name = "N", default_value_t = Planner::default().budget.steps)]
    steps: u64,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    match args.command {
        Command::Learn(args) => learn(&args, context),
        Command::Solve(args) => solve(&args, context),
    }
}

fn learn(args: &Learn, context: &Context) -> Result<(), Failure> {
    let training = Training::read(&Source::read(&args.domain)?, &args.folder)?;
    context.catch_interrupt()?;
    let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("{bar:30} {pos:>3}% {msg}")?);
    let shown = bar.clone();
    let learner = Learner {
        effort: args.effort,
        seed: context.seed,
        deadline: context.deadline.clone(),
        on_progress: Some(Arc::new(move |progress: Progress| {
            shown.set_position((100.0 * progress.done) as u64);
            shown.set_message(progress.to_string());
        })),
        ..Learner::default()
    };
    let outcome = learner.learn(&training);
    bar.finish_and_clear();
    let Outcome { rules, solved, stop, .. } =
        outcome.map_err(|cause| Failure::NoResult(format!("no rules were learned: {cause}")))?;
    let (text, count, problems) = (rules.to_string(), rules.len(), training.len());
    note(match solved {
        Some(solved) => format!("{count} rules solve {solved} of {problems} training problems"),
        None => format!("{stop}; these {count} rules are the best so far"),
    });
    context.print(text.lines(), || {
        json!({ "text": text, "rules": count, "problems": problems, "solved": solved, "stop": stop.to_string() })
    })
}

fn solve(args: &Solve, context: &Context) -> Result<(), Failure> {
    let domain = Domain::from_pddl(&Source::read(&args.domain)?)?;
    let rules = match &args.rules {
        Some(file) => Rules::read(&domain, &Source::read(file)?)?,
        None => Rules::new(&domain),
    };
    let problem = Problem::from_pddl(&domain, &Source::read(&args.problem)?)?;
    let planner = Planner {
        search: !args.no_search,
        budget: Budget::of(args.steps).until(&context.deadline),
        on_stuck: Some(Arc::new(|stuck| note(format_args!("{stuck}\nsearching instead")))),
    };
    let Solution { plan, searched, .. } = planner
        .solve(&rules, &problem)
        .map_err(|cause| Failure::NoResult(format!("no plan was found: {cause}")))?;
    context.print(plan.actions(), || {
        let actions: Vec<_> = plan.actions().iter().map(ToString::to_string).collect();
        json!({ "plan": actions, "cost": plan.cost(), "searched": searched })
    })
}
