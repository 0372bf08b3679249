//! Flattening a body's control constructs into a sequence.

use super::code::{Kind, Outcomes, Test};
use crate::prove::program::is_control;
use crate::term::{Functor, Symbol, Term, Terms};

/// A level to cut back to. Levels are numbered after the clause's variables, and live in registers as they do.
pub type Level = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Goal(Term),
    /// A test in a condition that has nothing but tests. If it fails, the next branch is taken.
    Guard(Term),
    Fail,
    Mark(Level),
    Cut(Level),
    SoftCut(Level),
    /// Starts a choice of branches.
    Open,
    /// Starts a branch that backtracking may leave for the next.
    Try(Level),
    /// Ends a branch and starts the next.
    Else,
    Close,
    /// The clause has succeeded.
    Return,
}

/// The built-ins that become instructions. They are all ISO, so no program has its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inline {
    Unify,
    Is,
    Test(Test),
}

impl Inline {
    pub fn of(terms: &Terms, Functor { name, arity }: Functor) -> Option<Self> {
        Some(Self::Test(match (name, arity) {
            (Symbol::UNIFY, 2) => return Some(Self::Unify),
            (Symbol::IS, 2) => return Some(Self::Is),
            (Symbol::LESS, 2) => Test::Values(Outcomes::LESS),
            (Symbol::EQUAL, 2) => Test::Values(Outcomes::EQUAL),
            (Symbol::AT_MOST, 2) => Test::Values(Outcomes::AT_MOST),
            (Symbol::GREATER, 2) => Test::Values(Outcomes::GREATER),
            (Symbol::NOT_EQUAL, 2) => Test::Values(Outcomes::UNEQUAL),
            (Symbol::AT_LEAST, 2) => Test::Values(Outcomes::AT_LEAST),
            (Symbol::BEFORE, 2) => Test::Order(Outcomes::LESS),
            (Symbol::NOT_AFTER, 2) => Test::Order(Outcomes::AT_MOST),
            (Symbol::AFTER, 2) => Test::Order(Outcomes::GREATER),
            (Symbol::NOT_BEFORE, 2) => Test::Order(Outcomes::AT_LEAST),
            (Symbol::SAME, 2) => Test::Same(true),
            (Symbol::NOT_SAME, 2) => Test::Same(false),
            (Symbol::NOT_UNIFY, 2) => Test::Apart,
            (_, 1) => Test::Kind(match terms.name(name) {
                "var" => Kind::Var,
                "nonvar" => Kind::Nonvar,
                "atom" => Kind::Atom,
                "atomic" => Kind::Atomic,
                "compound" => Kind::Compound,
                "callable" => Kind::Callable,
                "number" => Kind::Number,
                "integer" => Kind::Integer,
                "float" => Kind::Float,
                _ => return None,
            }),
            _ => return None,
        }))
    }

    /// Whether its argument at this position is an arithmetic expression.
    pub fn evaluates(self, position: usize) -> bool {
        matches!(self, Self::Test(Test::Values(_))) || self == Self::Is && position == 1
    }
}

/// Where a goal stands.
#[derive(Clone, Copy)]
struct Place {
    /// The level that a cut goes back to.
    cut: Level,
    /// Whether the clause succeeds if the goal does.
    last: bool,
}

enum Work {
    Emit(Token),
    Goal(Term, Place),
    /// The branches that are left of an open choice.
    Branches(Term, Place),
}

struct Flattener<'a> {
    terms: &'a Terms,
    /// What is left to do, last first.
    work: Vec<Work>,
    levels: Level,
}

/// The tokens of a body whose cuts go back to level `cut`, and one more than the highest level in them.
pub fn flatten(terms: &Terms, body: Term, cut: Level) -> (Vec<Token>, Level) {
    let work = vec![Work::Goal(body, Place { cut, last: true })];
    let (mut flattener, mut tokens) = (Flattener { terms, work, levels: cut + 1 }, vec![]);
    while let Some(next) = flattener.work.pop() {
        let before = flattener.work.len();
        match next {
            Work::Emit(token) => tokens.push(token),
            Work::Goal(goal, place) => flattener.goal(goal, place),
            Work::Branches(branches, place) => flattener.branches(branches, place),
        }
        flattener.work[before..].reverse();
    }
    (tokens, flattener.levels)
}

impl Flattener<'_> {
    fn emit(&mut self, token: Token) {
        self.work.push(Work::Emit(token));
    }

    fn level(&mut self) -> Level {
        self.levels += 1;
        self.levels - 1
    }

    fn goal(&mut self, goal: Term, place: Place) {
        match self.terms.parts(goal) {
            Some((Symbol::COMMA, &[first, rest])) => {
                return self
                    .work
                    .extend([Work::Goal(first, Place { last: false, ..place }), Work::Goal(rest, place)]);
            }
            Some((Symbol::TRUE, [])) => {}
            Some((Symbol::CUT, [])) => self.emit(Token::Cut(place.cut)),
            Some((name, [])) if matches!(self.terms.name(name), "fail" | "false") => self.emit(Token::Fail),
            Some((name, args)) if is_control(Functor { name, arity: args.len() }) => {
                return self.work.extend([
                    Work::Emit(Token::Open),
                    Work::Branches(goal, place),
                    Work::Emit(Token::Close),
                ]);
            }
            _ => self.emit(Token::Goal(goal)),
        }
        if place.last {
            self.emit(Token::Return);
        }
    }

    fn branches(&mut self, branches: Term, place: Place) {
        let (first, rest) = match self.terms.parts(branches) {
            Some((Symbol::SEMICOLON | Symbol::BAR, &[first, rest])) => (first, Some(rest)),
            Some((Symbol::ARROW | Symbol::SOFT_ARROW, [_, _])) => (branches, None),
            Some((Symbol::NOT, &[goal])) => {
                self.condition(goal, true);
                self.emit(Token::Fail);
                self.emit(Token::Else);
                return self.work.push(Work::Goal(Term::atom(Symbol::TRUE), place));
            }
            _ => return self.work.push(Work::Goal(branches, place)),
        };
        match self.terms.parts(first) {
            Some((arrow @ (Symbol::ARROW | Symbol::SOFT_ARROW), &[condition, then])) => {
                self.condition(condition, arrow == Symbol::ARROW);
                self.work.push(Work::Goal(then, place));
            }
            _ => {
                let level = self.level();
                self.work.extend([Work::Emit(Token::Try(level)), Work::Goal(first, place)]);
            }
        }
        self.emit(Token::Else);
        self.work.push(rest.map_or(Work::Emit(Token::Fail), |rest| Work::Branches(rest, place)));
    }

    fn condition(&mut self, condition: Term, once: bool) {
        let goals = self.terms.operands(Symbol::COMMA, condition);
        let inline = |goal| Inline::of(self.terms, self.terms.functor(goal)?);
        if goals.iter().all(|&goal| matches!(inline(goal), Some(Inline::Test(_)))) {
            return goals.into_iter().for_each(|goal| self.emit(Token::Guard(goal)));
        }
        let (outer, inner) = (self.level(), self.level());
        self.emit(Token::Try(outer));
        self.emit(Token::Mark(inner));
        self.work.push(Work::Goal(condition, Place { cut: inner, last: false }));
        self.emit(if once { Token::Cut(outer) } else { Token::SoftCut(outer) });
    }
}
