//! Taking the clauses that are no background out of a file as it is read: examples, bias, constraints and
//! rewrite rules.

use super::aleph::{Declarations, Declared};
use super::{Bias, Example, example};
use crate::collections::IndexSet;
use crate::prove::Claim;
use crate::rewrite::Rule;
use crate::syntax::{Diagnostic, Source};
use crate::term::{Clause, Functor, Symbol, Term, Terms};

pub(super) struct Sorter {
    /// The label of the examples in this file or section, if it is one of examples.
    pub section: Option<bool>,
    pub examples: Vec<Example>,
    pub bias: Bias,
    declarations: Declarations,
    pub warnings: Vec<Diagnostic>,
    /// The predicates of the facts that examples carry.
    pub local: IndexSet<Functor>,
    pub rewrites: Vec<Rule>,
    /// The body of each constraint, with the warning for one that calls no target.
    pub constraints: Vec<(Term, Diagnostic)>,
    labels: [Symbol; 2],
    /// The names of the declarations that may be written as facts.
    declaring: [Symbol; 4],
}

impl Sorter {
    pub fn new(terms: &mut Terms) -> Self {
        let (section, examples, bias, declarations, warnings, local) = Default::default();
        let labels = example::labels(terms).map(|(functor, _)| functor.name);
        let declaring = ["modeh", "modeb", "determination", "lazy_evaluate"].map(|name| terms.symbol(name));
        Self {
            section,
            examples,
            bias,
            declarations,
            warnings,
            local,
            rewrites: vec![],
            constraints: vec![],
            labels,
            declaring,
        }
    }

    fn add_rewrite(&mut self, terms: &mut Terms, name: Symbol, args: &[Term]) -> Result<bool, String> {
        let rule = terms.compound(name, args);
        self.rewrites.push(Rule::from_term(terms, rule).map_err(|error| error.to_string())?);
        Ok(true)
    }

    fn check_example(&mut self, terms: &Terms, term: Term) -> Result<(), String> {
        if term.is_ground()
            && terms.parts(term).is_some_and(|(name, _)| !matches!(name, Symbol::NECK | Symbol::COMMA))
        {
            return Ok(());
        }
        Example::check(terms, term)?;
        self.local.extend(Clause::from_term(terms, term).body.iter().filter_map(|&fact| terms.functor(fact)));
        Ok(())
    }

    fn declare(
        &mut self,
        terms: &mut Terms,
        goal: Term,
        directive: bool,
        at: (&Source, usize),
    ) -> Result<bool, String> {
        match goal.as_atom().map(|name| terms.name(name)) {
            Some("begin_in_pos") => self.section = Some(true),
            Some("begin_in_neg") => self.section = Some(false),
            Some("end_in_pos" | "end_in_neg") => self.section = None,
            _ => match self.declarations.declare(terms, &mut self.bias, goal, directive)? {
                Declared::No => return Ok(false),
                Declared::Yes => {}
                Declared::Ignored(message) => self.warnings.push(at.0.diagnostic(at.1, message)),
            },
        }
        Ok(true)
    }
}

impl Claim for Sorter {
    #[inline]
    fn claim(
        &mut self,
        terms: &mut Terms,
        name: Symbol,
        args: &[Term],
        at: (&Source, usize),
    ) -> Result<bool, String> {
        match (name, args, self.section) {
            (Symbol::NECK, &[goal], _) => self.declare(terms, goal, true, at),
            (_, _, Some(positive)) => {
                let term = terms.compound(name, args);
                self.check_example(terms, term)?;
                self.examples.push(Example::new(terms, term, positive));
                Ok(true)
            }
            (Symbol::ARROW, [_, _], _) => self.add_rewrite(terms, name, args),
            (Symbol::NECK, &[head, _], _) if matches!(terms.parts(head), Some((Symbol::ARROW, [_, _]))) => {
                self.add_rewrite(terms, name, args)
            }
            (Symbol::NECK, &[head, body], _) => {
                let is_aleph = !(self.bias.heads.is_empty() && self.bias.either.is_empty());
                match terms.functor(head).map(|functor| (terms.name(functor.name), functor.arity)) {
                    Some(("false" | "aleph_false", 0)) => {
                        let message = "this constraint is ignored, since none of its goals is a target";
                        self.constraints.push((body, at.0.diagnostic(at.1, message)));
                    }
                    Some(("prune", 1) | ("refine", 2)) if is_aleph => {
                        self.warnings.push(at.0.diagnostic(at.1, "Aleph's `prune` and `refine` are ignored"));
                    }
                    _ => return Ok(false),
                }
                Ok(true)
            }
            (_, &[term], _) if self.labels.contains(&name) && term.is_compound() => {
                self.check_example(terms, term).map(|()| false)
            }
            _ if self.declaring.contains(&name) => {
                let goal = terms.compound(name, args);
                self.declare(terms, goal, false, at)
            }
            _ => Ok(false),
        }
    }
}
