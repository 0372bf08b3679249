//! Reading rules.

use std::sync::Arc;

use super::{Malformed, Result};
use crate::plan::bits::MAX_WIDTH;
use crate::plan::domain::Domain;
use crate::plan::literal::{Arg, EQUAL, Literal};
use crate::plan::query::{Path, Placed, Test};
use crate::plan::routes::Graph;
use crate::plan::rules::{Rule, Rules, Step};
use crate::plan::state::Mode;
use crate::syntax::{Diagnostics, Source};
use crate::term::{Clause, Symbol, Term, Terms};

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
                errors.push(source.diagnostic(offset, cause.to_string()))?;
            }
        }
        errors.check().map(|()| rules)
    }

    fn add_clause(&mut self, terms: &Terms, term: Term) -> Result<()> {
        if terms.variable_bound(term) > MAX_WIDTH {
            return Err(Malformed::TooWide);
        }
        let reader = Reader { terms, domain: &self.domain, graphs: &self.graphs };
        match terms.parts(term) {
            Some((Symbol::SSU, &[left, right])) => self.rules.push(Arc::new(reader.rule(left, right)?)),
            Some((Symbol::NECK, [_, _])) => {
                let Clause { head, body } = Clause::from_term(terms, term);
                let ((name, args), tests) = (reader.parts(head)?, reader.tests(&body, false)?);
                let keys = args.len().checked_sub(2).filter(|_| are_first_variables(args));
                let keys = keys.ok_or(Malformed::GraphHead)?;
                let index = reader.graph(name, keys).unwrap_or(self.graphs.len());
                let new = (index == self.graphs.len()).then(|| Graph::new(name.into(), keys));
                let graphs = Arc::make_mut(&mut self.graphs);
                graphs.extend(new);
                graphs[index].add(tests).ok_or(Malformed::GraphBody)?;
            }
            _ => return Err(Malformed::Clause),
        }
        Ok(())
    }
}

/// Whether the arguments of a head are distinct variables. Those are numbered as they are read.
pub(super) fn are_first_variables(args: &[Term]) -> bool {
    args.iter().copied().eq((0..args.len()).map(Term::var))
}

pub(super) struct Reader<'a> {
    pub terms: &'a Terms,
    pub domain: &'a Domain,
    pub graphs: &'a [Graph],
}

impl<'a> Reader<'a> {
    fn parts(&self, term: Term) -> Result<(&'a str, &'a [Term])> {
        let (name, args) = self.terms.parts(term).ok_or(Malformed::Name)?;
        match (self.terms.name(name), args) {
            ("-", [_, _]) => Err(Malformed::Hyphen(self.terms.display(term).to_string())),
            parts => Ok(parts),
        }
    }

    fn graph(&self, name: &str, keys: usize) -> Option<usize> {
        self.graphs.iter().position(|graph| graph.name == name && graph.keys == keys)
    }

    fn arg(&self, term: Term) -> Result<Arg> {
        let constant = || self.domain.find_constant(self.terms.name(term.as_atom()?));
        let arg = term.as_var().map(Arg::Var).or_else(constant);
        arg.ok_or_else(|| Malformed::Argument(self.terms.display(term).to_string()))
    }

    fn args(&self, terms: &[Term]) -> Result<Vec<Arg>> {
        terms.iter().map(|&term| self.arg(term)).collect()
    }

    pub fn literal(&self, term: Term) -> Result<Literal> {
        let (positive, atom) = match self.parts(term)? {
            ("\\+", &[atom]) => (false, atom),
            _ => (true, term),
        };
        let (name, args) = self.parts(atom)?;
        let (positive, predicate) = match (name, args) {
            ("\\=", [_, _]) => (!positive, EQUAL),
            _ => (positive, self.domain.find_predicate(name, args.len())?),
        };
        Ok(Literal { positive, predicate, args: self.args(args)?.into() })
    }

    /// Whether `name(args…)` is an atom of the domain, even if its name is a word of the rule language.
    fn is_atom(&self, name: &str, args: &[Term]) -> bool {
        self.domain.find_predicate(name, args.len()).is_ok()
            && args.first().is_none_or(|&first| self.arg(first).is_ok())
    }

    fn rule(&self, left: Term, right: Term) -> Result<Rule> {
        let left = self.terms.operands(Symbol::COMMA, left);
        let (top, goal) = match self.test(left[0], false)? {
            Test::Is(Mode::Todo, goal) => (true, goal),
            _ => (false, self.literal(left[0])?),
        };
        let condition = self.tests(&left[1..], false)?;
        let steps = self.terms.operands(Symbol::COMMA, right).into_iter().map(|step| self.step(step));
        Rule::new(top, goal, condition, steps.collect::<Result<_>>()?).ok_or(Malformed::TooWide)
    }

    fn tests(&self, terms: &[Term], negated: bool) -> Result<Vec<Test>> {
        terms.iter().map(|&term| self.test(term, negated)).collect()
    }

    fn test(&self, term: Term, negated: bool) -> Result<Test> {
        let (name, args) = self.parts(term)?;
        Ok(match (name, args) {
            ("\\+", [_]) if negated => return Err(Malformed::NestedNegation),
            ("\\+", &[body]) => Test::Not(self.tests(&self.terms.operands(Symbol::COMMA, body), true)?),
            (":", &[object, kind]) => {
                Test::holds(Literal::new(self.domain.find_type(self.parts(kind)?.0)?, [self.arg(object)?]))
            }
            _ if self.is_atom(name, args) => Test::holds(self.literal(term)?),
            ("goal", &[goal]) => Test::Is(Mode::Goal, self.literal(goal)?),
            ("todo", &[goal]) => Test::Is(Mode::Todo, self.literal(goal)?),
            ("path", &[graph, from, to]) => Test::Path(self.path(graph, from, None, to)?),
            ("hop", &[graph, from, via, to]) => Test::Path(self.path(graph, from, Some(via), to)?),
            ("placed", &[relation, object]) => Test::Placed(self.placed(relation, object)?),
            _ => Test::holds(self.literal(term)?),
        })
    }

    fn path(&self, graph: Term, from: Term, via: Option<Term>, to: Term) -> Result<Path> {
        let (name, keys) = self.parts(graph)?;
        let unknown = || Malformed::UnknownGraph { name: name.into(), arity: keys.len() + 2 };
        Ok(Path {
            graph: self.graph(name, keys.len()).ok_or_else(unknown)?,
            keys: self.args(keys)?,
            from: self.arg(from)?,
            via: via.map(|via| self.arg(via)).transpose()?,
            to: self.arg(to)?,
        })
    }

    fn placed(&self, relation: Term, object: Term) -> Result<Placed> {
        let (":", &[name, position]) = self.parts(relation)? else { return Err(Malformed::Placed) };
        let Some(position @ 1..=2) = self.terms.as_int(position) else { return Err(Malformed::Placed) };
        let predicate = self.domain.find_predicate(self.parts(name)?.0, 2)?;
        Ok(Placed { object: self.arg(object)?, predicate, position: position as usize - 1 })
    }

    fn step(&self, term: Term) -> Result<Step> {
        match self.parts(term)? {
            ("do", args @ &[action]) if !self.is_atom("do", args) => {
                let (name, args) = self.parts(action)?;
                Ok(Step::Do(self.domain.find_operator(name, args.len())?, self.args(args)?))
            }
            (name, _) if !self.domain.has_predicate(name) && self.domain.operators.contains_key(name) => {
                Err(Malformed::BareAction { name: name.into(), step: self.terms.display(term).to_string() })
            }
            _ => Ok(Step::Achieve(self.literal(term)?)),
        }
    }
}
