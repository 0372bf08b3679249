//! Answers, their order and errors, against SWI-Prolog.

use std::path::Path;

use hornwood::prove::{Halt, Program, Prover};
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::{Term, Terms};
use hornwood::{Budget, Deadline};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{Scratch, installed, rng, shared, swipl};

/// An error's context is each system's own, so at most its formal part is compared. `snapshot/1` undoes `assert/1`.
const COMPARE: &str = r"
    :- op(500, fy, #).
    term_expansion((:- D), []) :- functor(D, Name, _), memberchk(Name, [modeh, modeb, set, determination]).
    thrown(_, [thrown]) :- errors(any), !.
    thrown(Ball, [thrown(Formal)]) :- ( Ball = error(Formal, _) -> true ; Formal = Ball ).
    outcome(Goal, Outcome) :- snapshot(catch(findall(Goal, Goal, Outcome), Ball, thrown(Ball, Outcome))).
    report(Goal, Theirs, Ours) :-
        nth0(N, Theirs, A), nth0(N, Ours, B), A \=@= B *-> print(A \= B), nl ; print(Goal: Theirs \= Ours), nl.
    compare_answers :-
        read_file_to_terms('ours.pl', Cases, [encoding(utf8)]),
        forall(( member(Goal - Outcome, Cases), ( Outcome = thrown(Ball) -> thrown(Ball, Ours) ; Ours = Outcome ),
                 outcome(Goal, Theirs), Theirs \=@= Ours, report(Goal, Theirs, Ours) ), true).
";

#[derive(Clone, Copy, PartialEq)]
pub enum Errors {
    Same,
    /// A goal with several faults may report any of them.
    Any,
}

/// Checks each goal's answers and their order, or the error that it raises. Returns how many had answers.
pub fn assert_swipl_agrees(
    terms: &mut Terms,
    program: &Program,
    file: &Path,
    goals: &[Term],
    steps: u64,
    errors: Errors,
) -> usize {
    let (mut ours, mut answered) = (String::new(), 0);
    let mut prover = Prover::new(program, &Budget::of(steps));
    for &goal in goals {
        let outcome = prover.answers(terms, goal);
        let apart = |(index, &answer)| {
            let names = (0..99).map(|n| format!("V{index}_{n}"));
            terms.display(answer).with_names(names).as_operand(999).to_string()
        };
        let outcome = match outcome {
            Ok(answers) => format!("[{}]", Vec::from_iter(answers.iter().enumerate().map(apart)).join(",")),
            Err(Halt::Error { ball, .. }) => format!("thrown({})", apart((0, &ball))),
            Err(Halt::Unknown(_)) => continue,
        };
        answered += usize::from(outcome.starts_with('[') && outcome != "[]");
        ours += &format!("({}) - {outcome}.\n", terms.display(goal));
    }
    let errors = if errors == Errors::Any { "any" } else { "same" };
    let scratch =
        Scratch::new(&[("ours.pl", &ours), ("compare.pl", &format!("{COMPARE} errors({errors})."))]);
    let differences =
        swipl(&scratch, &format!("consult(compare), consult('{}'), compare_answers", file.display()));
    assert!(differences.is_empty(), "{file:?}\n{differences}");
    answered
}

#[test]
fn control_and_built_ins_agree_with_swipl() {
    if installed("swipl") {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/data/proving.pl");
        let mut terms = Terms::new();
        let program = Program::consult(&mut terms, &Source::read(&file).unwrap()).unwrap();
        let all = terms.parse("goal(_)").unwrap();
        let goals = Prover::new(&program, &Budget::default()).answers(&mut terms, all).unwrap();
        let goals: Vec<_> = goals.into_iter().map(|goal| terms.args(goal)[0]).collect();
        assert!(assert_swipl_agrees(&mut terms, &program, &file, &goals, 100_000, Errors::Same) > 100);
    }
}

/// Calls every predicate with random mixtures of variables and the task's own terms.
#[test]
fn the_shared_backgrounds_answer_as_in_swipl() {
    let Some(tasks) = shared("ilp/tasks").filter(|_| installed("swipl")) else { return };
    let mut folders: Vec<_> = tasks.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    for folder in folders {
        let file = Some(folder.join("bk.pl")).filter(|file| file.exists());
        let file = file.unwrap_or_else(|| folder.join(folder.file_name().unwrap()).with_extension("b"));
        let (mut terms, mut rng) = (Terms::new(), rng(3));
        let task = Task::load(&mut terms, &[&folder], &Deadline::default()).unwrap();
        let mut values: Vec<_> =
            task.examples.iter().take(50).flat_map(|example| terms.subterms(example.atom).skip(1)).collect();
        let mut goals = vec![];
        for functor in Vec::from_iter(task.background.predicates()).repeat(2) {
            for _ in 0..10 {
                let arg = |at| {
                    if rng.random_ratio(1, 3) && at > 0 {
                        Term::var(at)
                    } else {
                        *values.choose(&mut rng).unwrap()
                    }
                };
                let goal = terms.compound(functor.name, &Vec::from_iter((0..functor.arity).map(arg)));
                let answers = Prover::new(&task.background, &Budget::of(1000))
                    .answers(&mut terms, goal)
                    .unwrap_or_default();
                values.extend(
                    answers
                        .iter()
                        .take(3)
                        .flat_map(|&answer| terms.args(answer))
                        .filter(|value| value.is_ground()),
                );
                goals.extend(task.background.has_clauses(functor).then_some(goal));
            }
        }
        assert!(
            assert_swipl_agrees(&mut terms, &task.background, &file, &goals, 100_000, Errors::Any) > 0,
            "{file:?}"
        );
    }
}
