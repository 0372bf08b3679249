//! Compiling one clause: its control flow, and which variables are in registers where.

use super::Assembler;
use super::body::{Inline, Token, flatten};
use super::code::{Callee, Label, NOWHERE, Op, Register, Source};
use crate::term::{Functor, Symbol, Term, Terms};

#[derive(Clone, Copy, Default)]
pub struct Variable {
    pub register: Register,
    /// Whether the register holds it, on the path that is being compiled.
    pub known: bool,
    /// The position of the last token that has it, counting the head as 0.
    last: usize,
    /// The first argument of a call that it is. If it can be put there at once, the call need not move it.
    destination: Option<Register>,
}

/// An open choice of branches.
struct Choice {
    /// The position of its last token.
    end: usize,
    /// The variables that were known where it opened.
    known: Vec<usize>,
    /// Those that occur in it and after it, so that each branch must leave them known.
    escaping: Vec<usize>,
    /// The instructions that go to the next branch.
    failures: Vec<usize>,
    /// The jumps to its end.
    exits: Vec<usize>,
}

/// How a clause begins.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// Other clauses may be waiting their turn.
    Contested,
    Last,
    /// It is the goal of a meta-call, and its cuts go back to the level in the register after its arguments.
    Goal,
}

pub struct Compiler<'a> {
    pub terms: &'a Terms,
    out: &'a mut Assembler,
    pub variables: Vec<Variable>,
    known: Vec<usize>,
    choices: Vec<Choice>,
    /// For each register of arguments, the position from which it is free.
    free_from: Vec<usize>,
    arity: usize,
    /// The clause's own level, among the variables.
    cut: usize,
    entry: Entry,
    /// Whether all so far is head and guard, whose failure needs no choice point.
    shallow: bool,
    reachable: bool,
    position: usize,
    next_temporary: Register,
    /// The steps that the next call or return is to be charged for.
    pub steps: u32,
}

impl Assembler {
    /// Appends the code of a clause, and returns its start.
    pub fn clause(
        &mut self,
        terms: &Terms,
        head: &[Term],
        body: Term,
        variables: usize,
        entry: Entry,
    ) -> Label {
        let start = self.procedure.ops.len() as Label;
        let (tokens, count) = flatten(terms, body, variables);
        let goal_arity =
            |token: &Token| if let Token::Goal(goal) = token { terms.args(*goal).len() } else { 0 };
        let widest = tokens
            .iter()
            .map(goal_arity)
            .fold(head.len(), usize::max)
            .max(self.widest_explained(terms, &tokens));
        let first = widest as Register + 1;
        let mut compiler = Compiler {
            terms,
            out: self,
            variables: vec![Variable::default(); count],
            known: vec![],
            choices: vec![],
            free_from: vec![0; first as usize],
            arity: head.len(),
            cut: variables,
            entry,
            shallow: true,
            reachable: true,
            position: 0,
            next_temporary: first + count as Register,
            steps: 1,
        };
        compiler.compile(head, &tokens);
        start
    }

    /// The goal and the premises in a call that is to be explained.
    fn explained(&self, terms: &Terms, goal: Term) -> Option<(Term, Term)> {
        match terms.parts(goal)? {
            (name, &[goal, premises]) if Some(name) == self.explaining => Some((goal, premises)),
            _ => None,
        }
    }

    fn widest_explained(&self, terms: &Terms, tokens: &[Token]) -> usize {
        let inner =
            |token: &Token| if let Token::Goal(goal) = token { self.explained(terms, *goal) } else { None };
        tokens.iter().filter_map(inner).map(|(goal, _)| terms.args(goal).len()).max().unwrap_or(0)
    }
}

/// Calls `visit` on each occurrence of a variable or a level.
fn occurrences(terms: &Terms, token: Token, mut visit: impl FnMut(usize)) {
    match token {
        Token::Goal(goal) | Token::Guard(goal) => {
            let mut waiting: smallvec::SmallVec<[Term; 16]> = smallvec::smallvec![goal];
            while let Some(term) = waiting.pop() {
                term.as_var().into_iter().for_each(&mut visit);
                waiting.extend(terms.args(term).iter().copied().filter(|arg| !arg.is_ground()));
            }
        }
        Token::Mark(level) | Token::Cut(level) | Token::SoftCut(level) | Token::Try(level) => visit(level),
        _ => {}
    }
}

