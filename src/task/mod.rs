//! Learning tasks: background knowledge, examples and bias, and the formats that hold them.
//!
//! ```
//! use hornwood::syntax::Source;
//! use hornwood::task::Task;
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let text = "father(john, mary).  pos(parent(john, mary)).  neg(parent(mary, john)).";
//! let task = Task::read(&mut terms, &Source::new("task.pl", text))?;
//! assert_eq!(task.examples.len(), 2);
//! # Ok::<(), hornwood::syntax::Diagnostics>(())
//! ```

mod aleph;
mod bias;
mod example;
mod load;
mod normalize;
mod popper;
mod sorter;
mod table;

pub use bias::{Bias, Limits, Overrides};
pub(crate) use bias::{Flow, Mode, Place};
pub use example::Example;
pub use load::Inputs;
pub use table::{Cell, Layout, Table};

use crate::Deadline;
use crate::prove::Program;
use crate::syntax::{Diagnostic, Operators, Reader, Source};
use crate::term::{Symbol, Term, Terms};

/// What to learn, and from what.
#[derive(Clone, Debug)]
pub struct Task {
    /// The facts and rules that learned clauses may call.
    pub background: Program,
    /// The examples.
    pub examples: Vec<Example>,
    /// Which clauses may be learned. Whatever it leaves open is inferred.
    pub bias: Bias,
    /// What was ignored or looked wrong in the files.
    pub warnings: Vec<Diagnostic>,
    /// The bodies of the integrity constraints, `false :- Body`, each of which calls a target.
    pub(crate) constraints: Vec<Term>,
    operators: Operators,
    rewrites: Vec<crate::rewrite::Rule>,
}

impl Task {
    /// Reads one term, such as a goal, with the operators that the task declares.
    pub fn parse(&self, terms: &mut Terms, text: &str) -> Result<Term, Diagnostic> {
        Reader::new(&Source::new("goal", text), &mut self.operators.clone()).read_only(terms)
    }

    /// A goal, `Atom` or `Atom :- Facts`, as a positive example in normal form under the task's rewrite rules.
    pub fn example(&self, terms: &mut Terms, goal: Term, deadline: &Deadline) -> Result<Example, Diagnostic> {
        let example = match terms.parts(goal) {
            Some((Symbol::NECK, [_, _])) => Example::new(terms, goal, true),
            _ => Example { atom: goal, positive: true, facts: vec![] },
        };
        let normal = self.normalized(terms, vec![example], deadline);
        Ok(normal.map_err(|cause| Diagnostic::about("goal", cause))?.remove(0))
    }

    /// Lays a run's options over what the files declare. It fails if they exclude a predicate that is not there.
    pub fn override_bias(&mut self, terms: &Terms, overrides: Overrides) -> Result<(), Diagnostic> {
        let Overrides { negation, invention, recursion, max_vars, max_body, exclude } = overrides;
        if let Some((unknown, advice)) = undefined(terms, &self.background, &exclude).next() {
            let message = format!("the background has no `{unknown}`{advice}");
            return Err(Diagnostic::about("exclude", message));
        }
        let bias = &mut self.bias;
        bias.negation |= negation;
        bias.invention |= invention;
        bias.recursion = recursion.or(bias.recursion);
        bias.limits.max_vars = max_vars.or(bias.limits.max_vars);
        bias.limits.max_body = max_body.or(bias.limits.max_body);
        bias.excluded.extend(exclude);
        Ok(())
    }
}

/// The names that no predicate of the background has, each with advice as from [`did_you_mean`].
fn undefined<'a>(
    terms: &'a Terms,
    background: &'a Program,
    names: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = (&'a String, String)> {
    let known = || background.predicates().map(|functor| terms.name(functor.name));
    let unknown = names.into_iter().filter(move |&name| known().all(|known| known != name));
    unknown.map(move |name| (name, did_you_mean(name, known())))
}

/// Suggests the known name that a misspelt one is nearest to, as the end of a message.
pub(crate) fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let distances = known.into_iter().map(|known| (strsim::osa_distance(name, known), known));
    match distances.min() {
        Some((distance, nearest)) if distance <= 1 + name.len() / 5 => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}
