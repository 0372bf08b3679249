//! Popper's declarations, with NumSynth's additions.

use super::{Bias, Flow, Mode, Place, did_you_mean};
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::prove::{Program, Prover, goals};
use crate::syntax::{Diagnostic, Diagnostics, Dialect, Operators, Reader, Source};
use crate::term::{Clause, Functor, Symbol, Term, Terms};

const DECLARATIONS: &[(&str, usize)] = &[
    ("head_pred", 2),
    ("body_pred", 2),
    ("max_vars", 1),
    ("max_body", 1),
    ("max_clauses", 1),
    ("enable_recursion", 0),
    ("enable_pi", 0),
    ("enable_negation", 0),
    ("non_datalog", 0),
    ("magic_value_type", 1),
    ("max_magic", 1),
    ("max_numeric", 1),
    ("numerical_pred", 2),
    ("exclude_pred", 1),
    // Background facts might have these names, so they count only beside `head_pred` or `body_pred`.
    ("type", 2),
    ("direction", 2),
    ("bounds", 3),
];
const AMBIGUOUS: usize = 3;
const MAX_ARITY: i64 = 200;
const STEPS: u64 = 10_000_000;

/// Reads an answer-set program as Prolog. Its constraints only prune Popper's own search.
pub(super) fn read_bias(
    terms: &mut Terms,
    source: &Source,
    empty: &Program,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Program, Diagnostics> {
    let mut operators = Operators::default();
    let not = terms.symbol("not");
    operators.define(900, "fy", not);
    let mut reader = Reader::new(source, &mut operators).with_dialect(Dialect::Asp);
    let (mut clauses, mut skipped, mut errors) = (vec![], None, Diagnostics::default());
    while let Some(read) = reader.read(terms) {
        let text = &source.text()[reader.offset()..];
        let first_word = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        let declares = DECLARATIONS.iter().any(|(name, _)| name.eq_ignore_ascii_case(first_word));
        match read {
            Ok(term) if !first_word.is_empty() => {
                clauses.push((Clause::from_term(terms, term), reader.offset()))
            }
            Err(error) if declares => errors.push(error)?,
            _ => skipped = skipped.or(Some(reader.offset())),
        }
    }
    let message = "constraints and other statements that only narrow Popper's search are skipped";
    warnings.extend(skipped.map(|offset| source.diagnostic(offset, message)));

    let bodies = clauses.iter().flat_map(|(clause, _)| &clause.body);
    let called: IndexSet<_> =
        bodies.flat_map(|&goal| goals(terms, goal)).filter_map(|goal| terms.functor(goal)).collect();
    let mut reported = HashSet::default();
    for (clause, offset) in &mut clauses {
        // An answer-set body has no order, but Prolog must bind variables before it tests them.
        let binds = |name: Symbol| name != not && terms.name(name).starts_with(char::is_alphabetic);
        clause.body.sort_by_key(|&goal| !terms.parts(goal).is_some_and(|(name, _)| binds(name)));
        let Some(functor) = terms.functor(clause.head).filter(|_| clause.body.is_empty()) else { continue };
        let name = terms.name(functor.name);
        if !clause.head.is_ground() {
            let message = "a capitalised name is a variable; write it in lower case, or in quotes";
            errors.push(source.diagnostic(*offset, message))?;
        } else if !DECLARATIONS.contains(&(name, functor.arity))
            && !called.contains(&functor)
            && reported.insert(functor)
        {
            let advice = match DECLARATIONS.iter().find(|known| known.0 == name) {
                Some((_, arity)) => format!("; `{name}` takes {arity} arguments"),
                None => did_you_mean(name, DECLARATIONS.iter().map(|known| known.0)),
            };
            warnings
                .push(source.diagnostic(*offset, format!("{} is ignored{advice}", terms.indicator(functor))));
        }
    }
    errors.check()?;
    let mut program = empty.with_clauses(terms, clauses.iter().map(|(clause, _)| clause));
    for functor in called {
        if !program.defines(functor) {
            program.declare(functor);
        }
    }
    Ok(program)
}

/// Moves the declarations of a program into the bias, and returns warnings. An error is the cause in words.
pub(super) fn lower(
    terms: &mut Terms,
    program: &mut Program,
    bias: &mut Bias,
) -> Result<Vec<String>, String> {
    let mut functors: Vec<_> =
        DECLARATIONS.iter().map(|&(name, arity)| Functor { name: terms.symbol(name), arity }).collect();
    if !functors[..2].iter().any(|&functor| program.has_clauses(functor)) {
        functors.truncate(functors.len() - AMBIGUOUS);
    }
    let mut facts = IndexSet::default();
    for &functor in functors.iter().filter(|&&functor| program.has_clauses(functor)) {
        let goal = terms.most_general(functor);
        let answers = Prover::new(program, &crate::Budget::of(STEPS)).answers(terms, goal);
        facts
            .extend(answers.map_err(|halt| format!("cannot work out {}: {halt}", terms.indicator(functor)))?);
    }
    functors.into_iter().for_each(|functor| program.clear(functor));
    let mut lowering = Lowering::default();
    for &fact in &facts {
        if let &[name, tuple] = terms.args(fact) {
            let key = (name_of(terms, fact).into(), name);
            lowering.tuples.entry(key).or_default().push(terms.operands(Symbol::COMMA, tuple));
        }
    }
    for &fact in &facts {
        let malformed = |terms: &Terms| {
            format!(
                "`{}` is malformed{}",
                terms.display(fact),
                if fact.is_ground() {
                    ""
                } else {
                    "; a capitalised name is a variable, so lower or quote it"
                }
            )
        };
        lowering.declare(terms, bias, fact).ok_or_else(|| malformed(terms))?;
    }
    if bias.declares_body() && facts.iter().any(|&fact| name_of(terms, fact) != "exclude_pred") {
        bias.recursion.get_or_insert(false);
    }
    let undirected = bias.body.iter().filter(|mode| mode.places.iter().any(|place| place.flow == Flow::Any));
    let undirected: IndexSet<_> =
        undirected.filter_map(|mode| Some(terms.indicator(terms.functor(mode.template)?))).collect();
    if !undirected.is_empty() && facts.iter().any(|&fact| name_of(terms, fact) == "direction") {
        let names = Vec::from_iter(undirected).join(", ");
        lowering
            .warnings
            .push(format!("no direction is declared for {names}, so any argument may be an input"));
    }
    Ok(lowering.warnings)
}

fn name_of(terms: &Terms, term: Term) -> &str {
    terms.parts(term).map_or("", |(name, _)| terms.name(name))
}

#[derive(Default)]
struct Lowering {
    /// The tuples that each `declaration(name, Tuple)` gives.
    tuples: HashMap<(String, Term), Vec<Vec<Term>>>,
    warnings: Vec<String>,
}

impl Lowering {
    /// Obeys one declaration, unless it is malformed.
    fn declare(&mut self, terms: &mut Terms, bias: &mut Bias, fact: Term) -> Option<()> {
        let count = |term| terms.as_int(term).and_then(|count| usize::try_from(count).ok());
        match (name_of(terms, fact), terms.args(fact)) {
            ("head_pred", &[name, arity]) => bias.heads.extend(self.modes(terms, name, arity)?),
            ("body_pred", &[name, arity]) => bias.body.extend(self.modes(terms, name, arity)?),
            ("max_vars", &[most]) => bias.limits.max_vars = Some(count(most)?),
            ("max_body", &[most]) => bias.limits.max_body = Some(count(most)?),
            ("enable_recursion", _) => bias.recursion = Some(true),
            ("enable_pi", _) => bias.invention = true,
            ("enable_negation", _) => bias.negation = true,
            ("non_datalog", _) => bias.non_datalog = true,
            ("exclude_pred", &[name]) => _ = bias.excluded.insert(terms.name(name.as_atom()?).into()),
            ("magic_value_type", &[name]) => bias.constant_types.push(name.as_atom()?),
            ("numerical_pred", &[name, _]) => {
                let arithmetic = &mut bias.arithmetic;
                match name_of(terms, name) {
                    "geq" | "leq" => {
                        arithmetic.bounds = true;
                        arithmetic
                            .types
                            .extend(self.tuples("type", name).iter().filter_map(|types| types[0].as_atom()));
                    }
                    "add" => arithmetic.sums = true,
                    "mult" => arithmetic.products = true,
                    other => self.warnings.push(format!(
                        "numerical_pred `{other}` is ignored; geq, leq, add and mult are known"
                    )),
                }
            }
            ("bounds", &[name, _, range]) if name_of(terms, name) == "mult" => {
                let ends = terms.args(range).iter().filter_map(|&end| terms.as_number(end));
                bias.arithmetic.largest_factor = ends.map(|end| end.to_f64().abs() as i64).max();
            }
            (name @ ("max_clauses" | "max_magic" | "max_numeric"), _) => {
                self.warnings
                    .push(format!("{name} is ignored: the shortest description decides how many are used"));
            }
            _ => {}
        }
        Some(())
    }

    fn tuples(&self, declaration: &str, name: Term) -> Vec<Vec<Term>> {
        self.tuples.get(&(declaration.into(), name)).cloned().unwrap_or_default()
    }

    /// A mode for each pair of a type and a direction that the predicate has.
    fn modes(&mut self, terms: &mut Terms, name: Term, arity: Term) -> Option<Vec<Mode>> {
        let arity = terms.as_int(arity).filter(|arity| (0..=MAX_ARITY).contains(arity))? as usize;
        let functor = Functor { name: name.as_atom()?, arity };
        let template = terms.most_general(functor);
        let mut fitting = |declaration, valid: &dyn Fn(&Term) -> bool| {
            let all = self.tuples(declaration, name);
            let fit = all.iter().filter(|tuple| tuple.len() == arity && tuple.iter().all(valid));
            let fit: Vec<_> = fit.map(|tuple| Some(tuple.clone())).collect();
            if fit.is_empty() && !all.is_empty() {
                self.warnings.push(format!(
                    "the {declaration} of {} does not fit it, and is ignored",
                    terms.indicator(functor)
                ));
            }
            if fit.is_empty() { vec![None] } else { fit }
        };
        let types = fitting("type", &|name| name.as_atom().is_some());
        let directions = fitting("direction", &|&flow| matches!(name_of(terms, flow), "in" | "out"));
        let mode = |types: &Option<Vec<Term>>, directions: &Option<Vec<Term>>| {
            let place = |index: usize| Place {
                type_name: types.as_ref().and_then(|types| types[index].as_atom()),
                flow: match directions {
                    Some(flows) if name_of(terms, flows[index]) == "in" => Flow::In,
                    Some(_) => Flow::Out,
                    None => Flow::Any,
                },
            };
            Mode { template, places: (0..arity).map(place).collect(), recall: None }
        };
        Some(
            types
                .iter()
                .flat_map(|types| directions.iter().map(|directions| mode(types, directions)))
                .collect(),
        )
    }
}