impl Compiler<'_> {
    fn compile(&mut self, head: &[Term], tokens: &[Token]) {
        let body = tokens.iter().zip(1..).map(|(&token, position)| (token, position));
        for (token, position) in head.iter().map(|&arg| (Token::Goal(arg), 0)).chain(body) {
            occurrences(self.terms, token, |number| {
                self.variables[number].last = position;
            });
        }
        for token in tokens.iter().rev() {
            if let Token::Goal(goal) = *token
                && self.inlined(goal).is_none()
            {
                let variables =
                    self.terms.args(goal).iter().zip(0..).filter_map(|(arg, at)| Some((arg.as_var()?, at)));
                variables.for_each(|(number, at)| self.variables[number].destination = Some(at));
            }
        }
        let first_temporary = self.next_temporary;
        self.head(head);
        for (index, &token) in tokens.iter().enumerate() {
            self.out.procedure.registers = self.out.procedure.registers.max(self.next_temporary as usize);
            (self.position, self.next_temporary) = (index + 1, first_temporary);
            self.token(token, &tokens[index + 1..]);
        }
    }

    fn head(&mut self, head: &[Term]) {
        // A variable that is a whole argument stays where it is.
        let mut patterns = vec![];
        for (&arg, register) in head.iter().zip(0..) {
            match arg.as_var().filter(|&number| !self.variables[number].known) {
                Some(number) => _ = self.put_in(number, register),
                None => {
                    self.free_from[register as usize] = usize::MAX;
                    patterns.push((register, arg));
                }
            }
        }
        // Constants go first, since they fail soonest.
        patterns.sort_by_key(|(_, pattern)| !pattern.is_ground());
        for (register, pattern) in patterns {
            self.free_from[register as usize] = 0;
            self.get(register, pattern);
        }
        if self.entry == Entry::Goal {
            self.put_in(self.cut, head.len() as Register);
            self.shallow = false;
        }
    }

    pub fn emit(&mut self, op: Op) {
        self.out.procedure.ops.push(op);
    }

    fn here(&self) -> usize {
        self.out.procedure.ops.len()
    }

    pub fn temporary(&mut self) -> Register {
        self.next_temporary += 1;
        self.next_temporary - 1
    }

    fn inlined(&self, goal: Term) -> Option<Inline> {
        Inline::of(self.terms, self.terms.functor(goal)?)
    }

    /// Gives a variable the register that holds it from here on.
    pub fn learn(&mut self, number: usize) -> Register {
        self.learn_before(number, self.position)
    }

    /// The same for a result, which is written once the current goal has read all that it needs.
    pub fn learn_result(&mut self, number: usize) -> Register {
        self.learn_before(number, self.position + 1)
    }

    fn learn_before(&mut self, number: usize, position: usize) -> Register {
        let Variable { destination, last, .. } = self.variables[number];
        // The next clause needs the arguments as they were, and branches must agree on what outlives them.
        let reserved = if self.shallow && self.entry == Entry::Contested { self.arity } else { 0 };
        let local = self.choices.last().is_none_or(|choice| last <= choice.end);
        let free =
            |&at: &Register| local && at as usize >= reserved && self.free_from[at as usize] <= position;
        self.put_in(number, destination.filter(free).unwrap_or(self.home(number)))
    }

    /// The register that no other variable has.
    fn home(&self, number: usize) -> Register {
        (self.free_from.len() + number) as Register
    }

    fn put_in(&mut self, number: usize, register: Register) -> Register {
        let variable = &mut self.variables[number];
        (variable.register, variable.known) = (register, true);
        self.free_from.get_mut(register as usize).into_iter().for_each(|free| *free = variable.last + 1);
        self.known.push(number);
        register
    }

    /// The registers that later tokens need.
    fn needed(&mut self) -> Box<[Register]> {
        self.known.retain(|&number| self.variables[number].last > self.position);
        self.known.iter().map(|&number| self.variables[number].register).collect()
    }

    fn is_needed(&self, number: usize) -> bool {
        self.variables[number].last > self.position
    }

    /// Ends the guard, if it has not ended.
    fn neck(&mut self, op: Op) {
        if std::mem::take(&mut self.shallow) {
            if self.is_needed(self.cut) {
                let to = self.learn(self.cut);
                self.emit(Op::Mark { to });
            }
            if self.entry == Entry::Contested {
                self.emit(op);
            }
        }
    }

    fn token(&mut self, token: Token, rest: &[Token]) {
        match token {
            Token::Open => self.open(rest),
            Token::Else => self.next_branch(),
            Token::Close => self.close(),
            Token::Return if !self.reachable => {}
            Token::Goal(goal) => match self.inlined(goal) {
                Some(inline) => self.inline(inline, goal),
                None => self.call(goal, rest.first() == Some(&Token::Return)),
            },
            Token::Guard(goal) => {
                self.token(Token::Goal(goal), rest);
                self.goes_to_next_branch();
            }
            Token::Fail => {
                self.emit(Op::Fail);
                self.reachable = false;
            }
            Token::Mark(level) if self.is_needed(level) => {
                let to = self.learn(level);
                self.emit(Op::Mark { to });
            }
            Token::Mark(_) => {}
            Token::Cut(_) if self.shallow => self.neck(Op::Commit),
            Token::Cut(level) => self.emit(Op::Cut { level: self.variables[level].register }),
            Token::SoftCut(level) => self.emit(Op::SoftCut { level: self.variables[level].register }),
            Token::Try(level) => {
                let saved = self.needed();
                let level = self.learn(level);
                self.emit(Op::Try { level, otherwise: NOWHERE, saved });
                self.goes_to_next_branch();
            }
            Token::Return => {
                self.neck(Op::Neck);
                self.emit(Op::Return { steps: self.steps });
                self.reachable = false;
            }
        }
    }

    fn call(&mut self, goal: Term, last: bool) {
        let (goal, premises) =
            self.out.explained(self.terms, goal).map_or((goal, None), |(g, p)| (g, Some(p)));
        // A variable or a number as a goal is left to `call/1`, which an empty name stands for.
        let alone = [goal];
        let (name, args) = self.terms.parts(goal).unwrap_or((Symbol::NIL, &alone));
        let callee = Callee { functor: Functor { name, arity: args.len() }, explained: premises.is_some() };
        let callee = self.out.callees.insert_full(callee).0 as u32;
        self.neck(Op::Neck);
        let mut sources: Vec<_> = args.iter().chain(&premises).map(|&arg| self.source(arg)).collect();
        let mut moves = vec![];
        let in_place = |sources: &[Source], at: usize| sources[at] == Source::register(at as Register);
        for at in 0..sources.len() {
            // An earlier move would overwrite this source.
            if sources[at]
                .as_register()
                .is_some_and(|from| (from as usize) < at && !in_place(&sources, from as usize))
            {
                let temporary = self.temporary();
                moves.push((temporary, std::mem::replace(&mut sources[at], Source::register(temporary))));
            }
        }
        moves.extend(
            (0..sources.len()).filter(|&at| !in_place(&sources, at)).map(|at| (at as Register, sources[at])),
        );
        let call = Op::Call { last, callee, steps: 1 + std::mem::take(&mut self.steps), moves: moves.into() };
        if last {
            self.emit(call);
            self.reachable = false;
        } else {
            let saved = self.needed();
            self.out.procedure.ops.extend([call, Op::Restore { saved }]);
        }
    }

    fn open(&mut self, rest: &[Token]) {
        self.neck(Op::Neck);
        let mut depth = 1;
        let inside = rest.iter().take_while(|&&token| {
            depth += i32::from(token == Token::Open) - i32::from(token == Token::Close);
            depth > 0
        });
        let end = self.position + 1 + inside.count();
        let mut escaping = vec![];
        for &token in &rest[..end - self.position] {
            let escapes = |variable: Variable| !variable.known && variable.last > end;
            occurrences(self.terms, token, |number| {
                escaping.extend(escapes(self.variables[number]).then_some(number))
            });
        }
        self.needed();
        self.choices.push(Choice {
            end,
            known: self.known.clone(),
            escaping,
            failures: vec![],
            exits: vec![],
        });
    }

    /// Has the last instruction go to the next branch, once that has a label.
    fn goes_to_next_branch(&mut self) {
        let last = self.here() - 1;
        self.choices.last_mut().into_iter().for_each(|choice| choice.failures.push(last));
    }

    fn end_branch(&mut self, choice: &Choice) {
        for &number in &choice.escaping {
            if self.reachable && !self.variables[number].known {
                let to = self.put_in(number, self.home(number));
                self.emit(Op::Variable { to });
            }
        }
    }

    /// Makes exactly these variables known, of those that are still needed.
    fn restart_from<'a>(&mut self, known: impl Iterator<Item = &'a usize>) {
        self.known.drain(..).for_each(|number| self.variables[number].known = false);
        for &number in known {
            if !std::mem::replace(&mut self.variables[number].known, true) {
                self.known.push(number);
            }
        }
    }

    fn next_branch(&mut self) {
        let Some(mut choice) = self.choices.pop() else { return };
        self.end_branch(&choice);
        if std::mem::replace(&mut self.reachable, true) {
            choice.exits.push(self.here());
            self.emit(Op::Jump { to: NOWHERE });
        }
        self.restart_from(choice.known.iter());
        let here = self.here() as Label;
        for at in choice.failures.drain(..) {
            match &mut self.out.procedure.ops[at] {
                Op::Compare { otherwise, .. } | Op::Test { otherwise, .. } => *otherwise = here,
                Op::Try { otherwise, saved, .. } => {
                    *otherwise = here;
                    let saved = saved.clone();
                    self.emit(Op::Restore { saved });
                }
                _ => {}
            }
        }
        self.choices.push(choice);
    }

    fn close(&mut self) {
        let Some(choice) = self.choices.pop() else { return };
        self.end_branch(&choice);
        self.restart_from(choice.known.iter().chain(&choice.escaping));
        self.reachable |= !choice.exits.is_empty();
        for at in choice.exits {
            self.out.procedure.ops[at] = Op::Jump { to: self.here() as Label };
        }
    }
}
