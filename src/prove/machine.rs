//! The resolution engine: depth-first search with explicit stacks.

use smallvec::SmallVec;

use super::bindings::{Bindings, Cell, Mark, Meter};
use super::program::{Segment, System};
use super::proof::{HIDDEN, Log, ROOT};
use super::tabling::Tables;
use super::{Program, Proof};
use crate::term::{Functor, Symbol, Term, Terms};
use crate::{Deadline, Interrupt};

/// The most frames, choice points and variables that one proof may hold at once: about 1 GB.
const MAX_ENTRIES: usize = 40_000_000;

/// Why a proof gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The budget of steps ran out.
    #[error("the proof ran out of steps")]
    OutOfSteps,
    /// The proof's stacks, or a term, grew past their limit.
    #[error("the proof ran out of memory; does it recurse without end?")]
    OutOfMemory,
    /// The deadline passed.
    #[error(transparent)]
    Interrupted(#[from] Interrupt),
    /// A goal raised an error, which nothing caught.
    #[error("{message}")]
    Error {
        /// The term thrown, as `catch/3` would see it.
        ball: Term,
        /// The error and its goal, in words.
        message: String,
    },
}

/// What a goal inherits from the clause that it stands in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    /// How many choice points a cut leaves.
    pub cut: u32,
    /// The entry of the proof log that the goal helps to prove.
    pub parent: u32,
    /// Whether the goal is written in the library, which a program's own definitions must not affect.
    pub library: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Prove(Cell, Scope),
    /// Keeps only this many choice points.
    Cut(u32),
    /// Disables one choice point.
    SoftCut(u32),
    /// Adds a copy of the term to the innermost `findall/3`, and fails.
    Collect(Cell),
    /// Adds an answer to the table under evaluation, and fails.
    Answer(Cell),
    /// Leaves the `catch/3` that has this choice point.
    LeaveCatch(u32),
    Fail,
    Succeed,
}

/// One link of a continuation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub instruction: Instruction,
    pub next: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Alternative<'p> {
    Prove(Cell, Scope),
    /// The rows of the current table of facts that are left, and the segments after it.
    Clauses {
        goal: Cell,
        scope: Scope,
        rows: &'p [Term],
        segments: &'p [Segment],
    },
    /// All solutions are in: unify their list with this.
    Collected(Cell),
    /// A round of evaluating a table is over.
    Evaluated {
        goal: Cell,
        scope: Scope,
        segments: &'p [Segment],
    },
    Answers {
        goal: Cell,
        scope: Scope,
        table: u32,
        from: u32,
    },
    Catch {
        catcher: Cell,
        recovery: Cell,
    },
    Disabled,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice<'p> {
    pub alternative: Alternative<'p>,
    next: u32,
    bindings: Mark,
    frames: u32,
    log: u32,
}

/// Proves goals from a [`Program`].
///
/// Recursive Datalog predicates are tabled, so they terminate even if they are left-recursive or the data
/// has cycles. A prover keeps its tables from goal to goal.
#[derive(Debug)]
pub struct Prover<'p> {
    pub(super) program: &'p Program,
    pub(super) bindings: Bindings,
    pub(super) frames: Vec<Frame>,
    /// The frame to run next.
    pub(super) next: u32,
    pub(super) choices: Vec<Choice<'p>>,
    /// The solutions so far of each running `findall/3`.
    pub(super) collected: Vec<Vec<Term>>,
    pub(super) tables: Tables,
    pub(super) log: Log,
    goal: Cell,
}

impl<'p> Prover<'p> {
    /// The steps that one goal may take by default. A step is a call, a clause tried or a subterm visited.
    pub const DEFAULT_STEPS: u64 = 1_000_000_000;

    /// A prover with the default budget.
    pub fn new(program: &'p Program) -> Self {
        let meter = Meter { used: 0, limit: Self::DEFAULT_STEPS, deadline: Deadline::default() };
        let (bindings, goal) = (Bindings::new(meter), Cell::of(Term::NIL));
        let (frames, choices, collected, tables, log) = Default::default();
        Self { program, bindings, frames, next: 0, choices, collected, tables, log, goal }
    }

