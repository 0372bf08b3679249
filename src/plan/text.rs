//! Rules as Prolog text: `Goal, Condition => Steps.`
//!
//! A domain may use any name, so the words of the rule language are told from its predicates by their
//! first argument, which names a literal, an action or a graph and not an object.

use std::fmt;
use std::sync::Arc;

use super::domain::{Arg, Domain, EQUAL, Literal, MAX_WIDTH, Object};
use super::query::Test;
use super::routes::Graph;
use super::rules::{Rule, Rules, Step};
use super::state::Mode;
use crate::collections::IndexMap;
use crate::syntax::{Diagnostics, Source};
use crate::term::{Clause, Symbol, Term, Terms};

/// The priority of an argument, at which a term needs no brackets between commas.
const ARGUMENT: u16 = 999;
const LINE: usize = 100;

impl Rules {
    /// Reads rules for a domain.
    pub fn read(domain: &Arc<Domain>, source: &Source) -> Result<Self, Diagnostics> {
        let mut terms = Terms::new();
        let mut clauses = source.terms(&mut terms)?;
        // Graphs are read first, so that they may be written anywhere.
        clauses.sort_by_key(|&(term, _)| !matches!(terms.parts(term), Some((Symbol::NECK, _))));
        let (mut rules, mut errors) = (Self::new(domain), Diagnostics::default());
        for (term, offset) in clauses {
            if let Err(cause) = rules.add_clause(&terms, term) {
                errors.push(source.diagnostic(offset, cause))?;
            }
        }
        errors.check().map(|()| rules)
    }

    fn add_clause(&mut self, terms: &Terms, term: Term) -> Result<(), String> {
        let too_wide = || format!("a clause may have at most {MAX_WIDTH} variables and {MAX_WIDTH} tests");
        if terms.variable_bound(term) > MAX_WIDTH {
            return Err(too_wide());
        }
        let reader = Reader { terms, domain: &self.domain, graphs: &self.graphs };
        match terms.parts(term) {
            Some((Symbol::SSU, &[left, right])) => {
                let left = terms.operands(Symbol::COMMA, left);
                let (top, goal) = match reader.test(left[0], false)? {
                    Test::Is(Mode::Todo, goal) => (true, goal),
                    _ => (false, reader.literal(left[0])?),
                };
                let steps = terms.operands(Symbol::COMMA, right).into_iter().map(|step| reader.step(step));
                let rule =
                    Rule::new(top, goal, reader.tests(&left[1..], false)?, steps.collect::<Result<_, _>>()?);
                self.rules.push(Arc::new(rule.ok_or_else(too_wide)?));
            }
            Some((Symbol::NECK, [_, _])) => {
                let Clause { head, body } = Clause::from_term(terms, term);
                let ((name, args), tests) = (reader.parts(head)?, reader.tests(&body, false)?);
                if args.len() < 2 || !args.iter().copied().eq((0..args.len()).map(Term::var)) {
                    return Err(
                        "the head of a graph is `name(Keys…, From, To)`, with distinct variables".into()
                    );
                }
                let graph = reader.graph(name, args.len() - 2).unwrap_or(self.graphs.len());
                if graph == self.graphs.len() {
                    let new = Graph::new(name.into(), args.len() - 2);
                    Arc::make_mut(&mut self.graphs).push(new);
                }
                let plain = || {
                    format!("a graph's clause takes at most {MAX_WIDTH} literals, and no `path` or `placed`")
                };
                Arc::make_mut(&mut self.graphs)[graph].add(tests).ok_or_else(plain)?;
            }
            _ => {
                return Err(
                    "write a rule as `Goal, Condition => Steps`, and a graph as `Edge :- Body`".into()
                );
            }
        }
        Ok(())
    }

    pub(super) fn text_of(&self, rule: &Rule) -> String {
        let mut writer = Writer { terms: Terms::new(), rules: self };
        let goal = writer.test(&Test::Is(if rule.top { Mode::Todo } else { Mode::Holds }, rule.goal.clone()));
        let left = [goal].into_iter().chain(rule.condition.iter().map(|test| writer.test(test))).collect();
        let right = rule.steps.iter().map(|step| writer.step(step)).collect();
        writer.clause(left, "\n    => ", right)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for graph in self.graphs.iter() {
            for (tests, _) in &graph.clauses {
                let mut writer = Writer { terms: Terms::new(), rules: self };
                let head = writer.apply(&graph.name, &Vec::from_iter((0..graph.keys + 2).map(Arg::Var)));
                let body = tests.iter().map(|test| writer.test(test)).collect();
                writeln!(f, "{}", writer.clause(vec![head], " :- ", body))?;
            }
        }
        self.rules.iter().try_for_each(|rule| writeln!(f, "{}", self.text_of(rule)))
    }
}

