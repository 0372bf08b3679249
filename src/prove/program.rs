//! The clauses of a program, by predicate.

use std::sync::{Arc, OnceLock};

use super::builtins::System;
use super::compile::{self, Procedure};
use super::graph::Graph;
use super::{Loader, Relation};
use crate::collections::{IndexMap, IndexSet};
use crate::syntax::{Diagnostics, Source};
use crate::term::{Clause, Functor, Symbol, Term, Terms, Unfolded};

/// A program that has been extended this often is flattened, to keep look-ups short.
const MAX_LAYERS: usize = 8;

/// A clause that is not a ground fact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    pub head: Term,
    pub body: Term,
    pub variables: usize,
}

impl Rule {
    pub fn new(terms: &Terms, clause: Term) -> Self {
        let (head, body) = match terms.parts(clause) {
            Some((Symbol::NECK, &[head, body])) => (head, body),
            _ => (clause, Term::atom(Symbol::TRUE)),
        };
        Self { head, body, variables: terms.variable_bound(clause) }
    }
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
    /// Whether a `dynamic` directive names it.
    pub dynamic: bool,
    /// The cells of the facts added since the last segment.
    unsealed: Vec<Term>,
    code: OnceLock<Arc<Procedure>>,
}

impl Predicate {
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.segments.iter().filter_map(|segment| match segment {
            Segment::Rule(rule) => Some(rule),
            Segment::Facts(_) => None,
        })
    }

    /// Its code, which is compiled on the first call.
    pub fn code(&self, terms: &Terms, arity: usize) -> Arc<Procedure> {
        Arc::clone(self.code.get_or_init(|| Arc::new(compile::predicate(terms, arity, &self.segments, None))))
    }

    pub fn add(&mut self, terms: &Terms, rule: Rule) {
        let args = terms.args(rule.head);
        if !args.is_empty() && rule.head.is_ground() && rule.body == Term::atom(Symbol::TRUE) {
            self.unsealed.extend_from_slice(args);
        } else {
            self.seal(args.len());
            self.segments.push(Segment::Rule(rule));
            self.code.take();
        }
    }

    pub fn seal(&mut self, arity: usize) {
        if !self.unsealed.is_empty() {
            self.segments
                .push(Segment::Facts(Arc::new(Relation::new(arity, std::mem::take(&mut self.unsealed)))));
            self.code.take();
        }
    }
}

/// Predicates that add to those of the layers below, or replace them.
#[derive(Clone, Debug, Default)]
struct Layer {
    predicates: IndexMap<Functor, Predicate>,
    below: Option<Arc<Layer>>,
    /// Whether all its facts are in segments, so that it can lie below another.
    sealed: bool,
}

/// Facts and rules, with the built-in predicates.
///
/// Cloning or extending a program takes no time in proportion to its size: the copies share their facts, indexes
/// and compiled code, across threads too.
#[derive(Clone, Debug)]
pub struct Program {
    top: Arc<Layer>,
    pub(super) system: Arc<System>,
    graph: Arc<OnceLock<Graph>>,
}

impl Program {
    /// A program with no clauses of its own.
    pub fn new(terms: &mut Terms) -> Self {
        Self { top: Arc::default(), system: Arc::new(System::new(terms)), graph: Arc::default() }
    }

    /// Reads a program, dropping any warnings. [`Task`](crate::task::Task) reads files and keeps them.
    pub fn consult(terms: &mut Terms, source: &Source) -> Result<Self, Diagnostics> {
        let mut loader = Loader::new(terms, crate::Deadline::default());
        loader.consult(terms, source, None, &mut ())?;
        Ok(loader.finish(|_| false)?.0)
    }

