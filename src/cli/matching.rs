use std::path::{Path, PathBuf};

use hornwood::Budget;
use hornwood::pattern::{Matcher, Semantics, dot};
use hornwood::syntax::{Diagnostic, Source};
use hornwood::term::{Term, Terms};
use serde_json::{Map, Value, json};

use crate::common::{Context, Failure, replace_file};

/// Match a tree pattern against a tree
///
/// Prints `Variable = value.` for each variable, or `true.` if there is none. If there is no match, it prints
/// nothing and exits with status 1.
#[derive(clap::Args)]
#[command(after_help = "Example: hornwood match --semantics onto 'f(X, g(X))' 'f(g(a), a)'")]
pub struct Args {
    /// How the children of a node correspond
    #[arg(long, value_name = "S")]
    semantics: Semantics,
    /// Another semantics for one label, such as plus=onto; may be repeated
    #[arg(long, value_name = "LABEL=S", value_parser = label, allow_hyphen_values = true)]
    label: Vec<(String, Semantics)>,
    /// A Prolog term
    #[arg(allow_negative_numbers = true)]
    pattern: String,
    /// A Prolog term; any variables in it count as constants
    #[arg(allow_negative_numbers = true)]
    tree: String,
    /// The most steps to take
    #[arg(long, value_name = "N", default_value_t = Budget::default().steps)]
    steps: u64,
    /// Draw the pattern and the tree in this Graphviz file
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
}

fn label(text: &str) -> Result<(String, Semantics), String> {
    let (name, semantics) =
        text.rsplit_once('=').ok_or("give a label, = and a semantics, such as plus=onto")?;
    Ok((name.into(), clap::ValueEnum::from_str(semantics, true)?))
}

/// Draws a forest, if a file was named for it.
pub fn draw(terms: &Terms, forest: &[Term], file: Option<&Path>) -> Result<(), Diagnostic> {
    let Some(file) = file else { return Ok(()) };
    replace_file(file, &dot(terms, forest)).map_err(|error| Diagnostic::about(file.display(), error))
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut terms = Terms::new();
    let (pattern, names) = Source::new("pattern", args.pattern).term(&mut terms)?;
    let (tree, tree_names) = Source::new("tree", args.tree).term(&mut terms)?;
    draw(&terms, &[pattern, tree], args.dot.as_deref())?;
    let budget = Budget::of(args.steps).until(&context.deadline);
    let mut matcher = Matcher::new(args.semantics).with_budget(budget);
    for (name, semantics) in &args.label {
        matcher = matcher.with_label(terms.symbol(name), *semantics);
    }
    // Status 1 means no, so an unknown answer is an error.
    let found =
        matcher.find(&mut terms, pattern, tree).map_err(|why| format!("the answer is unknown: {why}"))?;
    let Some(theta) = found else {
        context.print([""; 0], || json!({ "match": false }))?;
        return Err(Failure::NoResult("no match".into()));
    };
    let named = names.iter().enumerate().filter(|(_, name)| *name != "_");
    let show = |value| terms.display(value).with_names(&tree_names);
    let bindings: Vec<_> =
        named.filter_map(|(number, name)| Some((name, show(theta.get(number)?)))).collect();
    let lines =
        bindings.iter().map(|(name, value)| format!("{name} = {}", value.clone().as_operand(699).with_dot()));
    context.print(lines.chain(bindings.is_empty().then(|| "true.".into())), || {
        let text = bindings.iter().map(|(name, value)| (name.to_string(), Value::from(value.to_string())));
        json!({ "match": true, "substitution": Map::from_iter(text) })
    })
}
