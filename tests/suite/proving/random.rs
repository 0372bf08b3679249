//! Random programs with every control construct, against SWI-Prolog.

use hornwood::Budget;
use hornwood::prove::Prover;
use hornwood::term::Terms;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::consult;
use super::peer::{Errors, assert_swipl_agrees};
use crate::support::{Rng, Scratch, installed, rng};

/// The predicates of one program. Each calls only those before it, so every goal ends.
const LAYERS: usize = 4;

/// Enough garbage for a collection, which then finds the frames and choice points of a random goal.
const CHURN: &str = "churn :- functor(_, f, 70000), keep(_). keep(_).\n";

struct Generator {
    rng: Rng,
    program: usize,
    churn: bool,
}

impl Generator {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices.choose(&mut self.rng).unwrap().to_string()
    }

    fn term(&mut self, depth: usize) -> String {
        match self.rng.random_range(0..if depth == 0 { 6 } else { 9 }) {
            0..4 => self.pick(&["A", "B", "C", "D", "E", "_"]),
            4..6 => self.pick(&["a", "b", "[]", "0", "1", "2", "2.5", "f(a,1)", "[b]"]),
            6 => format!("f({},{})", self.term(depth - 1), self.term(depth - 1)),
            7 => format!("g({})", self.term(depth - 1)),
            _ => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
        }
    }

    fn atom(&mut self, layer: usize) -> String {
        let args = Vec::from_iter((0..=layer % 3).map(|_| self.term(1)));
        format!("p{}_{layer}({})", self.program, args.join(","))
    }

    fn goal(&mut self, layer: usize, depth: usize) -> String {
        let kind = self.rng.random_range(0..if depth == 0 { 12 } else { 30 });
        let [x, y] = [(); 2].map(|()| self.pick(&["A", "B", "C", "D", "E"]));
        let [g, h, i] = [(); 3].map(|()| if kind < 12 { String::new() } else { self.goal(layer, depth - 1) });
        match kind {
            0..3 if layer > 0 => {
                let callee = self.rng.random_range(0..layer);
                self.atom(callee)
            }
            0..4 => format!("member({x}, [1, {}, 2])", self.term(0)),
            4 => self.pick(&["!", "!", "true", "fail", if self.churn { "churn" } else { "true" }]),
            5 => self.pick(&["!", "throw(a)", if self.churn { "churn" } else { "true" }]),
            6 | 7 => format!("{x} = {}", self.term(2)),
            8 => format!("{x} {} {}", self.pick(&["==", "\\==", "\\="]), self.term(1)),
            9 => format!("{}({x})", self.pick(&["var", "nonvar", "atom", "number", "compound"])),
            10 => format!("( number({y}) -> {x} is {y} * 2 - 1 ; true )"),
            11 => format!("( number({x}), number({y}), {x} + 1 > {y} -> true ; {x} = {y} )"),
            12..18 => format!("( {g}, {h} )"),
            18 | 19 => format!("( {g} ; {h} )"),
            20 | 21 => format!("( {g} -> {h} ; {i} )"),
            22 => format!("( {g} *-> {h} ; {i} )"),
            23 => format!("( {g} -> {h} )"),
            24 => format!("\\+ {g}"),
            25 => format!("{}(({g}))", self.pick(&["call", "once", "ignore"])),
            26 => format!("catch(({g}), {}, ({h}))", self.pick(&["a", "b", "_"])),
            27 => format!("findall({x}, ({g}), {y})"),
            28 => format!("forall(({g}), ({h}))"),
            _ => format!("( {g} ; {h} ; {i} )"),
        }
    }

    fn clauses(&mut self, layer: usize) -> String {
        let clause = |_| match (self.atom(layer), Vec::from_iter((0..3).map(|_| self.goal(layer, 2)))) {
            (head, _) if self.rng.random_ratio(1, 3) => format!("{head}.\n"),
            (head, body) => format!("{head} :- {}.\n", body[..self.rng.random_range(1..=3)].join(", ")),
        };
        (0..4).map(clause).collect()
    }
}

/// Cyclic terms, on which the two systems differ, run out of steps and are skipped.
fn check(seed: u64, programs: usize, churn: bool) {
    let mut generator = Generator { rng: rng(seed), program: 0, churn };
    let (mut text, mut goals, mut terms) = (String::from(CHURN), vec![], Terms::new());
    for program in 0..programs {
        generator.program = program;
        text.extend((0..LAYERS).map(|layer| generator.clauses(layer)));
        goals.extend((0..2 * LAYERS).map(|layer| generator.atom(layer % LAYERS)));
        goals.push(generator.goal(LAYERS, 3));
    }
    let goals = Vec::from_iter(goals.iter().map(|goal| terms.parse(goal).unwrap()));
    let (program, scratch) = (consult(&mut terms, &text), Scratch::new(&[("p.pl", &text)]));
    let steps = if churn { 1_000_000 } else { 20_000 };
    assert!(
        assert_swipl_agrees(&mut terms, &program, &scratch.path().join("p.pl"), &goals, steps, Errors::Same)
            > programs
    );

    // Explained code is compiled apart, and must give the same answers.
    let budget = Budget::of(steps);
    let (mut plain, mut explained) =
        (Prover::new(&program, &budget), Prover::new(&program, &budget).with_proofs());
    for goal in goals {
        if let (Ok(expected), Ok(found)) =
            (plain.answers(&mut terms, goal), explained.answers(&mut terms, goal))
        {
            assert_eq!(found, expected, "{}", terms.display(goal));
        }
    }
}

#[test]
fn random_programs_answer_as_in_swipl() {
    if installed("swipl") {
        check(5, 600, false);
    }
}

#[test]
fn collecting_garbage_changes_no_answer() {
    if installed("swipl") {
        check(6, 100, true);
    }
}
