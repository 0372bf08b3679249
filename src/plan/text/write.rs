//! Printing rules.

use std::fmt;

use crate::collections::IndexMap;
use crate::plan::bits::MAX_WIDTH;
use crate::plan::literal::{Arg, EQUAL, Literal};
use crate::plan::query::{Path, Placed, Test};
use crate::plan::routes::Graph;
use crate::plan::rules::{Rule, Rules, Step};
use crate::plan::state::Mode;
use crate::term::{Term, Terms};

/// The priority of an argument, at which a term needs no brackets between commas.
const ARGUMENT: u16 = 999;
const LINE: usize = 100;

impl Rules {
    pub(in crate::plan) fn text_of(&self, rule: &Rule) -> String {
        Writer { terms: Terms::new(), rules: self }.rule(rule)
    }

    fn uses(&self, graph: usize) -> bool {
        fn has_path(tests: &[Test], graph: usize) -> bool {
            tests.iter().any(|test| match test {
                Test::Path(path) => path.graph == graph,
                Test::Not(tests) => has_path(tests, graph),
                Test::Is(..) | Test::Placed(_) => false,
            })
        }
        self.rules.iter().any(|rule| has_path(&rule.condition, graph))
    }
}

/// The graphs that the rules use, and then the rules.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer { terms: Terms::new(), rules: self };
        for (_, graph) in self.graphs.iter().enumerate().filter(|&(index, _)| self.uses(index)) {
            graph.clauses.iter().try_for_each(|(body, _)| writeln!(f, "{}", writer.edge(graph, body)))?;
        }
        self.rules.iter().try_for_each(|rule| writeln!(f, "{}", writer.rule(rule)))
    }
}

struct Writer<'a> {
    terms: Terms,
    rules: &'a Rules,
}

impl Writer<'_> {
    fn rule(&mut self, rule: &Rule) -> String {
        let goal = Test::Is(if rule.top { Mode::Todo } else { Mode::Holds }, rule.goal.clone());
        let left: Vec<_> = [&goal].into_iter().chain(&rule.condition).map(|test| self.test(test)).collect();
        let right: Vec<_> = rule.steps.iter().map(|step| self.step(step)).collect();
        self.clause(&left, "\n    => ", &right)
    }

    fn edge(&mut self, graph: &Graph, body: &[Test]) -> String {
        let head = self.apply(&graph.name, &Vec::from_iter((0..graph.keys + 2).map(Arg::Var)));
        let mut body: Vec<_> = body.iter().map(|test| self.test(test)).collect();
        if body.is_empty() {
            body.push(self.terms.atom("true"));
        }
        self.clause(&[head], " :- ", &body)
    }

    fn wrap(&mut self, name: &str, args: &[Term]) -> Term {
        let name = self.terms.symbol(name);
        self.terms.compound(name, args)
    }

    fn arg(&mut self, arg: Arg) -> Term {
        match arg {
            Arg::Var(variable) => Term::var(variable),
            Arg::Constant(object) => self.terms.atom(&self.rules.domain.constants.keys()[object as usize]),
        }
    }

    fn apply(&mut self, name: &str, args: &[Arg]) -> Term {
        let args: Vec<_> = args.iter().map(|&arg| self.arg(arg)).collect();
        self.wrap(name, &args)
    }

    fn literal(&mut self, literal: &Literal) -> Term {
        let predicate = &self.rules.domain.predicates[literal.predicate];
        let atom = if predicate.is_type {
            let args = [self.arg(literal.args[0]), self.terms.atom(&predicate.name)];
            self.wrap(":", &args)
        } else {
            self.apply(&predicate.name, &literal.args)
        };
        if literal.positive { atom } else { self.wrap("\\+", &[atom]) }
    }

    fn test(&mut self, test: &Test) -> Term {
        let (name, args) = match *test {
            Test::Is(Mode::Holds, ref literal) => return self.literal(literal),
            Test::Is(Mode::Goal, ref literal) => ("goal", vec![self.literal(literal)]),
            Test::Is(Mode::Todo, ref literal) => ("todo", vec![self.literal(literal)]),
            Test::Not(ref tests) => match &tests[..] {
                [Test::Is(Mode::Holds, Literal { predicate: EQUAL, args, .. })] => {
                    return self.apply("\\=", args);
                }
                _ => {
                    let tests: Vec<_> = tests.iter().map(|test| self.test(test)).collect();
                    ("\\+", vec![self.terms.conjunction(&tests)])
                }
            },
            Test::Path(Path { graph, ref keys, from, via, to }) => {
                let mut args = vec![self.apply(&self.rules.graphs[graph].name, keys)];
                args.extend([Some(from), via, Some(to)].into_iter().flatten().map(|arg| self.arg(arg)));
                (if via.is_some() { "hop" } else { "path" }, args)
            }
            Test::Placed(Placed { object, predicate, position }) => {
                let name = self.terms.atom(self.rules.domain.name(predicate));
                let position = self.terms.int(position as i64 + 1);
                ("placed", vec![self.wrap(":", &[name, position]), self.arg(object)])
            }
        };
        self.wrap(name, &args)
    }

    fn step(&mut self, step: &Step) -> Term {
        match step {
            Step::Achieve(literal) => self.literal(literal),
            Step::Do(operator, args) => {
                let action = self.apply(&self.rules.domain.operators.keys()[*operator], args);
                self.wrap("do", &[action])
            }
        }
    }

    /// The name of each variable of a clause. They are lettered in order, and lone ones are `_`.
    fn names(&self, items: &[Term]) -> Vec<String> {
        let mut repeated = IndexMap::default();
        for variable in items.iter().flat_map(|&term| self.terms.subterms(term)).filter_map(Term::as_var) {
            repeated.entry(variable).and_modify(|again| *again = true).or_insert(false);
        }
        let mut names = vec!["_".to_owned(); MAX_WIDTH];
        for (letter, (&variable, _)) in repeated.iter().filter(|(_, again)| **again).enumerate() {
            names[variable] = self.terms.display(Term::var(letter)).to_string();
        }
        names
    }

    /// Lays out a clause, breaking long lines after commas.
    fn clause(&self, left: &[Term], neck: &str, right: &[Term]) -> String {
        let items = [left, right].concat();
        let (names, mut text) = (self.names(&items), String::new());
        for (index, &term) in items.iter().enumerate() {
            let display = self.terms.display(term).with_names(&names).as_operand(ARGUMENT);
            let item = if index + 1 == items.len() { display.with_dot() } else { display }.to_string();
            let column = text.len() - text.rfind('\n').unwrap_or(0);
            text += match index {
                0 => "",
                _ if index == left.len() => neck,
                _ if column + item.len() > LINE => ",\n        ",
                _ => ", ",
            };
            text += &item;
        }
        text
    }
}
