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
mod table;

pub use bias::{Bias, Limits};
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
    operators: Operators,
    rewrites: Vec<crate::rewrite::Rule>,
}

impl Task {
    /// Reads one term, such as a goal, with the operators that the task declares.
    pub fn parse(&self, terms: &mut Terms, text: &str) -> Result<Term, Diagnostic> {
        Reader::new(&Source::new("goal", text), &mut self.operators.clone()).read_only(terms)
    }

    /// Readies a goal for `program`, as examples are: in normal form under the task's rewrite rules and, if
    /// it is `Atom :- Facts`, with a copy of the program that has those facts.
    pub fn pose(
        &self,
        terms: &mut Terms,
        goal: Term,
        program: &Program,
        deadline: &Deadline,
    ) -> Result<(Term, Option<Program>), Diagnostic> {
        let example = match terms.parts(goal) {
            Some((Symbol::NECK, [_, _])) => Example::new(terms, goal, true),
            _ => Example { atom: goal, positive: true, facts: vec![] },
        };
        let normal = self.normalized(terms, vec![example], deadline);
        let example = &normal.map_err(|cause| Diagnostic::about("goal", cause))?[0];
        Ok((example.atom, (!example.facts.is_empty()).then(|| example.context(terms, program))))
    }
}

/// Suggests the known name that a misspelt one is nearest to, as the end of a message.
pub(crate) fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let distances = known.into_iter().map(|known| (strsim::osa_distance(name, known), known));
    match distances.min() {
        Some((distance, nearest)) if distance <= 1 + name.len() / 5 => format!("; did you mean `{nearest}`?"),
        _ => String::new(),
    }
}
