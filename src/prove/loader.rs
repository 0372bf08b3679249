//! Loading files into a program, with their directives.

use std::path::{Component, Path, PathBuf};

use super::builtins::is_protected;
use super::graph::goals;
use super::{Program, Prover, grammar};
use crate::collections::{HashSet, IndexMap};
use crate::syntax::{Diagnostic, Diagnostics, Operators, Reader, Source, Statement};
use crate::term::{Functor, Symbol, Term, Terms};
use crate::{Budget, Deadline};

/// The libraries whose common predicates are built in.
const LIBRARIES: &[&str] =
    &["lists", "apply", "pairs", "aggregate", "assoc", "ordsets", "yall", "tabling", "dif", "aleph"];
const MAX_WARNINGS: usize = 50;
/// Files that load other files nest no deeper than this.
const MAX_NESTING: usize = 32;

/// Takes the clauses that are not background knowledge, such as examples and bias.
pub(crate) trait Claim {
    /// Whether it takes the clause `name(args…)`, which starts at `offset`. An error is the cause in words.
    fn claim(
        &mut self,
        terms: &mut Terms,
        name: Symbol,
        args: &[Term],
        at: (&Source, usize),
    ) -> Result<bool, String>;
}

impl Claim for () {
    fn claim(&mut self, _: &mut Terms, _: Symbol, _: &[Term], _: (&Source, usize)) -> Result<bool, String> {
        Ok(false)
    }
}

pub(crate) struct Loader {
    pub program: Program,
    pub operators: Operators,
    pub errors: Diagnostics,
    warnings: Vec<Diagnostic>,
    /// The predicates that were called before they were defined, with a warning for each.
    undefined: IndexMap<Functor, Diagnostic>,
    loaded: HashSet<PathBuf>,
    nesting: usize,
    deadline: Deadline,
}

/// The state of reading one source.
struct Reading<'a> {
    source: &'a Source,
    folder: Option<&'a Path>,
    offset: usize,
    /// For each open `:- if`, whether its current branch is taken and whether any was.
    conditions: Vec<(bool, bool)>,
    calls: IndexMap<Functor, usize>,
    includes: Vec<PathBuf>,
}

impl Loader {
    pub fn new(terms: &mut Terms, deadline: Deadline) -> Self {
        let (errors, warnings, undefined, loaded) = Default::default();
        let mut operators = Operators::default();
        for comparison in ["#=", "#\\=", "#<", "#>", "#=<", "#>="] {
            operators.define(700, "xfx", terms.symbol(comparison));
        }
        Self {
            program: Program::new(terms),
            operators,
            errors,
            warnings,
            undefined,
            loaded,
            nesting: 0,
            deadline,
        }
    }

    /// Loads a file, unless it has been loaded already.
    pub fn consult_file(
        &mut self,
        terms: &mut Terms,
        path: &Path,
        claim: &mut impl Claim,
    ) -> Result<(), Diagnostics> {
        if !self.loaded.insert(path.canonicalize().unwrap_or(path.into())) {
            return Ok(());
        }
        match Source::read(path) {
            Ok(source) => self.consult(terms, &source, path.parent(), claim),
            Err(error) => self.errors.push(error),
        }
    }

    /// Loads a source, which may load other files in `folder`. Errors are kept for [`Self::finish`].
    pub fn consult(
        &mut self,
        terms: &mut Terms,
        source: &Source,
        folder: Option<&Path>,
        claim: &mut impl Claim,
    ) -> Result<(), Diagnostics> {
        let (conditions, calls, includes) = Default::default();
        let mut reading = Reading { source, folder, offset: 0, conditions, calls, includes };
        let mut operators = std::mem::take(&mut self.operators);
        let mut reader = Reader::new(source, &mut operators);
        // Facts come in runs, so the last predicate is nearly always the next.
        let mut last = None;
        for count in 0u64.. {
            let Some(statement) = reader.statement(terms) else { break };
            reading.offset = reader.offset();
            if count % 4096 == 4095 {
                self.deadline
                    .check()
                    .map_err(|stop| source.diagnostic(reading.offset, format!("{stop} while loading")))?;
            }
            if let Ok(Statement::Flat(name)) = statement
                && let Some(variable) = lone_variable(terms, &reader)
            {
                let name = terms.name(name);
                let cause = format!("`{variable}` is a variable, so this {name} fact holds of anything");
                self.warn(&reading, cause + "; lower or quote a name");
            }
            let added = match statement {
                Err(error) => {
                    self.errors.push(error)?;
                    continue;
                }
                Ok(Statement::Flat(name))
                    if !matches!(name, Symbol::NECK | Symbol::GRAMMAR) && reading.conditions.is_empty() =>
                {
                    self.add_flat(terms, name, reader.args(), &reading, &mut last, claim)
                }
                Ok(Statement::Flat(name)) => {
                    let term = terms.compound(name, reader.args());
                    self.add(terms, term, &mut reading, claim)
                }
                Ok(Statement::Term(term)) => self.add(terms, term, &mut reading, claim),
            };
            if let Err(message) = added {
                self.errors.push(source.diagnostic(reading.offset, message))?;
            }
            if !reading.includes.is_empty() {
                (self.operators, self.nesting) = (std::mem::take(reader.operators_mut()), self.nesting + 1);
                reading.includes.drain(..).try_for_each(|path| self.consult_file(terms, &path, claim))?;
                (*reader.operators_mut(), self.nesting) =
                    (std::mem::take(&mut self.operators), self.nesting - 1);
            }
        }
        self.operators = operators;
        if !reading.conditions.is_empty() {
            self.errors.push(source.diagnostic(reading.offset, "an `:- if` has no `:- endif`"))?;
        }
        let undefined = reading.calls.into_iter().filter(|&(functor, _)| !self.program.defines(functor));
        for (functor, clause) in undefined.take(MAX_WARNINGS) {
            let offset = clause + source.text()[clause..].find(terms.name(functor.name)).unwrap_or(0);
            let message =
                format!("{} is not defined or built in; calling it is an error", terms.indicator(functor));
            self.undefined.entry(functor).or_insert(source.diagnostic(offset, message));
        }
        Ok(())
    }

