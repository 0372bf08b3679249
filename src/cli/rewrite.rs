use std::path::{Path, PathBuf};

use hornwood::oracle::{ClassOracle, Counts};
use hornwood::rewrite::{self, Budget, Cause, LearnError, Limits, Normalizer, Signature, Theory, Verdict};
use hornwood::syntax::{Diagnostic, Source};
use hornwood::term::Terms;
use serde_json::json;

use crate::common::{Context, Failure, note};
use crate::identify::teacher::{QueryOptions, failure};

/// Normalise terms, and check, complete or learn rewrite systems
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Normalize(Normalize),
    Check(Check),
    Complete(Complete),
    Equal(Equal),
    Learn(Learn),
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let terms = &mut Terms::new();
    match args.command {
        Command::Normalize(args) => normalize(args, terms, context),
        Command::Check(args) => check(args, terms, context),
        Command::Complete(args) => complete(args, terms, context),
        Command::Equal(args) => equal(args, terms, context),
        Command::Learn(args) => learn(args, terms, context),
    }
}

fn read(path: &Path, terms: &mut Terms) -> Result<Theory, Failure> {
    Ok(Theory::read(&Source::read(path)?, terms)?)
}

/// Refuses equations, which have no direction to rewrite in.
fn directed(theory: Theory, path: &Path) -> Result<Theory, Diagnostic> {
    let advice = "it has equations; write `->` for `=`, or turn them into rules with `rewrite complete`";
    if theory.equations.is_empty() { Ok(theory) } else { Err(Diagnostic::about(path.display(), advice)) }
}

fn budget(steps: u64, context: &Context) -> Budget {
    Budget { steps, seed: context.seed, deadline: context.deadline.clone() }
}

fn print_verdict(verdict: &Verdict, terms: &Terms, context: &Context) -> Result<(), Failure> {
    let Verdict { answer, reason, witness } = verdict;
    context.print([&answer.to_string()].into_iter().chain(reason), || {
        let witness = Vec::from_iter(witness.iter().map(|&term| terms.display(term).to_string()));
        json!({ "answer": answer.to_string(), "reason": reason, "witness": witness })
    })
}

/// Print the normal form of each `?- term.` in a file of rules
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite normalize examples/peano.pl")]
struct Normalize {
    file: PathBuf,
    /// Show each step on standard error
    #[arg(long)]
    trace: bool,
    /// The most steps for each term
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    steps: u64,
    /// The most working memory, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().megabytes)]
    memory: usize,
}

fn normalize(args: Normalize, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let Theory { rules, queries, .. } = directed(read(&args.file, terms)?, &args.file)?;
    if queries.is_empty() {
        return Err(Diagnostic::about(args.file.display(), "it has no `?- term.` to normalise").into());
    }
    let limits = Limits { steps: args.steps, megabytes: args.memory, deadline: context.deadline.clone() };
    let mut normalizer = Normalizer::new(terms, &rules).with_limits(limits);
    let mut forms = vec![];
    let outcome = queries.iter().try_for_each(|&query| {
        let form = if args.trace {
            note(format_args!("   {}", terms.display(query)));
            normalizer.trace(terms, query, |terms, step| {
                let rule = rules[step.rule].to_text(terms);
                note(format_args!("-> {}    % {rule}", terms.display(step.result)));
            })
        } else {
            normalizer.normalize(terms, query)
        };
        form.map(|form| forms.push(form))
    });
    let lines = || forms.iter().map(|&form| terms.display(form));
    context.print(lines(), || {
        json!({ "normal_forms": Vec::from_iter(lines().map(|form| form.to_string())), "steps": normalizer.steps() })
    })?;
    outcome.map_err(|error| {
        let advice = match error.cause {
            Cause::Steps => "\nIf the rules do terminate, raise --steps.",
            Cause::Memory => "\nIf the rules do terminate, raise --memory.",
            _ => "",
        };
        Failure::NoResult(format!("no normal form for query {}: {error}{advice}", forms.len() + 1))
    })
}

/// Check whether rules are confluent, or terminate
///
/// Prints YES, NO or MAYBE, and then the reason.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite check examples/peano.pl --termination")]
struct Check {
    /// Rules in Prolog syntax, or in the ARI format if the name ends in .ari
    file: PathBuf,
    /// Check termination instead of confluence
    #[arg(long)]
    termination: bool,
    /// How long to search, in counted steps
    #[arg(long, value_name = "N", default_value_t = Budget::check().steps)]
    steps: u64,
}