pub(super) struct Reader<'a> {
    pub terms: &'a Terms,
    pub domain: &'a Domain,
    pub graphs: &'a [Graph],
}

impl<'a> Reader<'a> {
    pub fn parts(&self, term: Term) -> Result<(&'a str, &'a [Term]), String> {
        let (name, args) =
            self.terms.parts(term).ok_or("a variable or a number stands where a name should")?;
        Ok((self.terms.name(name), args))
    }

    fn graph(&self, name: &str, keys: usize) -> Option<usize> {
        self.graphs.iter().position(|graph| graph.name == name && graph.keys == keys)
    }

    fn arg(&self, term: Term) -> Result<Arg, String> {
        let constant = || self.domain.constants.get_index_of(self.terms.name(term.as_atom()?));
        let arg = term.as_var().map(Arg::Var).or_else(|| Some(Arg::Constant(constant()? as Object)));
        arg.ok_or_else(|| {
            format!("`{}` is neither a variable nor a constant of the domain", self.terms.display(term))
        })
    }

    fn args(&self, terms: &[Term]) -> Result<Vec<Arg>, String> {
        terms.iter().map(|&term| self.arg(term)).collect()
    }

    pub fn literal(&self, term: Term) -> Result<Literal, String> {
        let (positive, atom) = match self.parts(term)? {
            ("\\+", &[atom]) => (false, atom),
            _ => (true, term),
        };
        Ok(match self.parts(atom)? {
            ("\\=", args @ [_, _]) => {
                Literal { positive: !positive, ..Literal::new(EQUAL, self.args(args)?) }
            }
            (name, args) => Literal {
                positive,
                ..Literal::new(self.domain.predicate(name, args.len())?, self.args(args)?)
            },
        })
    }

    /// Whether `name(first, …)` is a word of the rule language rather than a predicate of the domain.
    fn is_word(&self, name: &str, args: &[Term]) -> bool {
        self.domain.predicate(name, args.len()).is_err() || self.arg(args[0]).is_err()
    }

    fn tests(&self, terms: &[Term], negated: bool) -> Result<Vec<Test>, String> {
        terms.iter().map(|&term| self.test(term, negated)).collect()
    }

    fn test(&self, term: Term, negated: bool) -> Result<Test, String> {
        let path = |edge, from, via: Option<Term>, to| {
            let (name, keys) = self.parts(edge)?;
            let missing = || format!("no clause defines the graph `{name}/{}`", keys.len() + 2);
            let (graph, via) =
                (self.graph(name, keys.len()).ok_or_else(missing)?, via.map(|via| self.arg(via)));
            Ok(Test::Path {
                graph,
                keys: self.args(keys)?,
                from: self.arg(from)?,
                via: via.transpose()?,
                to: self.arg(to)?,
            })
        };
        let (name, args) = self.parts(term)?;
        match (name, args) {
            ("\\+", [_]) if negated => {
                Err("a negation may not hold another; use `\\=` for inequality".into())
            }
            ("\\+", &[body]) => Ok(Test::Not(self.tests(&self.terms.operands(Symbol::COMMA, body), true)?)),
            (":", &[object, kind]) => {
                let name = self.parts(kind)?.0;
                let kind =
                    self.domain.find(name, true).ok_or_else(|| format!("the domain has no type `{name}`"))?;
                Ok(Test::holds(Literal::new(kind, [self.arg(object)?])))
            }
            (_, [_, ..]) if !self.is_word(name, args) => Ok(Test::holds(self.literal(term)?)),
            ("goal", &[goal]) => Ok(Test::Is(Mode::Goal, self.literal(goal)?)),
            ("todo", &[goal]) => Ok(Test::Is(Mode::Todo, self.literal(goal)?)),
            ("path", &[edge, from, to]) => path(edge, from, None, to),
            ("hop", &[edge, from, via, to]) => path(edge, from, Some(via), to),
            ("placed", &[relation, object]) => {
                let form = "`placed` takes a binary predicate and a position, as in `placed(on:1, X)`";
                let (":", &[name, position]) = self.parts(relation)? else { return Err(form.into()) };
                let Some(position @ 1..=2) = self.terms.as_int(position) else { return Err(form.into()) };
                let predicate = self.domain.predicate(self.parts(name)?.0, 2)?;
                Ok(Test::Placed { object: self.arg(object)?, predicate, position: position as usize - 1 })
            }
            _ => Ok(Test::holds(self.literal(term)?)),
        }
    }