    /// The program and the warnings, unless there were errors. Calls to `expected` predicates get no warning.
    pub fn finish(
        mut self,
        expected: impl Fn(Functor) -> bool,
    ) -> Result<(Program, Vec<Diagnostic>), Diagnostics> {
        self.errors.check()?;
        self.program.seal();
        self.undefined.retain(|&functor, _| !self.program.defines(functor) && !expected(functor));
        self.warnings.extend(self.undefined.into_values());
        Ok((self.program, self.warnings))
    }

    #[inline]
    fn add_flat(
        &mut self,
        terms: &mut Terms,
        name: Symbol,
        args: &[Term],
        reading: &Reading,
        last: &mut Option<(Functor, usize)>,
        claim: &mut impl Claim,
    ) -> Result<(), String> {
        if claim.claim(terms, name, args, (reading.source, reading.offset))? {
            return Ok(());
        }
        let functor = Functor { name, arity: args.len() };
        let index = match *last {
            Some((previous, index)) if previous == functor => index,
            _ => last.insert((functor, self.define(terms, functor)?)).1,
        };
        if args.iter().all(|arg| arg.is_ground()) {
            self.program.insert_fact(index, args);
        } else {
            let fact = terms.compound(name, args);
            self.program.insert(terms, fact);
        }
        Ok(())
    }

    fn define(&mut self, terms: &Terms, functor: Functor) -> Result<usize, String> {
        let built_in = self.program.predicate(functor).is_none() && self.program.defines(functor);
        if built_in && is_protected(terms.name(functor.name), functor.arity) {
            let advice =
                if functor.name == Symbol::COMMA { "end each fact with `.`, not `,`" } else { "rename it" };
            return Err(format!(
                "{} is built in and cannot be redefined; {advice}",
                terms.indicator(functor)
            ));
        }
        Ok(self.program.open(functor))
    }

    fn add(
        &mut self,
        terms: &mut Terms,
        clause: Term,
        reading: &mut Reading,
        claim: &mut impl Claim,
    ) -> Result<(), String> {
        let (name, args) = terms.parts(clause).ok_or(NOT_A_HEAD).map(|(name, args)| (name, args.to_vec()))?;
        if let (Symbol::NECK | Symbol::QUERY, &[goal]) = (name, &args[..]) {
            let goals = terms.operands(Symbol::COMMA, goal);
            return goals.into_iter().try_for_each(|goal| self.directive(terms, goal, reading, claim));
        }
        if reading.is_skipping() || claim.claim(terms, name, &args, (reading.source, reading.offset))? {
            return Ok(());
        }
        let head = match (name, &args[..]) {
            (Symbol::GRAMMAR, [_, _]) => {
                let clause = grammar::clause(terms, clause)?;
                return self.add(terms, clause, reading, claim);
            }
            (Symbol::SSU, [_, _]) => return Err("`=>` rules are not supported; write a plain clause".into()),
            (Symbol::NECK, &[head, body]) => {
                for functor in goals(terms, body).into_iter().filter_map(|goal| terms.functor(goal)) {
                    reading.calls.entry(functor).or_insert(reading.offset);
                }
                head
            }
            _ => clause,
        };
        self.define(terms, terms.functor(head).ok_or(NOT_A_HEAD)?)?;
        self.program.insert(terms, clause);
        Ok(())
    }

