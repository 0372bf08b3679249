//! Which predicates call which, and what follows for termination.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use super::Program;
use super::program::{Rule, is_control};
use crate::collections::IndexSet;
use crate::term::{Functor, Symbol, Term, Terms};

/// When the answers to a predicate's calls are kept in tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tabling {
    Never,
    /// Plain Prolog may well terminate, and `findall/3` would count the repeated answers that a table drops.
    UnlessCounted,
    LeftRecursive,
    Declared,
}

/// The call graph.
#[derive(Debug)]
pub(super) struct Graph {
    predicates: IndexSet<Functor>,
    calls: DiGraph<(), ()>,
    /// Whether one call with no argument bound gives the answers to every call, as ground facts.
    tabular: Vec<bool>,
    tabling: Vec<Tabling>,
}

/// The goals of a body in order, through control constructs and the common meta-calls.
pub(crate) fn goals(terms: &Terms, body: Term) -> Vec<Term> {
    let (mut goals, mut stack) = (vec![], vec![body]);
    while let Some(goal) = stack.pop() {
        goals.push(goal);
        let Some((name, args)) = terms.parts(goal) else { continue };
        match (terms.name(name), args) {
            ("findall" | "bagof" | "setof" | "aggregate_all", &[_, inner, _]) | ("^", &[_, inner]) => {
                stack.push(inner)
            }
            ("catch", &[inner, _, recovery]) => stack.extend([recovery, inner]),
            ("not" | "once" | "ignore" | "call", [_]) | ("forall", [_, _]) => stack.extend(args.iter().rev()),
            _ if terms.functor(goal).is_some_and(is_control) => stack.extend(args.iter().rev()),
            _ => {}
        }
    }
    goals
}

/// Whether a goal that is not the program's own can be part of Datalog: it makes no new terms and prunes nothing.
fn is_harmless(terms: &Terms, goal: Term) -> bool {
    let Some((name, args)) = terms.parts(goal) else { return false };
    match terms.name(name) {
        "=" => is_function_free(args),
        "member" | "memberchk" => is_function_free(args) && args.last().is_some_and(|list| list.is_ground()),
        "atom" | "atomic" | "number" | "integer" | "float" | "nonvar" => true,
        name => [",", ";", "true", "fail", "false", "\\+", "not", "\\=", "==", "\\==", "dif"]
            .iter()
            .chain(&["<", ">", "=<", ">=", "=:=", "=\\=", "@<", "@>", "@=<", "@>="])
            .any(|&harmless| harmless == name),
    }
}

fn is_function_free(args: &[Term]) -> bool {
    args.iter().all(|arg| arg.is_ground() || arg.as_var().is_some())
}

/// Whether calls bind each head variable, and do so before anything tests it.
fn is_range_restricted(terms: &Terms, rule: &Rule, is_call: impl Fn(Term) -> bool) -> bool {
    let mut unbound = terms.variables(rule.head);
    for goal in terms.operands(Symbol::COMMA, rule.body) {
        let (before, own) = (unbound.len(), terms.variables(goal));
        unbound.retain(|variable| !own.contains(variable));
        if unbound.len() < before && !is_call(goal) {
            return false;
        }
    }
    unbound.is_empty()
}

impl Graph {
    pub fn new(terms: &Terms, program: &Program) -> Self {
        let predicates = IndexSet::from_iter(program.predicates());
        let count = predicates.len();
        let mut calls = DiGraph::with_capacity(count, 0);
        (0..count).for_each(|_| _ = calls.add_node(()));
        let callee = |goal| predicates.get_index_of(&terms.functor(goal)?);
        let (mut datalog, mut tabular) = (vec![true; count], vec![true; count]);
        let mut first_calls = vec![vec![]; count];
        for (caller, predicate) in
            predicates.iter().filter_map(|&functor| program.predicate(functor)).enumerate()
        {
            for rule in predicate.rules() {
                let goals = goals(terms, rule.body);
                datalog[caller] &= may_be_datalog(terms, rule);
                tabular[caller] &= is_range_restricted(terms, rule, |goal| callee(goal).is_some());
                first_calls[caller].extend(goals.iter().find_map(|&goal| callee(goal)));
                for goal in goals {
                    datalog[caller] &= match callee(goal) {
                        Some(callee) => {
                            calls.add_edge(NodeIndex::new(caller), NodeIndex::new(callee), ());
                            is_function_free(terms.args(goal))
                        }
                        None => is_harmless(terms, goal),
                    };
                }
            }
        }
        let mut tabling = vec![Tabling::Never; count];
        // Components come callees first.
        for component in kosaraju_scc(&calls) {
            let callees = || component.iter().flat_map(|&member| calls.neighbors(member));
            let pure = component.iter().copied().chain(callees()).all(|node| datalog[node.index()]);
            let safe = pure && component.iter().copied().chain(callees()).all(|node| tabular[node.index()]);
            let recursive = component.len() > 1 || callees().any(|callee| callee == component[0]);
            let mut first = component.iter().flat_map(|member| &first_calls[member.index()]);
            let left_recursive = first.any(|&callee| component.contains(&NodeIndex::new(callee)));
            for member in component.iter().map(|member| member.index()) {
                (datalog[member], tabular[member]) = (pure, safe);
                if pure && recursive {
                    tabling[member] =
                        if left_recursive { Tabling::LeftRecursive } else { Tabling::UnlessCounted };
                }
            }
        }
        Self { predicates, calls, tabular, tabling }
    }

    pub fn is_tabular(&self, functor: Functor) -> bool {
        self.predicates.get_index_of(&functor).is_some_and(|index| self.tabular[index])
    }

    /// How a predicate is tabled if no directive names it.
    pub fn tabling(&self, functor: Functor) -> Tabling {
        self.predicates.get_index_of(&functor).map_or(Tabling::Never, |index| self.tabling[index])
    }

    pub fn callers(&self, callees: &[Functor]) -> Vec<Functor> {
        let reversed = Reversed(&self.calls);
        let mut search = Dfs::empty(reversed);
        search.stack.extend(
            callees.iter().filter_map(|callee| self.predicates.get_index_of(callee)).map(NodeIndex::new),
        );
        std::iter::from_fn(|| search.next(reversed).map(|caller| self.predicates[caller.index()])).collect()
    }
}

/// Whether a rule could be part of Datalog, going by its head.
pub(super) fn may_be_datalog(terms: &Terms, rule: &Rule) -> bool {
    is_function_free(terms.args(rule.head))
}