    fn step(&self, term: Term) -> Result<Step, String> {
        match self.parts(term)? {
            ("do", args @ &[action]) if self.is_word("do", args) => {
                let (name, args) = self.parts(action)?;
                Ok(Step::Do(self.domain.operator(name, args.len())?, self.args(args)?))
            }
            (name, _)
                if self.domain.find(name, false).is_none() && self.domain.operator_names.contains(name) =>
            {
                Err(format!("`{name}` is an action; write `do({})`", self.terms.display(term)))
            }
            _ => Ok(Step::Achieve(self.literal(term)?)),
        }
    }
}

struct Writer<'a> {
    terms: Terms,
    rules: &'a Rules,
}

impl Writer<'_> {
    fn wrap(&mut self, name: &str, args: &[Term]) -> Term {
        let name = self.terms.symbol(name);
        self.terms.compound(name, args)
    }

    fn arg(&mut self, arg: Arg) -> Term {
        match arg {
            Arg::Var(variable) => Term::var(variable),
            Arg::Constant(object) => self.terms.atom(&self.rules.domain.constants[object as usize]),
        }
    }

    fn apply(&mut self, name: &str, args: &[Arg]) -> Term {
        let args: Vec<_> = args.iter().map(|&arg| self.arg(arg)).collect();
        self.wrap(name, &args)
    }

    fn literal(&mut self, literal: &Literal) -> Term {
        let name = self.rules.domain.name(literal.predicate);
        let atom = if self.rules.domain.is_type(literal.predicate) {
            let args = [self.arg(literal.args[0]), self.terms.atom(name)];
            self.wrap(":", &args)
        } else {
            self.apply(name, &literal.args)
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
            Test::Path { graph, ref keys, from, via, to } => {
                let mut args = vec![self.apply(&self.rules.graphs[graph].name, keys)];
                args.extend([Some(from), via, Some(to)].into_iter().flatten().map(|arg| self.arg(arg)));
                (if via.is_some() { "hop" } else { "path" }, args)
            }
            Test::Placed { object, predicate, position } => {
                let relation =
                    [self.terms.atom(self.rules.domain.name(predicate)), self.terms.int(position as i64 + 1)];
                ("placed", vec![self.wrap(":", &relation), self.arg(object)])
            }
        };
        self.wrap(name, &args)
    }

    fn step(&mut self, step: &Step) -> Term {
        match step {
            Step::Achieve(literal) => self.literal(literal),
            Step::Do(operator, args) => {
                let action = self.apply(&self.rules.domain.operator_names[*operator], args);
                self.wrap("do", &[action])
            }
        }
    }

    /// Lays out a clause. Variables are lettered in order, and lone ones are `_`.
    fn clause(&self, left: Vec<Term>, neck: &str, right: Vec<Term>) -> String {
        let mut repeated = IndexMap::default();
        for term in left.iter().chain(&right).flat_map(|&term| self.terms.subterms(term)) {
            if let Some(variable) = term.as_var() {
                repeated.entry(variable).and_modify(|again| *again = true).or_insert(false);
            }
        }
        let mut names = vec!["_".to_owned(); MAX_WIDTH];
        for (letter, (&variable, _)) in repeated.iter().filter(|(_, again)| **again).enumerate() {
            names[variable] = self.terms.display(Term::var(letter)).to_string();
        }
        let right = if right.is_empty() { vec![Term::atom(Symbol::TRUE)] } else { right };
        let mut text = String::new();
        for (index, &term) in left.iter().chain(&right).enumerate() {
            let display = self.terms.display(term).with_names(&names).as_operand(ARGUMENT);
            let last = index + 1 == left.len() + right.len();
            let item = if last { display.with_dot() } else { display }.to_string();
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
