//! Control constructs, meta-calls and exceptions.

use super::bindings::Cell;
use super::builtins::{Builtin, Raise};
use super::machine::{Alternative, Instruction, Scope};
use super::proof::HIDDEN;
use super::{Halt, Prover};
use crate::term::{Functor, Symbol, Term, Terms};

impl Prover<'_> {
    /// Runs a cut, a negation, a disjunction or an if-then-else.
    pub(super) fn control(&mut self, terms: &Terms, goal: Cell, scope: Scope) -> bool {
        let height = self.choices.len() as u32;
        let (construct, otherwise) = match terms.parts(goal.term) {
            Some((Symbol::SEMICOLON | Symbol::BAR, &[left, right])) => (left, Some(right)),
            Some((Symbol::NOT, &[inner])) => {
                self.log.record(goal, scope.parent, None);
                self.choose(Alternative::Prove(goal.part(Term::atom(Symbol::TRUE)), scope));
                self.push(Instruction::Fail);
                self.push(Instruction::Cut(height));
                self.push(Instruction::Prove(
                    goal.part(inner),
                    self.opaque(Scope { parent: HIDDEN, ..scope }),
                ));
                return true;
            }
            Some((Symbol::CUT, _)) => {
                self.choices.truncate(scope.cut as usize);
                return true;
            }
            _ => (goal.term, None),
        };
        self.choose(
            otherwise.map_or(Alternative::Disabled, |term| Alternative::Prove(goal.part(term), scope)),
        );
        match terms.parts(construct) {
            Some((arrow @ (Symbol::ARROW | Symbol::SOFT_ARROW), &[condition, then])) => {
                self.push(Instruction::Prove(goal.part(then), scope));
                self.push(if arrow == Symbol::ARROW {
                    Instruction::Cut(height)
                } else {
                    Instruction::SoftCut(height)
                });
                self.push(Instruction::Prove(goal.part(condition), self.opaque(scope)));
            }
            _ => self.push(Instruction::Prove(goal.part(construct), scope)),
        }
        true
    }

    pub(super) fn call_builtin(
        &mut self,
        terms: &mut Terms,
        builtin: Builtin,
        goal: Cell,
        args: &[Cell],
        scope: Scope,
    ) -> Result<bool, Halt> {
        let (inner, scope) = match builtin {
            Builtin::Native(run) => {
                self.log.record(goal, scope.parent, None);
                return run(self, terms, args).map_err(|raise| self.raise(terms, raise, goal));
            }
            Builtin::Call => {
                (self.add_arguments(terms, args[0], &args[1..])?, Scope { library: false, ..scope })
            }
            Builtin::Findall => {
                self.log.record(goal, scope.parent, None);
                self.collected.push(vec![]);
                self.choose(Alternative::Collected(args[2]));
                self.push(Instruction::Collect(args[0]));
                (goal.part(terms.args(goal.term)[1]), Scope { parent: HIDDEN, ..scope })
            }
            Builtin::Catch => {
                self.choose(Alternative::Catch { catcher: args[1], recovery: args[2] });
                self.push(Instruction::LeaveCatch(self.choices.len() as u32 - 1));
                (args[0], Scope { library: false, ..scope })
            }
        };
        self.push(Instruction::Prove(inner, self.opaque(scope)));
        Ok(true)
    }

    /// The goal of `call(Closure, Extra…)`.
    fn add_arguments(&mut self, terms: &mut Terms, closure: Cell, extra: &[Cell]) -> Result<Cell, Halt> {
        let Some((name, own)) = terms.parts(closure.term).filter(|_| !extra.is_empty()) else {
            return Ok(closure);
        };
        let values: Vec<Cell> =
            own.iter().map(|&arg| closure.part(arg)).chain(extra.iter().copied()).collect();
        let variables: Vec<Term> = (0..values.len()).map(Term::var).collect();
        let goal = Cell { term: terms.compound(name, &variables), env: self.bindings.allocate(values.len()) };
        for (variable, value) in variables.into_iter().zip(values) {
            self.bindings.unify(terms, goal.part(variable), value)?;
        }
        Ok(goal)
    }

    pub(super) fn collect(&mut self, terms: &mut Terms, template: Cell) -> Result<bool, Halt> {
        let solution = self.bindings.snapshot(terms, template)?;
        self.check_memory(self.collected.last().map_or(0, Vec::len))?;
        self.collected.last_mut().into_iter().for_each(|solutions| solutions.push(solution));
        Ok(false)
    }

    pub(super) fn finish_collecting(&mut self, terms: &mut Terms, list: Cell) -> Result<bool, Halt> {
        let mut solutions = self.collected.pop().unwrap_or_default();
        for solution in solutions.iter_mut().filter(|solution| !solution.is_ground()) {
            let fresh = self.bindings.instantiate(terms, *solution);
            *solution = self.bindings.resolve(terms, fresh)?;
        }
        let solutions = Cell::of(terms.list(&solutions, Term::NIL));
        self.bindings.unify(terms, list, solutions)
    }

    /// Goes on from the innermost running `catch/3` that takes the error, if there is one.
    pub(super) fn recover(&mut self, terms: &mut Terms, halt: Halt) -> Result<(), Halt> {
        let Halt::Error { ball, .. } = halt else { return Err(halt) };
        loop {
            let frame = self.frames[self.next as usize];
            self.next = frame.next;
            match frame.instruction {
                Instruction::Succeed => return Err(halt),
                Instruction::LeaveCatch(choice) => self.unwind(choice as usize + 1),
                _ => continue,
            }
            if let Some(Alternative::Catch { catcher, recovery }) = self.backtrack() {
                let ball = self.bindings.instantiate(terms, ball);
                if self.bindings.unify(terms, catcher, ball)? {
                    self.push(Instruction::Prove(
                        recovery,
                        Scope { cut: self.choices.len() as u32, parent: HIDDEN, library: false },
                    ));
                    return Ok(());
                }
            }
        }
    }

    pub(super) fn not_callable(&mut self, terms: &mut Terms, goal: Cell) -> Halt {
        self.raise(terms, Raise::expected("callable", goal.term), goal)
    }

    pub(super) fn unknown_predicate(&mut self, terms: &mut Terms, functor: Functor, goal: Cell) -> Halt {
        self.raise(terms, Raise::Unknown(functor), goal)
    }

    /// Turns a built-in's complaint into an ISO error term and a message.
    #[cold]
    fn raise(&mut self, terms: &mut Terms, raise: Raise, goal: Cell) -> Halt {
        const SHOWN: usize = 200;
        let error = |name: &str, detail: &str, culprit: Option<Term>, terms: &mut Terms| {
            let args: Vec<_> =
                (!detail.is_empty()).then(|| terms.atom(detail)).into_iter().chain(culprit).collect();
            let (name, error) = (terms.symbol(name), terms.symbol("error"));
            let args = [terms.compound(name, &args), Term::var(self.bindings.len())];
            terms.compound(error, &args)
        };
        let (ball, cause) = match raise {
            Raise::Halt(halt) => return halt,
            Raise::Thrown(ball) => (ball, "an exception was thrown".into()),
            Raise::Unbound => {
                (error("instantiation_error", "", None, terms), "an argument is unbound".into())
            }
            Raise::Type(kind, culprit) => {
                (error("type_error", kind, Some(culprit), terms), format!("type error: {kind} expected"))
            }
            Raise::Evaluation(kind) => {
                (error("evaluation_error", kind, None, terms), format!("arithmetic error: {kind}"))
            }
            Raise::Unknown(functor) => {
                let indicator = [Term::atom(functor.name), terms.int(functor.arity as i64)];
                let indicator = terms.compound(Symbol::SLASH, &indicator);
                let cause = format!("{} is not defined", terms.indicator(functor));
                (error("existence_error", "procedure", Some(indicator), terms), cause)
            }
        };
        match self.bindings.snapshot(terms, goal) {
            Ok(goal) => {
                let message = format!("{cause}, in `{}`", terms.display(goal).abridged(SHOWN));
                Halt::Error { ball: terms.renumber(ball), message }
            }
            Err(halt) => halt,
        }
    }
}
