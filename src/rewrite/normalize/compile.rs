//! Compiling rules: left sides to a backtracking match automaton, and the rest to straight-line code.
//!
//! Unlike general matching, the automaton tests many rules at once. It never copies a rule, so its size is
//! linear in theirs. A bound variable is never normalised again, and a subterm that is repeated in a rule, or
//! in the first conditions of rules with one left side, is computed once.

use std::collections::VecDeque;

use super::code::{Address, Label, Op, Operand, Program};
use crate::collections::{HashMap, IndexMap};
use crate::rewrite::fold::bottom_up;
use crate::rewrite::head::Heads;
use crate::rewrite::{Condition, Rule};
use crate::term::{Term, Terms};

/// Up to this many heads are tested in turn, which the processor predicts better than a search.
const CHAIN: usize = 6;

/// How many of a rule's open tests compete to come next.
const CHOICES: usize = 8;

/// A rule whose left side is partly matched.
struct Row {
    rule: usize,
    /// The subpatterns that are still to be tested, leftmost last.
    tests: Vec<(Operand, Term)>,
    /// The subpatterns, variables among them, whose instances are at hand.
    matched: Vec<(Term, Operand)>,
}

impl Row {
    fn expect(&mut self, patterns: &[Term], place: impl Fn(u32) -> Operand) {
        for (index, &pattern) in patterns.iter().enumerate().rev() {
            match pattern.as_var() {
                Some(_) => self.matched.push((pattern, place(index as u32))),
                None => self.tests.push((place(index as u32), pattern)),
            }
        }
    }

    fn test_of(&self, place: Operand) -> Option<usize> {
        self.tests.iter().rposition(|test| test.0 == place)
    }
}

/// Code that is still to be written: at `label`, try `rows` in order, and go to `fail` if none applies.
struct Job {
    label: Label,
    rows: VecDeque<Row>,
    /// The number of slots in use.
    height: u32,
    fail: Label,
}

/// The terms that a frame holds, by head and arguments.
type Computed = IndexMap<(u32, Box<[Operand]>), Operand>;

struct Compiler<'a> {
    terms: &'a Terms,
    rules: &'a [Rule],
    heads: &'a mut Heads,
    program: Program,
    /// The place of each label. The first labels are the entries of the defined heads.
    places: Vec<u32>,
    defined: u32,
    jobs: Vec<Job>,
    literals: HashMap<Term, Address>,
}

/// Compiles the rules of each head, in the order in which to try them. `heads` must hold just those heads.
pub(super) fn compile(terms: &Terms, rules: &[Rule], functions: &[Vec<usize>], heads: &mut Heads) -> Program {
    let mut compiler = Compiler {
        terms,
        rules,
        heads,
        program: Program { literals: vec![0], literal_terms: vec![(Term::NIL, 0)], ..Program::default() },
        places: vec![0; functions.len()],
        defined: functions.len() as u32,
        jobs: vec![],
        literals: HashMap::default(),
    };
    let row = |&rule: &usize| {
        let mut row = Row { rule, tests: vec![], matched: vec![] };
        row.expect(terms.args(rules[rule].lhs), Operand::Slot);
        row
    };
    for (head, own) in functions.iter().enumerate() {
        compiler.function(head as u32, own.iter().map(row).collect());
    }
    compiler.link()
}