    /// Sets the most steps for each goal, over all its answers.
    pub fn with_steps(mut self, steps: u64) -> Self {
        self.set_steps(steps);
        self
    }

    /// Sets an outer cap on time.
    pub fn with_deadline(mut self, deadline: Deadline) -> Self {
        self.bindings.meter.deadline = deadline;
        self
    }

    /// Records how each answer is proved, for [`Self::proof`].
    pub fn with_proofs(mut self) -> Self {
        self.log.enabled = true;
        self.tables.clear();
        self
    }

    /// Uses only the tables that the program declares, as plain SWI-Prolog does.
    pub(crate) fn without_automatic_tables(mut self) -> Self {
        self.tables.declared_only = true;
        self
    }

    pub(crate) fn set_steps(&mut self, steps: u64) {
        self.bindings.meter.limit = steps;
    }

    /// The steps that the last goal took.
    pub(crate) fn steps_used(&self) -> u64 {
        self.bindings.meter.used
    }

    pub(crate) fn set_program(&mut self, program: &'p Program) {
        if !std::ptr::eq(program, self.program) {
            self.program = program;
            self.tables.clear();
        }
    }

    /// Whether the goal has an answer.
    pub fn holds(&mut self, terms: &mut Terms, goal: Term) -> Result<bool, Halt> {
        self.start(terms, goal);
        self.solve(terms)
    }

    /// Every answer, in Prolog's order, as an instance of the goal.
    pub fn answers(&mut self, terms: &mut Terms, goal: Term) -> Result<Vec<Term>, Halt> {
        self.start(terms, goal);
        std::iter::from_fn(|| self.next_answer(terms).transpose()).collect()
    }

    /// Drops any earlier goal and takes up this one, for [`Self::next_answer`].
    pub fn start(&mut self, terms: &Terms, goal: Term) {
        self.abandon();
        self.bindings.meter.used = 0;
        self.goal = self.bindings.instantiate(terms, goal);
        let alternative = Alternative::Prove(self.goal, Scope { cut: 0, parent: ROOT, library: false });
        self.push(Instruction::Succeed);
        self.choose(alternative);
    }

    /// The next answer to the goal that was started, as an instance of it.
    pub fn next_answer(&mut self, terms: &mut Terms) -> Result<Option<Term>, Halt> {
        self.solve(terms)?.then(|| self.bindings.snapshot(terms, self.goal)).transpose()
    }

    /// How the last answer was proved. It is empty without [`Self::with_proofs`].
    pub fn proof(&mut self, terms: &mut Terms) -> Result<Proof, Halt> {
        self.log.proof(terms, &mut self.bindings)
    }

    fn abandon(&mut self) {
        self.unwind(0);
        self.bindings.undo(Mark::default());
        self.frames.clear();
        self.log.truncate(0);
    }

    /// Drops the choice points above `height` without trying them.
    pub(super) fn unwind(&mut self, height: usize) {
        for choice in self.choices.drain(height..).rev() {
            match choice.alternative {
                Alternative::Collected(_) => drop(self.collected.pop()),
                Alternative::Evaluated { .. } => self.tables.abandon(),
                _ => {}
            }
        }
    }

    /// Backtracks to the next answer.
    fn solve(&mut self, terms: &mut Terms) -> Result<bool, Halt> {
        let mut going = Ok(false);
        loop {
            going = match going {
                Ok(true) => {
                    let Frame { instruction, next } = self.frames[self.next as usize];
                    if let Instruction::Succeed = instruction {
                        return Ok(true);
                    }
                    // The top frame is dead once it runs, unless a choice point can come back to it.
                    if self.next as usize + 1 == self.frames.len()
                        && self.choices.last().is_none_or(|choice| choice.frames <= self.next)
                    {
                        self.frames.pop();
                    }
                    self.next = next;
                    self.execute(terms, instruction)
                }
                Ok(false) => match self.backtrack() {
                    Some(alternative) => self.retry(terms, alternative),
                    None => return Ok(false),
                },
                Err(halt) => Ok(self.recover(terms, halt).inspect_err(|_| self.abandon()).map(|()| true)?),
            };
        }
    }