    /// This program with more clauses after its own. A clause whose head is no goal is left out.
    pub fn with_clauses<'a>(&self, terms: &mut Terms, clauses: impl IntoIterator<Item = &'a Clause>) -> Self {
        let top = match self.layers().count() {
            ..MAX_LAYERS if self.top.sealed => {
                Layer { below: Some(Arc::clone(&self.top)), ..Layer::default() }
            }
            _ => self.flattened(),
        };
        let mut program = Self { top: Arc::new(top), ..self.clone() };
        for clause in clauses {
            let clause = clause.to_term(terms);
            program.insert(terms, clause);
        }
        program.seal();
        program
    }

    /// Whether the program itself has a clause for the predicate.
    pub fn has_clauses(&self, functor: Functor) -> bool {
        self.predicate(functor).is_some_and(|predicate| !predicate.segments.is_empty())
    }

    /// The predicates that the program defines or declares, in order of appearance.
    pub fn predicates(&self) -> impl Iterator<Item = Functor> {
        let layers = Vec::from_iter(self.layers());
        IndexSet::from_iter(layers.into_iter().rev().flat_map(|layer| layer.predicates.keys().copied()))
            .into_iter()
    }

    /// Whether a call to the predicate is no error.
    pub fn defines(&self, functor: Functor) -> bool {
        self.predicate(functor).is_some() || self.system.get(functor).is_some() || is_control(functor)
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::successors(Some(&*self.top), |layer| layer.below.as_deref())
    }

    fn flattened(&self) -> Layer {
        let predicates =
            self.predicates().filter_map(|functor| Some((functor, self.predicate(functor)?.clone())));
        Layer { predicates: predicates.collect(), below: None, sealed: self.top.sealed }
    }

    pub(super) fn predicate(&self, functor: Functor) -> Option<&Predicate> {
        self.layers().find_map(|layer| layer.predicates.get(&functor))
    }

    /// The position of a predicate in the top layer, where it is declared or copied if need be.
    pub(super) fn open(&mut self, functor: Functor) -> usize {
        self.top.predicates.get_index_of(&functor).unwrap_or_else(|| {
            let below = self.predicate(functor).cloned();
            if below.is_none() {
                self.forget_graph();
            }
            Arc::make_mut(&mut self.top).predicates.insert_full(functor, below.unwrap_or_default()).0
        })
    }

    pub(super) fn predicate_mut(&mut self, functor: Functor) -> &mut Predicate {
        let index = self.open(functor);
        &mut Arc::make_mut(&mut self.top).predicates[index]
    }

    fn forget_graph(&mut self) {
        match Arc::get_mut(&mut self.graph) {
            Some(graph) => _ = graph.take(),
            None => self.graph = Arc::default(),
        }
    }

    /// Makes a call to the predicate fail, rather than raise an error, while it has no clauses.
    pub(crate) fn declare(&mut self, functor: Functor) {
        if self.predicate(functor).is_none() {
            self.open(functor);
        }
    }

    /// Has the predicate's answers kept in tables, as `:- table` does.
    pub(crate) fn table(&mut self, functor: Functor) {
        self.predicate_mut(functor).tabled = true;
    }

    /// Drops a predicate's clauses. It stays declared.
    pub(crate) fn clear(&mut self, functor: Functor) {
        if self.predicate(functor).is_some() {
            let predicate = self.predicate_mut(functor);
            (predicate.segments, predicate.code) = Default::default();
            self.forget_graph();
        }
    }

    /// Adds a ground fact to the predicate that [`Self::open`] put at `index`. It counts once the program is sealed.
    #[inline]
    pub(super) fn insert_fact(&mut self, index: usize, args: &[Term]) {
        let top = Arc::make_mut(&mut self.top);
        top.predicates[index].unsealed.extend_from_slice(args);
        top.sealed = false;
    }

    /// Appends a table of ground facts, row by row, to a predicate that has arguments.
    pub(crate) fn add_facts(&mut self, functor: Functor, cells: Vec<Term>) {
        let predicate = self.predicate_mut(functor);
        predicate.seal(functor.arity);
        predicate.unsealed = cells;
        predicate.seal(functor.arity);
    }

    pub(super) fn insert(&mut self, terms: &Terms, clause: Term) {
        let rule = Rule::new(terms, clause);
        if let Some(functor) = terms.functor(rule.head) {
            self.predicate_mut(functor).add(terms, rule);
            Arc::make_mut(&mut self.top).sealed = false;
            if rule.head != clause || !clause.is_ground() {
                self.forget_graph();
            }
        }
    }

    pub(super) fn seal(&mut self) {
        let top = Arc::make_mut(&mut self.top);
        top.predicates.iter_mut().for_each(|(functor, predicate)| predicate.seal(functor.arity));
        top.sealed = true;
    }

    /// Replaces the arguments of the facts, of the rules' heads, and of their calls to the program's own predicates.
    pub(crate) fn try_map_values<E>(
        &mut self,
        terms: &mut Terms,
        mut replace: impl FnMut(&mut Terms, Term) -> Result<Term, E>,
    ) -> Result<(), E> {
        let mut layer = self.flattened();
        for (functor, predicate) in &mut layer.predicates {
            predicate.code.take();
            for segment in &mut predicate.segments {
                match segment {
                    Segment::Facts(facts) => {
                        let cells = facts.rows().flatten().map(|&value| replace(terms, value));
                        *facts = Arc::new(Relation::new(functor.arity, cells.collect::<Result<_, E>>()?));
                    }
                    Segment::Rule(rule) => {
                        rule.head = terms.try_map_args(rule.head, &mut replace)?;
                        rule.body =
                            terms.try_unfold(rule.body, |terms, goal, goals| match terms.functor(goal) {
                                Some(control) if is_control(control) => {
                                    goals.extend_from_slice(terms.args(goal));
                                    Ok(Unfolded::Node(control.name))
                                }
                                Some(callee) if self.predicate(callee).is_some() => {
                                    terms.try_map_args(goal, &mut replace).map(Unfolded::Leaf)
                                }
                                _ => Ok(Unfolded::Leaf(goal)),
                            })?;
                    }
                }
            }
        }
        self.top = Arc::new(layer);
        Ok(())
    }

    /// The predicate's facts, if it has nothing but ground facts.
    pub(crate) fn facts(&self, functor: Functor) -> Option<&Arc<Relation>> {
        match &self.predicate(functor)?.segments[..] {
            [Segment::Facts(relation)] => Some(relation),
            _ => None,
        }
    }

    /// Whether the predicate's answers are a finite table of ground facts, however it is called.
    pub(crate) fn is_tabular(&self, terms: &Terms, functor: Functor) -> bool {
        self.graph(terms).is_tabular(functor)
    }

    /// The predicates that call any of `callees`, directly or not, and `callees` themselves.
    pub(crate) fn callers(&self, terms: &Terms, callees: &[Functor]) -> Vec<Functor> {
        self.graph(terms).callers(callees)
    }

    pub(super) fn graph(&self, terms: &Terms) -> &Graph {
        self.graph.get_or_init(|| Graph::new(terms, self))
    }
}

/// The constructs that the compiler deals with itself, whatever a program says.
pub(super) fn is_control(Functor { name, arity }: Functor) -> bool {
    match name {
        Symbol::TRUE | Symbol::CUT => arity == 0,
        Symbol::NOT => arity == 1,
        Symbol::COMMA | Symbol::SEMICOLON | Symbol::BAR | Symbol::ARROW | Symbol::SOFT_ARROW => arity == 2,
        _ => false,
    }
}