    fn directive(
        &mut self,
        terms: &mut Terms,
        goal: Term,
        reading: &mut Reading,
        claim: &mut impl Claim,
    ) -> Result<(), String> {
        let (name, args) =
            terms.parts(goal).ok_or("a directive is a goal").map(|(name, args)| (name, args.to_vec()))?;
        if self.condition(terms, name, &args, reading)? || reading.is_skipping() {
            return Ok(());
        }
        let wrapped = [goal];
        if claim.claim(terms, Symbol::NECK, &wrapped, (reading.source, reading.offset))? {
            return Ok(());
        }
        match (terms.name(name), &args[..]) {
            (kind @ ("dynamic" | "table" | "discontiguous" | "multifile"), &[list]) => {
                for indicator in terms.as_list(list).unwrap_or_else(|| terms.operands(Symbol::COMMA, list)) {
                    let functor = terms
                        .as_indicator(indicator)
                        .or_else(|| grammar::as_indicator(terms, indicator))
                        .ok_or("write each predicate as name/arity")?;
                    self.define(terms, functor)?;
                    let predicate = self.program.predicate_mut(functor);
                    predicate.tabled |= kind == "table";
                    predicate.dynamic |= kind == "dynamic";
                }
            }
            ("[|]", _) => self.include(terms, goal, reading)?,
            ("consult" | "include" | "ensure_loaded" | "use_module", &[files, ..]) => {
                self.include(terms, files, reading)?
            }
            ("style_check" | "module" | "op" | "true" | "encoding", _) => {}
            _ => {
                self.warn(reading, format!("the directive `{}` is not run", terms.display(goal).abridged(60)))
            }
        }
        Ok(())
    }

    /// Obeys `if`, `elif`, `else` and `endif`. A condition that raises an error is false.
    fn condition(
        &mut self,
        terms: &mut Terms,
        name: Symbol,
        args: &[Term],
        reading: &mut Reading,
    ) -> Result<bool, String> {
        let mut taken = false;
        match (terms.name(name), args) {
            ("if", [_]) => {}
            ("elif", [_]) | ("else" | "endif", []) => {
                taken = reading.conditions.pop().ok_or("there is no open `:- if`")?.1
            }
            _ => return Ok(false),
        }
        if terms.name(name) != "endif" {
            self.program.seal();
            let mut holds =
                |&goal| Prover::new(&self.program, &Budget::of(100_000)).holds(terms, goal) == Ok(true);
            let take = !taken && args.first().is_none_or(&mut holds);
            reading.conditions.push((take, take || taken));
        }
        Ok(true)
    }

    /// Queues the files that a directive names. They must lie in the folder of the file that names them.
    fn include(&mut self, terms: &Terms, files: Term, reading: &mut Reading) -> Result<(), String> {
        for file in terms.as_list(files).unwrap_or(vec![files]) {
            let parts = terms.operands(Symbol::SLASH, file);
            let Some(path) = parts
                .iter()
                .map(|part| part.as_atom().map(|name| terms.name(name)))
                .collect::<Option<PathBuf>>()
            else {
                let library = terms
                    .args(file)
                    .first()
                    .and_then(|name| name.as_atom())
                    .map_or("", |name| terms.name(name));
                if !LIBRARIES.contains(&library) {
                    let except = if library == "clpfd" {
                        ", but for comparing bound values and solving `#=` for one variable"
                    } else {
                        ""
                    };
                    self.warn(reading, format!("{} is not available{except}", terms.display(file)));
                }
                continue;
            };
            let inside =
                path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            let Some(folder) = reading.folder.filter(|_| inside && self.nesting < MAX_NESTING) else {
                return Err(format!(
                    "a file may load only files in its own folder; give {} as part of the task",
                    path.display()
                ));
            };
            let path = folder.join(path);
            reading.includes.push(if path.is_file() {
                path
            } else {
                PathBuf::from(format!("{}.pl", path.display()))
            });
        }
        Ok(())
    }

    fn warn(&mut self, reading: &Reading, message: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(reading.source.diagnostic(reading.offset, message));
        }
    }
}

/// A named variable that occurs once in a fact, which is usually a capitalised constant.
#[inline]
fn lone_variable<'a>(terms: &Terms, reader: &Reader<'a>) -> Option<&'a str> {
    let occurrences = |number| {
        let subterms =
            reader.args().iter().filter(|arg| !arg.is_ground()).flat_map(|&arg| terms.subterms(arg));
        subterms.filter(|&term| term == Term::var(number)).count()
    };
    let mut named = reader.variable_names().enumerate().take(16).filter(|(_, name)| !name.starts_with('_'));
    named.find(|&(number, _)| occurrences(number) == 1).map(|(_, name)| name)
}

const NOT_A_HEAD: &str =
    "a clause starts with a predicate's name; a capitalised name is a variable, so lower or quote it";

impl Reading<'_> {
    fn is_skipping(&self) -> bool {
        self.conditions.iter().any(|&(taken, _)| !taken)
    }
}
