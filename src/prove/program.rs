//! The clauses of a program, by predicate.

use std::sync::{Arc, OnceLock};

use super::builtins::{self, Builtin};
use super::graph::Graph;
use super::{Loader, Relation};
use crate::collections::{HashMap, IndexMap};
use crate::syntax::{Diagnostics, Source};
use crate::term::{Clause, Functor, Symbol, Term, Terms, Unfolded};

/// A clause that is not a ground fact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub head: Term,
    pub body: Term,
    pub variables: usize,
}

/// A stretch of a predicate's clauses.
#[derive(Clone, Debug)]
pub(super) enum Segment {
    Facts(Arc<Relation>),
    Rule(Rule),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Predicate {
    pub segments: Vec<Segment>,
    /// Whether a `table` directive names it.
    pub tabled: bool,
    /// The cells of the facts added since the last segment.
    unsealed: Vec<Term>,
}

impl Predicate {
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.segments.iter().filter_map(|segment| match segment {
            Segment::Rule(rule) => Some(rule),
            Segment::Facts(_) => None,
        })
    }

    fn seal(&mut self, arity: usize) {
        if !self.unsealed.is_empty() {
            self.segments
                .push(Segment::Facts(Arc::new(Relation::new(arity, std::mem::take(&mut self.unsealed)))));
        }
    }
}

/// What a name that the program does not define may mean.
#[derive(Debug)]
pub(super) enum System {
    Builtin(Builtin),
    Library(Predicate),
}

/// Facts and rules, with the built-in predicates.
///
/// A clone shares the facts and their indexes.
#[derive(Clone, Debug)]
pub struct Program {
    pub(super) predicates: IndexMap<Functor, Predicate>,
    pub(super) system: Arc<HashMap<Functor, System>>,
    graph: OnceLock<Arc<Graph>>,
}

impl Program {
    /// A program with no clauses of its own.
    pub fn new(terms: &mut Terms) -> Self {
        let mut library =
            Self { predicates: IndexMap::default(), system: Arc::default(), graph: OnceLock::new() };
        let text = Source::new("library.pl", include_str!("library.pl"));
        for (clause, _) in text.terms(terms).expect("the library is valid Prolog") {
            library.insert(terms, clause);
        }
        library.seal();
        let written =
            library.predicates.drain(..).map(|(functor, predicate)| (functor, System::Library(predicate)));
        let native = builtins::all(terms).map(|(functor, builtin)| (functor, System::Builtin(builtin)));
        library.system = Arc::new(written.chain(native).collect());
        library
    }

    /// Reads a program, dropping any warnings. [`Task`](crate::task::Task) reads files and keeps them.
    pub fn consult(terms: &mut Terms, source: &Source) -> Result<Self, Diagnostics> {
        let mut loader = Loader::new(terms, crate::Deadline::default());
        loader.consult(terms, source, None, &mut ())?;
        Ok(loader.finish(|_| false)?.0)
    }

