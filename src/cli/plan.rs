use std::path::{Path, PathBuf};

use hornwood::Budget;
use hornwood::plan::{Domain, Learned, Learner, Problem, Progress, Rules, Settings, Unsolved};
use hornwood::syntax::{Diagnostic, Source};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::common::{Context, Failure, note};

/// Learn goal-decomposition rules for a PDDL domain, and solve problems with them
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print rules learned from a folder of small problems
    #[command(
        after_help = "Example: hornwood plan learn examples/courier/domain.pddl examples/courier/train"
    )]
    Learn {
        domain: PathBuf,
        /// Holds each problem as NAME.pddl, and may hold a plan for it as NAME.plan
        folder: PathBuf,
        /// Millions of steps to spend on ordering and guarding the rules
        #[arg(long, value_name = "N", default_value_t = Settings::default().effort / MILLION)]
        effort: u64,
    },
    /// Print a checked plan, one action a line
    #[command(after_help = "Example: hornwood plan solve examples/courier/domain.pddl \
        examples/courier/large.pddl --rules examples/courier/rules.pl")]
    Solve {
        domain: PathBuf,
        problem: PathBuf,
        /// The rules, as `plan learn` prints them
        #[arg(long, value_name = "FILE")]
        rules: PathBuf,
        /// Give up if the rules get stuck
        #[arg(long)]
        no_search: bool,
        /// Millions of steps to allow the rules, and again the search
        #[arg(long, value_name = "N", default_value_t = Budget::default().steps / MILLION)]
        steps: u64,
    },
}

const MILLION: u64 = 1_000_000;

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let budget = |steps| Budget { steps, deadline: context.deadline.clone() };
    match args.command {
        Command::Learn { domain, folder, effort } => {
            let (defaults, effort) = (Settings::default(), effort.saturating_mul(MILLION));
            let budget = budget(defaults.budget.steps.saturating_add(effort));
            learn(&domain, &folder, &Settings { seed: context.seed, effort, budget, ..defaults }, context)
        }
        Command::Solve { domain, problem, rules, no_search, steps } => {
            let domain = Domain::from_pddl(&Source::read(domain)?)?;
            let rules = Rules::read(&domain, &Source::read(rules)?)?;
            let problem = Problem::from_pddl(&domain, &Source::read(problem)?)?;
            solve(&rules, &problem, !no_search, &budget(steps.saturating_mul(MILLION)), context)
        }
    }
}

/// The folder's problem files, in order.
fn problem_files(folder: &Path, domain: &Path) -> Result<Vec<PathBuf>, Failure> {
    let listed =
        std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<_> = listed.map_err(|error| Diagnostic::about(folder.display(), error))?;
    let domain = domain.canonicalize().ok();
    files.retain(|file: &PathBuf| {
        file.extension().is_some_and(|end| end.eq_ignore_ascii_case("pddl"))
            && file.canonicalize().ok() != domain
    });
    files.sort();
    if files.is_empty() {
        return Err(Diagnostic::about(folder.display(), "it holds no problem files, NAME.pddl").into());
    }
    Ok(files)
}

fn learn(domain_file: &Path, folder: &Path, settings: &Settings, context: &Context) -> Result<(), Failure> {
    let domain = Domain::from_pddl(&Source::read(domain_file)?)?;
    let (mut learner, files) = (Learner::new(&domain), problem_files(folder, domain_file)?);
    for file in &files {
        let problem = Problem::from_pddl(&domain, &Source::read(file)?)?;
        let beside =
            ["plan", "PLAN"].map(|end| file.with_extension(end)).into_iter().find(|plan| plan.exists());
        let plan = beside.map(|plan| problem.read_plan(&Source::read(plan)?)).transpose()?;
        learner.add(problem, plan.as_ref().map(|plan| plan.actions()))?;
    }
    context.catch_interrupt()?;
    let bar =
        ProgressBar::no_length().with_style(ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}")?);
    let Learned { rules, solved } = learner.learn(settings, |progress| {
        let (done, of, message) = match progress {
            Progress::Solving { done, of } => (done as u64, of as u64, "looking for plans".into()),
            Progress::Generalising { done, of } => (done as u64, of as u64, "generalising".into()),
            Progress::Tuning { done, of, rules, solved } => {
                (done, of, format!("ordering: {rules} rules solve {solved} of {}", files.len()))
            }
            _ => return,
        };
        bar.set_length(of);
        bar.set_position(done);
        bar.set_message(message);
    });
    bar.finish_and_clear();
    if rules.is_empty() {
        let cause = solved.err().map(|stop| stop.to_string());
        let cause = cause.unwrap_or("no plan gave a rule; add smaller problems, or plans".into());
        return Err(Failure::NoResult(format!("no rules were learned: {cause}")));
    }
    note(match solved {
        Ok(solved) => format!("{} rules solve {solved} of {} training problems", rules.len(), files.len()),
        Err(stop) => format!("{stop}; these {} rules are the best so far", rules.len()),
    });
    let text = rules.to_string();
    context.print(text.lines(), || {
        let stopped = solved.err().map(|stop| stop.to_string());
        json!({ "text": text, "rules": rules.len(), "problems": files.len(), "solved": solved.ok(), "stopped": stopped })
    })
}

fn solve(
    rules: &Rules,
    problem: &Problem,
    search: bool,
    budget: &Budget,
    context: &Context,
) -> Result<(), Failure> {
    let (result, searched) = match rules.solve(problem, budget) {
        Err(Unsolved::Stuck(stuck)) if search => {
            note(format_args!("{stuck}\nsearching instead"));
            (rules.search(problem, budget), true)
        }
        result => (result, false),
    };
    let plan = result.map_err(|cause| Failure::NoResult(format!("no plan was found: {cause}")))?;
    context.print(plan.actions(), || {
        let actions: Vec<_> = plan.actions().iter().map(ToString::to_string).collect();
        json!({ "plan": actions, "cost": plan.cost(), "searched": searched })
    })
}
