//! Compiling predicates to the code of a register machine. It reads the store and adds nothing to it.

mod body;
mod clause;
mod code;
mod operands;
mod switch;

pub use body::Inline;
use clause::Entry;
pub use code::{
    Arg, Callee, Candidate, Exit, Kind, Label, NOWHERE, Op, Outcomes, Procedure, Register, Source, Step, Test,
};
use switch::Switch;

use super::heap::Cell;
use super::program::{Rule, Segment};
use crate::collections::IndexSet;
use crate::term::{Symbol, Term, Terms};

/// Among rules, a run of up to this many facts is compiled and indexed with them. A longer one has its own indexes.
const FEW_FACTS: usize = 32;

/// A procedure under construction.
struct Assembler {
    procedure: Procedure,
    callees: IndexSet<Callee>,
    /// The name that marks a call as one to explain.
    explaining: Option<Symbol>,
}

impl Assembler {
    fn new(arity: usize, explaining: Option<Symbol>) -> Self {
        let procedure = Procedure { ops: vec![Op::Fail], arity, registers: arity, ..Procedure::default() };
        Self { procedure, callees: IndexSet::default(), explaining }
    }

    fn finish(mut self, terms: &Terms, clauses: &[(Label, &[Term])]) -> Procedure {
        self.procedure.index(terms, clauses);
        Procedure { callees: self.callees.into_iter().collect(), ..self.procedure }
    }
}

/// The code of a predicate. When `explaining`, its rules have one more argument than its facts.
pub fn predicate(terms: &Terms, arity: usize, segments: &[Segment], explaining: Option<Symbol>) -> Procedure {
    let mut out = Assembler::new(arity + usize::from(explaining.is_some()), explaining);
    let mut clauses = vec![];
    for (index, segment) in segments.iter().enumerate() {
        let entry = |last| if last && index + 1 == segments.len() { Entry::Last } else { Entry::Contested };
        let mut add = |head, body, variables, last| {
            clauses.push((out.clause(terms, head, body, variables, entry(last)), head));
        };
        match segment {
            &Segment::Rule(Rule { head, body, variables }) => add(terms.args(head), body, variables, true),
            Segment::Facts(facts) if facts.len() <= FEW_FACTS && explaining.is_none() => {
                let rows = facts.rows().zip(1..);
                rows.for_each(|(row, count)| add(row, Term::atom(Symbol::TRUE), 0, count == facts.len()));
            }
            Segment::Facts(_) => {
                let ops = &mut out.procedure.ops;
                clauses.push((ops.len() as Label, &[]));
                let (left, right) = (Source::register(arity as Register), Source::constant(Cell::NIL));
                ops.extend(explaining.map(|_| Op::Unify { left, right }));
                ops.extend([Op::Neck, Op::Scan { segment: index as u32 }]);
            }
        }
    }
    out.finish(terms, &clauses)
}

/// The code of a goal whose first `arity` variables are passed in registers, followed by the level for its cuts.
pub fn goal(terms: &Terms, arity: usize, body: Term, explaining: Option<Symbol>) -> Procedure {
    let mut out = Assembler::new(arity + 1, explaining);
    let head = Vec::from_iter((0..arity).map(Term::var));
    let start = out.clause(terms, &head, body, arity.max(terms.variable_bound(body)), Entry::Goal);
    out.finish(terms, &[(start, &[])])
}