    /// This program with more clauses after its own. A clause whose head is no goal is left out.
    pub fn with_clauses<'a>(&self, terms: &mut Terms, clauses: impl IntoIterator<Item = &'a Clause>) -> Self {
        let mut program = self.clone();
        for clause in clauses {
            let clause = clause.to_term(terms);
            program.insert(terms, clause);
        }
        program.seal();
        program
    }

    /// Has the predicate's answers kept in tables, as `:- table` does.
    pub(crate) fn table(&mut self, functor: Functor) {
        let index = self.declare(functor);
        self.predicates[index].tabled = true;
        self.graph.take();
    }

    /// Replaces the arguments of the facts, of the rules' heads, and of their calls to the program's own predicates.
    pub(crate) fn try_map_values<E>(
        &mut self,
        terms: &mut Terms,
        mut replace: impl FnMut(&mut Terms, Term) -> Result<Term, E>,
    ) -> Result<(), E> {
        let own: crate::collections::HashSet<Functor> = self.predicates().collect();
        for (functor, predicate) in &mut self.predicates {
            for segment in &mut predicate.segments {
                match segment {
                    Segment::Facts(facts) => {
                        let cells = facts
                            .rows()
                            .flatten()
                            .map(|&value| replace(terms, value))
                            .collect::<Result<_, E>>()?;
                        *facts = Arc::new(Relation::new(functor.arity, cells));
                    }
                    Segment::Rule(rule) => {
                        rule.head = terms.try_map_args(rule.head, &mut replace)?;
                        rule.body =
                            terms.try_unfold(rule.body, |terms, goal, goals| match terms.functor(goal) {
                                Some(control) if is_control(control) => {
                                    goals.extend_from_slice(terms.args(goal));
                                    Ok(Unfolded::Node(control.name))
                                }
                                Some(callee) if own.contains(&callee) => {
                                    terms.try_map_args(goal, &mut replace).map(Unfolded::Leaf)
                                }
                                _ => Ok(Unfolded::Leaf(goal)),
                            })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Drops a predicate's clauses. It stays declared.
    pub(crate) fn clear(&mut self, functor: Functor) {
        if let Some(predicate) = self.predicates.get_mut(&functor) {
            predicate.segments.clear();
            self.graph.take();
        }
    }

    /// Whether the program itself has a clause for the predicate.
    pub fn has_clauses(&self, functor: Functor) -> bool {
        self.predicates.get(&functor).is_some_and(|predicate| !predicate.segments.is_empty())
    }

    /// The predicates that the program defines or declares, in order of appearance.
    pub fn predicates(&self) -> impl Iterator<Item = Functor> {
        self.predicates.keys().copied()
    }

    /// Whether a call to the predicate is no error.
    pub fn defines(&self, functor: Functor) -> bool {
        self.predicates.contains_key(&functor) || self.system.contains_key(&functor) || is_control(functor)
    }

    /// The predicate's facts, if it has nothing but ground facts.
    pub(crate) fn facts(&self, functor: Functor) -> Option<&Arc<Relation>> {
        match &self.predicates.get(&functor)?.segments[..] {
            [Segment::Facts(relation)] => Some(relation),
            _ => None,
        }
    }

    /// Whether the predicate's answers are a finite table of ground facts, however it is called.
    pub(crate) fn is_tabular(&self, terms: &Terms, functor: Functor) -> bool {
        self.predicates.get_index_of(&functor).is_some_and(|index| self.graph(terms).tabular[index])
    }

    /// The predicates that call any of `callees`, directly or not, and `callees` themselves.
    pub(crate) fn callers(&self, terms: &Terms, callees: &[Functor]) -> Vec<Functor> {
        let starts = callees.iter().filter_map(|callee| self.predicates.get_index_of(callee));
        let callers = self.graph(terms).callers(starts);
        callers.into_iter().filter_map(|index| Some(*self.predicates.get_index(index)?.0)).collect()
    }

    pub(super) fn graph(&self, terms: &Terms) -> &Graph {
        self.graph.get_or_init(|| Arc::new(Graph::new(terms, self)))
    }

    /// Makes a call to the predicate fail, rather than raise an error, while it has no clauses.
    pub(crate) fn declare(&mut self, functor: Functor) -> usize {
        let entry = self.predicates.entry(functor);
        let index = entry.index();
        if let indexmap::map::Entry::Vacant(vacant) = entry {
            vacant.insert(Predicate::default());
            self.graph.take();
        }
        index
    }

    /// Adds a ground fact to the predicate at `index`. It counts once the program is sealed.
    #[inline]
    pub(super) fn insert_fact(&mut self, index: usize, args: &[Term]) {
        self.predicates[index].unsealed.extend_from_slice(args);
    }

    pub(super) fn insert(&mut self, terms: &Terms, clause: Term) {
        let (head, body) = match terms.parts(clause) {
            Some((Symbol::NECK, &[head, body])) => (head, body),
            _ => (clause, Term::atom(Symbol::TRUE)),
        };
        let Some(functor) = terms.functor(head) else { return };
        let index = self.declare(functor);
        if head == clause && head.is_compound() && head.is_ground() {
            return self.insert_fact(index, terms.args(head));
        }
        let predicate = &mut self.predicates[index];
        predicate.seal(functor.arity);
        predicate.segments.push(Segment::Rule(Rule { head, body, variables: terms.variable_bound(clause) }));
        self.graph.take();
    }

    pub(super) fn seal(&mut self) {
        self.predicates.iter_mut().for_each(|(functor, predicate)| predicate.seal(functor.arity));
    }
}

/// The constructs that the machine runs itself, whatever a program says.
pub(super) fn is_control(Functor { name, arity }: Functor) -> bool {
    match name {
        Symbol::TRUE | Symbol::CUT => arity == 0,
        Symbol::NOT => arity == 1,
        Symbol::COMMA | Symbol::SEMICOLON | Symbol::BAR | Symbol::ARROW | Symbol::SOFT_ARROW => arity == 2,
        _ => false,
    }
}
