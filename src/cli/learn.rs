use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use hornwood::induce::{CrossValidation, Learner, Outcome, Parts, Progress, Stop, Theory, stratified_folds};
use hornwood::task::{Overrides, Task};
use hornwood::term::Terms;
use indicatif::ProgressBar;
use serde_json::json;

use crate::common::{Context, Failure, above_zero, note};
use crate::report::{self, Scored};
use crate::tables::{self, TableOptions};

/// Learn rules from examples
///
/// Prints a program that plain SWI-Prolog runs beside the background. A summary goes to standard error.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood learn examples/grandfather.pl")]
pub struct Args {
    /// .pl files, a Popper folder, an Aleph stem, or CSV or TSV tables or a folder of them
    #[arg(required = true)]
    task: Vec<PathBuf>,
    /// Accept only a program that gets every example right
    #[arg(long)]
    exact: bool,
    /// How many wrongly proved negatives a missed positive is worth [default: negatives / positives]
    #[arg(long, value_name = "WEIGHT", value_parser = above_zero, allow_negative_numbers = true)]
    positive_weight: Option<f32>,
    /// Search this many times as long
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = above_zero, allow_negative_numbers = true)]
    effort: f32,
    /// Allow \+ in bodies
    #[arg(long)]
    negation: bool,
    /// Allow an invented helper predicate
    #[arg(long)]
    invention: bool,
    /// Whether a target may call itself [default: as the bias says; with no bias, true]
    #[arg(long, value_name = "BOOL")]
    recursion: Option<bool>,
    /// The most variables in a clause
    #[arg(long, value_name = "N")]
    max_vars: Option<usize>,
    /// The most literals in a body
    #[arg(long, value_name = "N")]
    max_body: Option<usize>,
    /// Keep these predicates, or columns, out of the rules
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    exclude: Vec<String>,
    /// The most steps in one proof
    #[arg(long, value_name = "N", default_value_t = Learner::default().proof_steps)]
    steps: u64,
    /// Cross-validate on this many stratified folds
    #[arg(long, value_name = "K")]
    folds: Option<usize>,
    /// Cross-validate on your own folds: give one file of examples for each
    #[arg(long, value_name = "FILE", conflicts_with = "folds")]
    fold: Vec<PathBuf>,
    /// Turn off parts of the search, to measure or check them
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    without: Vec<Part>,
    /// Print the settings in force, and learn nothing
    #[arg(long)]
    show_settings: bool,
    #[command(flatten)]
    tables: TableOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Products,
    Revision,
    Reduction,
    Coincidences,
    Selection,
    Pruning,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let mut task = args.tables.load(&mut terms, &args.task, context)?;
    let Args { negation, invention, recursion, max_vars, max_body, exclude, .. } = args;
    task.override_bias(&terms, Overrides { negation, invention, recursion, max_vars, max_body, exclude })?;
    let with = |part| !args.without.contains(&part);
    let spinner = std::io::stderr().is_terminal().then(ProgressBar::new_spinner);
    let show = |spinner: ProgressBar| {
        Arc::new(move |Progress { steps, clauses, errors }| {
            spinner.set_message(format!(
                "{} million steps; best so far: {clauses} rules, {errors} errors",
                steps / 1_000_000
            ));
            spinner.tick();
        }) as _
    };
    let learner = Learner {
        exact: args.exact,
        positive_weight: args.positive_weight,
        effort: args.effort,
        seed: context.seed,
        proof_steps: args.steps,
        deadline: context.deadline.clone(),
        parts: Parts {
            products: with(Part::Products),
            revision: with(Part::Revision),
            reduction: with(Part::Reduction),
            coincidences: with(Part::Coincidences),
            selection: with(Part::Selection),
            pruning: with(Part::Pruning),
        },
        on_progress: spinner.clone().map(show),
    };
    if args.show_settings {
        return show_settings(&learner, &task, context);
    }
    if task.examples.is_empty() && args.fold.is_empty() {
        return Err(format!("there are no positive examples; {}", tables::WHERE_EXAMPLES_GO).into());
    }
    context.catch_interrupt()?;
    let clear = || spinner.iter().for_each(ProgressBar::finish_and_clear);
    let mut folds = args
        .folds
        .map_or(Ok(vec![]), |count| stratified_folds(&terms, &task.examples, count, context.seed))?;
    for file in args.fold.chunks(1) {
        folds.push(args.tables.examples(&mut terms, &task, file, context)?);
    }
    if !folds.is_empty() {
        let results = learner.cross_validate(&mut terms, &task, &folds);
        clear();
        return show_folds(&terms, &results?, folds.len(), context);
    }
    let outcome = learner.learn(&mut terms, &task);
    clear();
    let result = show_outcome(&terms, &task, &outcome?, args.exact, context);
    // The process is about to end, and freeing a large task takes time.
    std::mem::forget((terms, task));
    result
}

