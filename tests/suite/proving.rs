//! The resolution engine, against SWI-Prolog and against a plain fixpoint.

use std::collections::BTreeSet;
use std::path::Path;

use hornwood::Deadline;
use hornwood::prove::{Halt, Program, Prover};
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::{Term, Terms};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{Scratch, installed, rng, shared, swipl};

const COMPARE: &str = "
    :- op(500, fy, #).
    term_expansion((:- D), []) :- functor(D, Name, _), memberchk(Name, [modeh, modeb, set, determination]).
    compare_answers :-
        read_file_to_terms('ours.pl', Cases, [encoding(utf8)]),
        forall(( member(Goal - Ours, Cases), catch(findall(Goal, Goal, Theirs), _, Theirs = error), Theirs \\=@= Ours ),
               ( print(Goal - Theirs - Ours), nl )).
";

/// Checks each goal's answers and their order, or that it raises an error. Returns how many had answers.
fn assert_swipl_agrees(terms: &mut Terms, program: &Program, file: &Path, goals: &[Term]) -> usize {
    let (mut ours, mut answered) = (String::new(), 0);
    for &goal in goals {
        let answers = match Prover::new(program).with_steps(100_000).answers(terms, goal) {
            Ok(answers) => answers,
            Err(Halt::Error { .. }) => {
                ours += &format!("({}) - error.\n", terms.display(goal));
                continue;
            }
            Err(_) => continue,
        };
        answered += usize::from(!answers.is_empty());
        let apart = |(index, &answer)| {
            terms
                .display(answer)
                .with_names((0..99).map(|n| format!("V{index}_{n}")))
                .as_operand(999)
                .to_string()
        };
        ours += &format!(
            "({}) - [{}].\n",
            terms.display(goal),
            Vec::from_iter(answers.iter().enumerate().map(apart)).join(",")
        );
    }
    let scratch = Scratch::new(&[("ours.pl", &ours), ("compare.pl", COMPARE)]);
    assert_eq!(
        swipl(&scratch, &format!("consult(compare), consult('{}'), compare_answers", file.display())),
        "",
        "{file:?}"
    );
    answered
}

#[test]
fn control_and_built_ins_agree_with_swipl() {
    if installed("swipl") {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/data/proving.pl");
        let mut terms = Terms::new();
        let program = Program::consult(&mut terms, &Source::read(&file).unwrap()).unwrap();
        let all = terms.parse("goal(_)").unwrap();
        let goals = Prover::new(&program).answers(&mut terms, all).unwrap();
        let goals: Vec<_> = goals.into_iter().map(|goal| terms.args(goal)[0]).collect();
        assert!(assert_swipl_agrees(&mut terms, &program, &file, &goals) > 100);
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
                let answers = Prover::new(&task.background)
                    .with_steps(1000)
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
        assert!(assert_swipl_agrees(&mut terms, &task.background, &file, &goals) > 0, "{file:?}");
    }
}

/// Random Datalog over binary relations, with any kind of recursion.
#[test]
fn recursive_datalog_gives_the_least_fixpoint() {
    const NODES: usize = 6;
    let mut rng = rng(4);
    for _ in 0..300 {
        let mut model: BTreeSet<_> =
            (0..9).map(|_| (0, rng.random_range(0..NODES), rng.random_range(0..NODES))).collect();
        let mut text: String = model.iter().map(|(_, a, b)| format!("r0({a},{b}).\n")).collect();
        let rules: Vec<_> = (0..7)
            .map(|at| (1 + at % 3, rng.random_range(0..4), rng.random_range(0..4), rng.random_range(0..3)))
            .collect();
        for (head, first, second, shape) in &rules {
            let body = [
                format!("r{first}(X,Z), r{second}(Z,Y)"),
                format!("r{first}(Y,X)"),
                format!("r{first}(X,Y), X \\== Y"),
            ];
            text += &format!("r{head}(X,Y) :- {}.\n", body[*shape]);
        }
        loop {
            let known = model.clone();
            for (&(head, first, second, shape), &(p, a, b)) in
                rules.iter().flat_map(|rule| known.iter().map(move |fact| (rule, fact)))
            {
                match shape {
                    _ if p != first => {}
                    0 => model.extend(
                        known
                            .iter()
                            .filter(|fact| (fact.0, fact.1) == (second, b))
                            .map(|fact| (head, a, fact.2)),
                    ),
                    1 => _ = model.insert((head, b, a)),
                    _ => model.extend((a != b).then_some((head, a, b))),
                }
            }
            if model == known {
                break;
            }
        }
        let mut terms = Terms::new();
        let program = Program::consult(&mut terms, &Source::new("", &text)).unwrap();
        let mut prover = Prover::new(&program).with_proofs();
        for _ in 0..6 {
            let (relation, from) = (rng.random_range(1..4), rng.random_range(0..=NODES));
            let goal = terms
                .parse(&format!(
                    "r{relation}({},Y)",
                    if from < NODES { from.to_string() } else { "X".into() }
                ))
                .unwrap();
            let answers = prover.answers(&mut terms, goal).unwrap();
            let found: BTreeSet<_> =
                answers.iter().map(|&answer| terms.display(answer).to_string()).collect();
            let expected =
                model.iter().filter(|fact| fact.0 == relation && (from == NODES || fact.1 == from));
            assert_eq!(found, expected.map(|(p, a, b)| format!("r{p}({a},{b})")).collect(), "{text}");
        }
    }
}

fn holds(program: &str, goal: &str, steps: u64) -> Result<bool, Halt> {
    let mut terms = Terms::new();
    let program = Program::consult(&mut terms, &Source::new("", program)).unwrap();
    let goal = terms.parse(goal).unwrap();
    Prover::new(&program).with_steps(steps).holds(&mut terms, goal)
}

#[test]
fn endless_proofs_are_unknown_and_not_false() {
    for goal in [
        "up(0)",
        "\\+ up(0)",
        "catch(up(0), _, true)",
        "X = f(X), Y = f(Y), X = Y",
        "X = [a|X], length(X, _)",
        "X = X + 1, _ is X",
    ] {
        assert_eq!(holds("up(N) :- M is N + 1, up(M).", goal, 100_000), Err(Halt::OutOfSteps), "{goal}");
    }
}

#[test]
fn deep_recursion_needs_no_native_stack() {
    let count = "count([], 0). count([_|T], N) :- count(T, M), N is M + 1.";
    assert_eq!(holds(count, "numlist(1, 300000, L), count(L, 300000), msort(L, L)", u64::MAX), Ok(true));
    let chain: String = (0..20_000).map(|n| format!("e({n},{}).\n", n + 1)).collect();
    assert_eq!(
        holds(&(chain + "p(X,Y) :- e(X,Y). p(X,Y) :- p(X,Z), e(Z,Y)."), "p(0, 20000)", 1_000_000),
        Ok(true)
    );
}

#[test]
fn rules_reach_nothing_outside_the_proof() {
    for goal in ["shell(ls)", "open(f, write, _)", "consult(f)", "halt", "assertz(p)"] {
        assert!(
            matches!(holds("", goal, 100), Err(Halt::Error { message, .. }) if message.contains("is not defined"))
        );
    }
}