    #[inline]
    pub(super) fn push(&mut self, instruction: Instruction) {
        self.frames.push(Frame { instruction, next: self.next });
        self.next = self.frames.len() as u32 - 1;
    }

    #[inline]
    pub(super) fn choose(&mut self, alternative: Alternative<'p>) {
        let (frames, log) = (self.frames.len() as u32, self.log.len());
        self.choices.push(Choice {
            alternative,
            next: self.next,
            bindings: self.bindings.mark(),
            frames,
            log,
        });
    }

    /// Returns to the state of the last choice point, and takes it off.
    #[inline]
    pub(super) fn backtrack(&mut self) -> Option<Alternative<'p>> {
        let choice = self.choices.pop()?;
        self.next = choice.next;
        self.bindings.undo(choice.bindings);
        self.frames.truncate(choice.frames as usize);
        self.log.truncate(choice.log);
        Some(choice.alternative)
    }

    #[inline]
    fn execute(&mut self, terms: &mut Terms, instruction: Instruction) -> Result<bool, Halt> {
        match instruction {
            Instruction::Prove(goal, scope) => return self.prove(terms, goal, scope),
            Instruction::Cut(height) => self.choices.truncate(height as usize),
            Instruction::SoftCut(choice) => self.choices[choice as usize].alternative = Alternative::Disabled,
            Instruction::Collect(template) => return self.collect(terms, template),
            Instruction::Answer(goal) => return self.record_answer(terms, goal),
            Instruction::Fail => return Ok(false),
            Instruction::LeaveCatch(_) | Instruction::Succeed => {}
        }
        Ok(true)
    }

    #[inline]
    fn retry(&mut self, terms: &mut Terms, alternative: Alternative<'p>) -> Result<bool, Halt> {
        match alternative {
            Alternative::Prove(goal, scope) => self.prove(terms, goal, scope),
            Alternative::Clauses { goal, scope, rows, segments } => {
                self.try_clauses(terms, goal, scope, rows, segments)
            }
            Alternative::Collected(list) => self.finish_collecting(terms, list),
            Alternative::Evaluated { goal, scope, segments } => {
                self.finish_round(terms, goal, scope, segments)
            }
            Alternative::Answers { goal, scope, table, from } => {
                self.try_answer(terms, goal, scope, table, from)
            }
            Alternative::Catch { .. } | Alternative::Disabled => Ok(false),
        }
    }

    /// Takes one step towards proving a goal. False means that it has failed.
    fn prove(&mut self, terms: &mut Terms, mut goal: Cell, mut scope: Scope) -> Result<bool, Halt> {
        self.bindings.meter.charge(1)?;
        self.check_memory(0)?;
        loop {
            if goal.term.as_var().is_some() {
                (goal, scope) = (self.bindings.deref(goal), self.opaque(Scope { library: false, ..scope }));
            }
            let Some((name, args)) = terms.parts(goal.term) else {
                return Err(self.not_callable(terms, goal));
            };
            match (name, args) {
                (Symbol::COMMA, &[first, rest]) => {
                    self.push(Instruction::Prove(goal.part(rest), scope));
                    goal = goal.part(first);
                }
                (Symbol::TRUE, []) => return Ok(true),
                _ => {
                    let functor = Functor { name, arity: args.len() };
                    return self.call(terms, functor, goal, scope);
                }
            }
        }
    }

    pub(super) fn check_memory(&self, more: usize) -> Result<(), Halt> {
        let entries = self.frames.len() + 3 * self.choices.len() + self.bindings.len() / 2;
        if entries.saturating_add(more) > MAX_ENTRIES { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    /// The scope for a goal that a cut cannot leave.
    #[inline]
    pub(super) fn opaque(&self, scope: Scope) -> Scope {
        Scope { cut: self.choices.len() as u32, ..scope }
    }

    fn call(&mut self, terms: &mut Terms, functor: Functor, goal: Cell, scope: Scope) -> Result<bool, Halt> {
        let program = self.program;
        if super::program::is_control(functor) {
            return Ok(self.control(terms, goal, scope));
        }
        if !scope.library
            && let Some((index, _, predicate)) = program.predicates.get_full(&functor)
        {
            if self.is_tabled(terms, index, predicate) {
                return self.call_tabled(terms, goal, scope, &predicate.segments);
            }
            let scope = Scope { parent: self.log.record(goal, scope.parent, None), ..scope };
            return self.try_clauses(terms, goal, scope, &[], &predicate.segments);
        }
        match program.system.get(&functor) {
            Some(System::Builtin(builtin)) => {
                let args: SmallVec<[Cell; 4]> =
                    terms.args(goal.term).iter().map(|&arg| self.bindings.deref(goal.part(arg))).collect();
                self.call_builtin(terms, *builtin, goal, &args, scope)
            }
            Some(System::Library(predicate)) => {
                self.log.record(goal, scope.parent, None);
                let scope = Scope { parent: HIDDEN, library: true, ..scope };
                self.try_clauses(terms, goal, scope, &[], &predicate.segments)
            }
            None => Err(self.unknown_predicate(terms, functor, goal)),
        }
    }

    /// Resolves the goal with the first clause that fits, leaving a choice point for the others.
    pub(super) fn try_clauses(
        &mut self,
        terms: &Terms,
        goal: Cell,
        scope: Scope,
        mut rows: &'p [Term],
        mut segments: &'p [Segment],
    ) -> Result<bool, Halt> {
        let args: SmallVec<[Cell; 6]> =
            terms.args(goal.term).iter().map(|&arg| self.bindings.deref(goal.part(arg))).collect();
        let scope = self.opaque(scope);
        let (head, body) = loop {
            self.bindings.meter.charge(1)?;
            if !rows.is_empty() {
                let row;
                (row, rows) = rows.split_at(args.len());
                if args.iter().zip(row).all(|(arg, &value)| arg.term == value || !arg.term.is_ground()) {
                    break (row, None);
                }
                continue;
            }
            let Some(segment) = segments.split_off_first() else { return Ok(false) };
            match segment {
                Segment::Facts(relation) => {
                    let known = (0..args.len()).filter(|&column| args[column].term.is_ground());
                    rows = relation.index(known).candidates(|column| args[column].term);
                }
                Segment::Rule(rule) if may_unify(terms, &args, rule.head) => {
                    break (terms.args(rule.head), Some(rule));
                }
                Segment::Rule(_) => {}
            }
        };
        while let [Segment::Rule(rule), rest @ ..] = segments
            && !may_unify(terms, &args, rule.head)
        {
            self.bindings.meter.charge(1)?;
            segments = rest;
        }
        if !rows.is_empty() || !segments.is_empty() {
            self.choose(Alternative::Clauses { goal, scope, rows, segments });
        }
        let env = self.bindings.allocate(body.map_or(0, |rule| rule.variables));
        for (&arg, &term) in args.iter().zip(head) {
            if !self.bindings.unify(terms, arg, Cell { term, env })? {
                return Ok(false);
            }
        }
        if let Some(rule) = body.filter(|rule| rule.body != Term::atom(Symbol::TRUE)) {
            self.push(Instruction::Prove(Cell { term: rule.body, env }, scope));
        }
        Ok(true)
    }
}

/// A cheap test that rules out most clauses whose head does not fit.
#[inline]
fn may_unify(terms: &Terms, args: &[Cell], head: Term) -> bool {
    args.iter().zip(terms.args(head)).all(|(arg, &pattern)| {
        let both_compound = arg.term.is_compound() && pattern.is_compound();
        arg.term == pattern || both_compound || arg.term.as_var().is_some() || pattern.as_var().is_some()
    })
}