fn show_outcome(
    terms: &Terms,
    task: &Task,
    outcome: &Outcome,
    exact: bool,
    context: &Context,
) -> Result<(), Failure> {
    let Outcome { theory, evaluation, stop, .. } = outcome;
    let scored = Scored { terms, theory, examples: &task.examples, evaluation, reasons: vec![] };
    let limits: Vec<_> = outcome.limits.iter().map(ToString::to_string).collect();
    let failed = theory.clauses.is_empty() || exact && !evaluation.wrong.is_empty();
    let mut lines = theory.lines(terms);
    if failed {
        lines.iter_mut().for_each(|line| line.insert_str(0, "% "));
    } else if let Stop::Interrupted(cause) = stop {
        lines.insert(0, format!("% The best program so far: {cause}."));
    }
    context.print(lines, || {
        let mut object = scored.json();
        object["stop"] = json!(stop.to_string());
        object["interrupted"] = json!(matches!(stop, Stop::Interrupted(_)));
        object["limits"] = json!(limits);
        object["notes"] = json!(outcome.notes);
        object["steps"] = json!(outcome.steps);
        object
    })?;
    let mut summary: Vec<_> = outcome.notes.iter().map(|note| format!("note: {note}")).collect();
    summary.extend(report::fault_lines(&outcome.faults, "candidate rules"));
    summary.extend(scored.lines(report::LISTED));
    summary.push(format!("stopped: {stop}"));
    summary.extend(
        limits.iter().filter(|_| !evaluation.wrong.is_empty()).map(|limit| format!("limit: {limit}")),
    );
    note(summary.join("\n"));
    if !failed {
        return Ok(());
    }
    let what = match (exact, theory.clauses.is_empty()) {
        (false, _) => "no rule covers enough positives to be worth its length and its errors",
        (true, true) => "no program gets every example right",
        (true, false) => "no program gets every example right; the best one is printed as comments",
    };
    let advice = match stop {
        Stop::Interrupted(_) => "Allow more time",
        Stop::Exhausted => "Check the labels, and that the background and the bias can express the target",
        _ => "Check the labels, the background and the bias, or raise --effort",
    };
    Err(Failure::NoResult(format!(
        "nothing was learned: {what}. {advice}; --negation and --invention allow more rules."
    )))
}

fn show_folds(
    terms: &Terms,
    results: &CrossValidation,
    wanted: usize,
    context: &Context,
) -> Result<(), Failure> {
    let (pooled, results) = (results.pooled(), &results.folds);
    let lines = results.iter().zip(1..).map(|((theory, confusion), number)| {
        format!("fold {number}: {} literals, {}", theory.size(), report::scores_line(confusion))
    });
    context.print(lines.chain(report::confusion_lines(&pooled)).map(|line| format!("% {line}")), || {
        let fold = |(theory, confusion): &(Theory, _)| {
            let scores = report::confusion_json(confusion);
            json!({ "program": theory.lines(terms), "literals": theory.size(), "scores": scores })
        };
        json!({ "folds": Vec::from_iter(results.iter().map(fold)), "scores": report::confusion_json(&pooled) })
    })?;
    match context.deadline.check() {
        Err(cause) if results.len() < wanted => {
            Err(Failure::NoResult(format!("only {} of {wanted} folds are scored: {cause}", results.len())))
        }
        _ => Ok(()),
    }
}

fn show_settings(learner: &Learner, task: &Task, context: &Context) -> Result<(), Failure> {
    let (bias, limits) = (&task.bias, task.bias.limits);
    let settings = json!({
        "exact": learner.exact,
        "positive_weight": learner.positive_weight,
        "effort": learner.effort,
        "seed": learner.seed,
        "steps": learner.proof_steps,
        "recursion": bias.recursion,
        "invention": bias.invention,
        "negation": bias.negation,
        "exclude": bias.excluded,
        "max_vars": limits.max_vars,
        "max_body": limits.max_body,
        "max_depth": limits.max_depth,
        "min_positives": limits.min_positives,
        "max_negatives": limits.max_negatives,
        "min_precision": limits.min_precision,
    });
    let entries = settings.as_object().into_iter().flatten();
    let lines = entries.map(|(name, value)| {
        if value.is_null() { format!("% {name}: not set") } else { format!("% {name}: {value}") }
    });
    context.print(lines, || settings.clone())
}
