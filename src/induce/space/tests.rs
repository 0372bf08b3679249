//! Coverage by joins, against running each block as a clause.

use rand::RngExt;

use super::{
    Calls, Case, Contexts, Draft, Grower, Language, Rows, Space, Tables, Variable, World, open_mode,
};
use crate::Deadline;
use crate::induce::Theory;
use crate::induce::cover::{self, Counts, Layout};
use crate::induce::judge::{Judge, Tabling};
use crate::random::seeded;
use crate::syntax::Source;
use crate::task::Task;
use crate::term::Terms;

/// Tables, a wide one, one made by a rule, rules that must be proved, constants, numbers, negation and own facts.
fn random_task(seed: u64) -> String {
    let mut random = seeded(seed);
    let mut text =
        "enable_negation. via(X,Z) :- e(X,Y), e(Y,Z). apart(X,Y) :- e(X,_), e(Y,_), !, X \\== Y.\n"
            .to_owned();
    for node in 0..12 {
        let mut pick = |count: usize| random.random_range(0..count);
        let (colour, weight) = (["red", "blue"][pick(2)], pick(40) as f64 / 4.0);
        text += &format!(
            "e(n{node},n{}). e(n{},n{}). colour(n{node},{colour}). weight(n{node},{weight:?}).\n",
            pick(12),
            pick(12),
            pick(12)
        );
        text += &format!("wide(n{node},n{},k{},k{},{},x).\n", pick(12), pick(2), pick(3), pick(9));
        for label in ["pos", "neg", "neg"] {
            let own = if seed.is_multiple_of(2) {
                format!(":- mark(n{}), e(n{node},n{})", pick(12), pick(12))
            } else {
                String::new()
            };
            text += &format!("{label}((t(n{},n{}) {own})).\n", pick(12), pick(12));
        }
    }
    text
}

#[test]
fn each_blocks_coverage_is_that_of_its_clause() {
    let budget = crate::Budget::of(100_000);
    for seed in 0..6 {
        let (mut terms, deadline) = (Terms::new(), Deadline::default());
        let task = Task::read(&mut terms, &Source::new("", random_task(seed))).unwrap();
        let examples: Vec<_> = task.examples.iter().collect();
        let case = |(context, example): (usize, &&crate::task::Example)| Case {
            atom: example.atom,
            context,
            values: terms.args(example.atom).into(),
        };
        let cases: Vec<_> = examples.iter().enumerate().map(case).collect();
        let (contexts, target) =
            (Contexts::new(&task.background, &examples), terms.functor(cases[0].atom).unwrap());
        let head = open_mode(&mut terms, target);
        let language = Language::new(
            &mut terms,
            &contexts,
            &mut Tables::default(),
            &task.bias,
            &head,
            &cases,
            &deadline,
        );
        let (layout, mut rows) = (Layout::new(Counts { pos: 12, neg: 24, presumed: 0 }), Rows::new(3));
        for (bit, case) in layout.bits().zip(&cases) {
            rows.push(bit, [terms.int(case.context as i64), case.values[0], case.values[1]]);
        }
        let mut space = Space::new(&language, Variable::roots(&language.head_slots), rows, layout);
        space.shapes_head = true;
        let mut world = World {
            terms: &mut terms,
            calls: Calls::new(&contexts, 100_000, &deadline),
            language: &language,
            work: 0,
        };
        let mut grower = Grower::new(&space, &mut world, 1.0, u64::MAX);
        let until = world.work + 1_000_000;
        grower.grow(&mut world, until, &deadline);
        let catalog = grower.catalog;
        assert!(catalog.len() > 300);
        for id in (0..catalog.len()).step_by(catalog.len() as usize / 300) {
            let mut draft = Draft::new(&language, 3);
            draft.add_block(&mut terms, &catalog.blocks[id as usize]);
            let theory = Theory { clauses: vec![draft.tidy(&mut terms)], tabled: vec![] };
            let program = theory.program(&mut terms, &task.background);
            let mut judge = Judge::new(&program, &budget, Tabling::AsNeeded);
            for (bit, example) in layout.bits().zip(&examples) {
                let proved = judge.holds(&mut terms, example.atom, example);
                assert_eq!(proved, Ok(cover::contains(catalog.cover(id), bit)), "{:?}", theory.lines(&terms));
            }
        }
    }
}