impl Compiler<'_> {
    fn label(&mut self) -> Label {
        self.places.push(0);
        self.places.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.places[label as usize] = self.program.code.len() as u32;
    }

    fn emit(&mut self, op: Op) {
        self.program.code.push(op);
        self.program.owners.push(None);
    }

    /// Queues a job, and gives the label that leads to it. The job queued last is written next.
    fn defer(&mut self, rows: VecDeque<Row>, height: u32, fail: Label) -> Label {
        if rows.is_empty() {
            return fail;
        }
        let label = self.label();
        self.jobs.push(Job { label, rows, height, fail });
        label
    }

    fn function(&mut self, head: u32, rows: VecDeque<Row>) {
        let (arity, irreducible) = (self.heads.arity(head) as u32, self.label());
        self.jobs.push(Job { label: head, rows, height: arity, fail: irreducible });
        while let Some(job) = self.jobs.pop() {
            self.place(job.label);
            if job.rows[0].tests.is_empty() { self.apply(job) } else { self.branch(job) }
        }
        self.place(irreducible);
        self.emit(Op::Build { head, to: arity, args: (0..arity).map(Operand::Slot).collect() });
        self.emit(Op::Return(Operand::Slot(arity)));
    }

    /// Tests the place that the longest run of leading rows has a symbol at.
    fn branch(&mut self, Job { mut rows, height, fail, .. }: Job) {
        let run = |place| rows.iter().take_while(|row| row.test_of(place).is_some()).count();
        let choices = &rows[0].tests[rows[0].tests.len().saturating_sub(CHOICES)..];
        let from = choices.iter().map(|test| test.0).max_by_key(|&place| run(place)).expect("a test is open");
        let mut groups: IndexMap<u32, VecDeque<Row>> = IndexMap::default();
        while let Some(test) = rows.front().and_then(|row| row.test_of(from)) {
            let head = self.heads.number(self.terms, rows[0].tests[test].1);
            groups.entry(head).or_default().extend(rows.pop_front());
        }
        let fail = self.defer(rows, height, fail);
        let to = if let Operand::Slot(slot) = from { slot } else { height };
        let enter = |compiler: &mut Self, mut rows: VecDeque<Row>| {
            for row in &mut rows {
                let (_, pattern) = row.tests.remove(row.test_of(from).expect("the row is in a group"));
                row.matched.push((pattern, Operand::Slot(to)));
                row.expect(compiler.terms.args(pattern), |index| Operand::Child(to, index + 1));
            }
            compiler.defer(rows, height.max(to + 1), fail)
        };
        if groups.len() > CHAIN {
            groups.sort_keys();
            let cases = groups.into_iter().map(|(head, rows)| (head, enter(self, rows))).collect();
            return self.emit(Op::Switch { from, to, cases, otherwise: fail });
        }
        // Most nodes of a large term are not leaves, so the widest head is the likeliest.
        groups.sort_by_cached_key(|&head, _| self.heads.arity(head));
        let (head, likeliest) = groups.pop().expect("the first row is in a group");
        let otherwise = self.defer(groups.into_values().flatten().collect(), height, fail);
        enter(self, likeliest);
        self.emit(match from {
            Operand::Slot(slot) => Op::Test { slot, head, otherwise },
            _ => Op::Fetch { from, to, head, otherwise },
        });
    }

    /// Writes the conditions and right sides of the leading rows, which are fully matched.
    fn apply(&mut self, Job { mut rows, mut height, fail, .. }: Job) {
        let mut computed = Computed::default();
        while let Some(row) = rows.pop_front() {
            let otherwise = if rows.is_empty() { fail } else { self.label() };
            let start = self.program.code.len();
            let kept = self.rule(&row, height, &mut computed, otherwise);
            self.program.owners[start..].fill(Some(row.rule as u32));
            let Some(kept) = kept.filter(|_| !rows.is_empty()) else { return };
            computed.truncate(kept.computed);
            height = kept.height;
            if !rows[0].tests.is_empty() {
                return self.jobs.push(Job { label: otherwise, rows, height, fail });
            }
            self.place(otherwise);
        }
    }

    /// Writes one rule. If it can fail, gives what the frame is sure to hold when it does.
    fn rule(&mut self, row: &Row, height: u32, computed: &mut Computed, otherwise: Label) -> Option<Kept> {
        let rule = &self.rules[row.rule];
        let mut frame = Frame { values: HashMap::default(), computed, height };
        let mut kept = None;
        let mut compare = |compiler: &mut Self, frame: &Frame, left, right, equal| {
            kept.get_or_insert(Kept { height: frame.height, computed: frame.computed.len() });
            compiler.emit(Op::Compare { left, right, equal, otherwise });
        };
        for &(pattern, place) in &row.matched {
            if let Some(earlier) = frame.values.insert(pattern, place).filter(|_| pattern.as_var().is_some())
            {
                compare(self, &frame, earlier, place, true);
            }
        }
        for &Condition { left, right, equal } in &rule.conditions {
            let (left, right) = (self.evaluate(left, &mut frame), self.evaluate(right, &mut frame));
            compare(self, &frame, left, right, equal);
        }
        let start = self.program.code.len();
        let result = self.evaluate(rule.rhs, &mut frame);
        if let Some(last) = self.program.code[start..].last_mut()
            && let Op::Call { entry, to, args } = last
        {
            *last = Op::TailCall { entry: *entry, to: *to, args: std::mem::take(args) };
        } else {
            self.emit(Op::Return(result));
        }
        kept
    }

    /// Writes the code that finds the normal form of an instance of `term`.
    fn evaluate(&mut self, term: Term, frame: &mut Frame) -> Operand {
        let terms = self.terms;
        bottom_up(terms, term, &mut frame.values, |term, args| {
            let head = self.heads.number(terms, term);
            if let Some(address) = self.literal(term, head, args) {
                return Operand::Literal(address);
            }
            *frame.computed.entry((head, args.into())).or_insert_with(|| {
                let (to, args) = (frame.height, args.into());
                frame.height += 1;
                self.emit(match head < self.defined {
                    true => Op::Call { entry: head, to, args },
                    false => Op::Build { head, to, args },
                });
                Operand::Slot(to)
            })
        })
    }

    /// The address of the term among the literals, if it is one.
    fn literal(&mut self, term: Term, head: u32, args: &[Operand]) -> Option<Address> {
        let address = |arg: &Operand| if let Operand::Literal(address) = *arg { Some(address) } else { None };
        let args: Vec<_> =
            args.iter().map(address).collect::<Option<_>>().filter(|_| head >= self.defined)?;
        let Program { literals, literal_terms, .. } = &mut self.program;
        Some(*self.literals.entry(term).or_insert_with(|| {
            let address = literals.len() as Address;
            let nodes =
                args.iter().fold(1, |nodes, &arg| literal_terms[arg as usize].1.saturating_add(nodes));
            literals.extend([head].into_iter().chain(args));
            literal_terms.resize(literals.len(), (term, nodes));
            address
        }))
    }

    /// Turns labels into places, and measures the frames.
    fn link(self) -> Program {
        let Self { mut program, places, defined, .. } = self;
        let resolve = |label: &mut Label| *label = places[*label as usize];
        for op in &mut program.code {
            if let Op::Switch { cases, .. } = op {
                cases.iter_mut().for_each(|case| resolve(&mut case.1));
            }
            let (label, slots) = match op {
                Op::Test { otherwise, .. } | Op::Compare { otherwise, .. } => (Some(otherwise), 0),
                Op::Fetch { otherwise, to, .. } | Op::Switch { otherwise, to, .. } => (Some(otherwise), *to),
                Op::Call { entry, to, args } | Op::TailCall { entry, to, args } => {
                    (Some(entry), *to + args.len() as u32)
                }
                Op::Build { to, .. } => (None, *to),
                Op::Return(_) => (None, 0),
            };
            label.into_iter().for_each(resolve);
            program.frame = program.frame.max(slots as usize + 1);
        }
        program.entries = places[..defined as usize].to_vec();
        program
    }
}

/// What the code of one rule has at hand.
struct Frame<'a> {
    values: HashMap<Term, Operand>,
    computed: &'a mut Computed,
    height: u32,
}

/// The extent of a [`Frame`] at its rule's first comparison.
struct Kept {
    height: u32,
    computed: usize,
}