fn check(args: Check, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let (theory, improper) = Theory::read_leniently(&Source::read(&args.file)?, terms)?;
    let (rules, budget) = (directed(theory, &args.file)?.rules, budget(args.steps, context));
    if rules.is_empty() && improper.is_none() {
        note(format_args!("warning: {}", Diagnostic::about(args.file.display(), "it has no rules")));
    }
    let verdict = match (args.termination, improper) {
        (true, None) => rewrite::check_termination(terms, &rules, &budget),
        (true, Some(rule)) => Verdict::improper(&rule),
        (false, None) => rewrite::check_confluence(terms, &rules, &budget),
        (false, Some(rule)) => return Err(rule.into()),
    };
    print_verdict(&verdict, terms, context)
}

/// Turn equations and rules into a reduced convergent system, by Knuth–Bendix completion
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite complete examples/group.pl")]
struct Complete {
    file: PathBuf,
    /// How long to search, in counted steps
    #[arg(long, value_name = "N", default_value_t = Budget::completion().steps)]
    steps: u64,
}

fn complete(args: Complete, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let equations = read(&args.file, terms)?.as_equations();
    let equations =
        equations.ok_or(Diagnostic::about(args.file.display(), "conditional rules cannot be completed"))?;
    let completion = rewrite::complete(terms, &equations, &budget(args.steps, context))
        .map_err(|error| Failure::NoResult(format!("not completed: {error}")))?;
    let rules = Vec::from_iter(completion.rules.iter().map(|rule| rule.to_text(terms)));
    context.print(&rules, || json!({ "rules": rules, "reason": completion.reason }))?;
    note(completion.reason.join("\n"));
    Ok(())
}

/// Decide whether a file's equations and rules make two terms equal
///
/// Prints YES, NO or MAYBE, and then the reason. NO needs a convergent system, which is sought by completion.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood rewrite equal examples/group.pl 'i(X * Y)' 'i(Y) * i(X)'")]
struct Equal {
    file: PathBuf,
    #[arg(allow_hyphen_values = true)]
    left: String,
    #[arg(allow_hyphen_values = true)]
    right: String,
    /// How long to search, in counted steps
    #[arg(long, value_name = "N", default_value_t = Budget::completion().steps)]
    steps: u64,
}

fn equal(args: Equal, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let theory = read(&args.file, terms)?;
    let [left, right] = theory.parse(terms, [&args.left, &args.right])?;
    let verdict = rewrite::equal(terms, &theory, left, right, &budget(args.steps, context));
    print_verdict(&verdict, terms, context)
}

/// Learn a rewrite system from a teacher that names the class of any ground tree
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
#[command(
    after_help = "Example: hornwood rewrite learn --signature a/2,b/1,c/0,d/0 --target examples/leftmost.pl"
)]
struct Learn {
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
    #[arg(long, value_name = "N", default_value_t = 500)]
    max_classes: usize,
    /// The most random deeper trees with which to test that the teacher is a congruence
    #[arg(long, value_name = "N", default_value_t = 200)]
    checks: usize,
    #[command(flatten)]
    options: QueryOptions,
}

fn learn(args: Learn, terms: &mut Terms, context: &Context) -> Result<(), Failure> {
    let signature = Signature::parse(terms, &args.signature)?;
    if let Some(command) = &args.teacher {
        return learn_from(args.options.spawn(command, context)?, &signature, &args, terms, context);
    }
    let path = args.target.as_deref().ok_or("give --target or --teacher")?;
    let rules = directed(read(path, terms)?, path)?.rules;
    let limits = Limits { deadline: context.deadline.clone(), ..Limits::default() };
    learn_from(Normalizer::new(terms, &rules).with_limits(limits), &signature, &args, terms, context)
}

fn learn_from(
    teacher: impl ClassOracle,
    signature: &Signature,
    args: &Learn,
    terms: &mut Terms,
    context: &Context,
) -> Result<(), Failure> {
    let failed = |error| match error {
        LearnError::Oracle(cause) => failure(cause),
        LearnError::TooManyClasses(_) => Failure::NoResult(format!("stopped: {error}; see --max-classes")),
        LearnError::NoCongruence { .. } => error.into(),
    };
    let mut counts = Counts::default();
    let mut teacher = args.options.wrap(teacher, &mut counts, context)?;
    let learned = rewrite::learn(terms, signature, &mut teacher, args.max_classes).map_err(failed)?;
    let checks = learned.verify(terms, &mut teacher, args.checks, context.seed).map_err(failed)?;
    let rules = if args.generalize { learned.generalize(terms) } else { learned.rules() };
    let rules = Vec::from_iter(rules.iter().map(|rule| rule.to_text(terms)));
    let (classes, queries) = (learned.representatives().len(), learned.queries());
    context.print(
        &rules,
        || json!({ "rules": rules, "classes": classes, "queries": queries, "checks": checks }),
    )?;
    note(format_args!(
        "classes: {classes}, rules: {}, queries: {queries}, further checks: {checks}",
        rules.len()
    ));
    Ok(())
}
