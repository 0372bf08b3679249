//! Learning from examples, checked on examples that the learner has not seen.

mod constraints;
mod scoring;
mod shapes;

use std::collections::BTreeSet;

use hornwood::Deadline;
use hornwood::induce::{Learner, stratified_folds};
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::Terms;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::support::{Rng, Scratch, hornwood, installed, learn, rng, shared, swipl};

type Pairs = BTreeSet<(usize, usize)>;

fn join(left: &Pairs, right: &Pairs) -> Pairs {
    left.iter().flat_map(|&(a, b)| right.range((b, 0)..(b + 1, 0)).map(move |&(_, c)| (a, c))).collect()
}

fn inverse(pairs: &Pairs) -> Pairs {
    pairs.iter().map(|&(a, b)| (b, a)).collect()
}

fn example(positive: bool, atom: impl std::fmt::Display) -> String {
    format!("{}({atom}).\n", if positive { "pos" } else { "neg" })
}

/// Five generations, each married to people from outside. Men have even numbers.
struct Family {
    people: usize,
    father: Pairs,
    mother: Pairs,
}

impl Family {
    fn new(rng: &mut Rng) -> Self {
        let mut family = Self { people: 4, father: Pairs::new(), mother: Pairs::new() };
        let mut generation = vec![0, 3];
        for _ in 0..4 {
            for parent in std::mem::take(&mut generation).into_iter().take(6) {
                let spouse = family.add(parent % 2 == 1);
                for male in [true, false, rng.random()].into_iter().take(rng.random_range(2..=3)) {
                    let child = family.add(male);
                    family.father.insert((if parent % 2 == 0 { parent } else { spouse }, child));
                    family.mother.insert((if parent % 2 == 0 { spouse } else { parent }, child));
                    generation.push(child);
                }
            }
            generation.shuffle(rng);
        }
        family
    }

    fn add(&mut self, male: bool) -> usize {
        self.people += 2;
        self.people - 2 + usize::from(!male)
    }

    fn parent(&self) -> Pairs {
        &self.father | &self.mother
    }

    fn members(&self) -> BTreeSet<usize> {
        self.parent().into_iter().flat_map(|(a, b)| [a, b]).collect()
    }

    fn background(&self) -> String {
        let facts = |name, pairs: &Pairs| {
            pairs.iter().map(|(a, b)| format!("{name}(p{a},p{b}).\n")).collect::<String>()
        };
        let sexes = self
            .members()
            .into_iter()
            .map(|person| format!("{}(p{person}).\n", ["male", "female"][person % 2]));
        facts("father", &self.father) + &facts("mother", &self.mother) + &sexes.collect::<String>()
    }

    /// Every pair of people, as an example of the relation.
    fn examples(&self, relation: &Pairs) -> Vec<String> {
        let members = self.members();
        let pairs = members.iter().flat_map(|&a| members.iter().map(move |&b| (a, b)));
        pairs.map(|(a, b)| example(relation.contains(&(a, b)), format!("target(p{a},p{b})"))).collect()
    }
}

/// Learns from one text and scores on another. Returns the rules and the number of errors on the second.
fn learn_and_test(training: &str, held_out: &str, options: &[&str]) -> (String, u64) {
    let learned = learn(training, options);
    learned.says(0, &[]);
    let scratch = Scratch::new(&[("rules.pl", &learned.stdout), ("test.pl", held_out)]);
    let scores = &scratch.hornwood(&["test", "rules.pl", "test.pl", "--json"]).json()["scores"];
    (
        learned.stdout,
        scores["false_positives"].as_u64().unwrap() + scores["false_negatives"].as_u64().unwrap(),
    )
}

#[track_caller]
fn assert_generalises(training: &str, held_out: &str, options: &[&str]) -> String {
    let (rules, errors) = learn_and_test(training, held_out, options);
    assert_eq!(errors, 0, "{rules}");
    rules
}

const KINSHIP: &[fn(&Family) -> Pairs] = &[
    |f| inverse(&f.parent()).into_iter().filter(|pair| pair.0 % 2 == 1).collect(),
    |f| join(&f.father, &f.parent()),
    |f| join(&f.parent(), &f.parent()),
    |f| join(&f.father, &inverse(&f.mother)),
    |f| join(&f.mother, &join(&f.parent(), &f.parent())),
    |f| join(&f.mother, &(&join(&f.father, &inverse(&f.mother)) | &join(&f.mother, &inverse(&f.father)))),
    |f| (0..4).fold(f.parent(), |known, _| &known | &join(&known, &f.parent())),
];

#[test]
fn kinship_is_learned_with_no_bias_and_holds_on_a_second_family() {
    let (first, second) = (Family::new(&mut rng(1)), Family::new(&mut rng(2)));
    for relation in KINSHIP {
        let task = |family: &Family| family.background() + &family.examples(&relation(family)).concat();
        assert_generalises(&task(&first), &task(&second), &[]);
    }
}

#[test]
fn positives_alone_are_enough_and_the_closed_world_is_stated() {
    let (first, second) = (Family::new(&mut rng(3)), Family::new(&mut rng(4)));
    for relation in [KINSHIP[1], KINSHIP[3], KINSHIP[6]] {
        let positives = first.examples(&relation(&first)).into_iter().filter(|line| line.starts_with("pos"));
        let training = first.background() + &positives.collect::<String>();
        assert_generalises(
            &training,
            &(second.background() + &second.examples(&relation(&second)).concat()),
            &[],
        );
        learn(&training, &[]).says(0, &["the world is taken as closed"]);
    }
}

#[test]
fn five_clean_examples_give_the_rule() {
    let task = "parent(a,b). parent(b,c). parent(c,d). parent(b,e). parent(f,g).
        pos(grand(a,c)). pos(grand(b,d)). pos(grand(a,e)). neg(grand(a,b)). neg(grand(a,d)).";
    assert_eq!(learn(task, &[]).rules(), ["grand(A,B) :- parent(A,C), parent(C,B)."]);
}

/// Scenes of coloured shapes, labelled by two rules, with one label in `noise` wrong.
fn scenes(rng: &mut Rng, count: usize, noise: Option<u32>) -> String {
    let mut text = String::new();
    for scene in 0..count {
        let things: Vec<(usize, usize)> =
            (0..rng.random_range(2..5)).map(|_| (rng.random_range(0..3), rng.random_range(0..3))).collect();
        for (at, &(colour, shape)) in things.iter().enumerate() {
            let (thing, colour, shape) =
                (format!("t{scene}_{at}"), ["red", "green", "blue"][colour], ["cube", "ball", "cone"][shape]);
            text += &format!("has(s{scene},{thing}). {colour}({thing}). {shape}({thing}).\n");
        }
        let label =
            things.contains(&(0, 0)) || things.contains(&(2, 1)) && things.iter().any(|thing| thing.0 == 1);
        text +=
            &example(label != noise.is_some_and(|odds| rng.random_ratio(1, odds)), format!("good(s{scene})"));
    }
    text
}

#[test]
fn wrong_labels_are_tolerated_and_listed() {
    let (training, held_out) = (scenes(&mut rng(5), 400, Some(12)), scenes(&mut rng(6), 500, None));
    assert_eq!(assert_generalises(&training, &held_out, &[]).lines().count(), 2);
    learn(&training, &[]).says(0, &["positive, not proved: good(s", "negative, proved: good(s"]);
    let exact = learn(&training, &["--exact", "--effort", "0.1"]);
    exact.says(1, &["no program gets every example right"]);
    assert!(exact.stdout.lines().all(|line| line.starts_with('%')));
}

#[test]
fn a_rare_rule_that_the_first_sample_misses_is_found() {
    let mut text = String::new();
    for n in 0..6000 {
        let (common, rare) = (n % 3 == 0, n % 1000 == 1);
        text += &[(common, "common"), (rare, "rare"), (n % 2 == 0, "even")]
            .map(|(is, name)| if is { format!("{name}(x{n}).") } else { String::new() })
            .join(" ");
        text += &format!("\n{}", example(common || rare, format!("t(x{n})")));
    }
    assert_eq!(learn(&text, &[]).rules(), ["t(A) :- common(A).", "t(A) :- rare(A)."]);
}

#[test]
fn the_weight_of_positives_decides_whether_a_loose_rule_pays() {
    let label = |n: usize| {
        format!("{}(x{n}). {}", if n < 100 { "flag" } else { "other" }, example(n < 20, format!("t(x{n})")))
    };
    let task: String = (0..1000).map(label).collect();
    assert_eq!(learn(&task, &[]).rules(), ["t(A) :- flag(A)."]);
    learn(&task, &["--positive-weight", "1"]).says(1, &["nothing was learned"]);
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    // Fifty links from each node make tables large enough to be shared out.
    let mut rng = rng(7);
    let links: String =
        (0..20_000).map(|n| format!("link(n{},n{}).\n", n % 400, rng.random_range(0..400))).collect();
    let task = links + &(0..400).map(|n| example(rng.random(), format!("t(n{n})"))).collect::<String>();
    let run = |threads| learn(&task, &["--json", "--effort", "0.3", "--threads", threads]).json();
    assert_eq!(run("1"), run("4"));
}

#[test]
fn constants_bounds_and_own_facts_need_no_bias() {
    assert_eq!(
        hornwood(&["learn", "examples/patients.pl"]).rules(),
        ["at_risk(A) :- smokes(A,daily), weight(A,B), B >= 70.0."]
    );
}

#[test]
fn rules_see_an_examples_own_facts_and_no_others() {
    let task = "parent(X,Y) :- father(X,Y). parent(X,Y) :- mother(X,Y).
        pos((gf(a,c) :- father(a,b), mother(b,c))).  pos((gf(a,c) :- father(a,b), father(b,c), father(a,d))).
        pos((gf(d,a) :- father(d,b), mother(b,a))).  neg((gf(a,c) :- mother(a,b), father(b,c))).
        neg((gf(a,c) :- father(a,b), father(d,c))).  neg((gf(a,c) :- father(a,c))).";
    assert_eq!(learn(task, &[]).rules(), ["gf(A,B) :- father(A,C), parent(C,B)."]);
}

#[test]
fn a_class_in_the_head_becomes_a_constant() {
    let animal = |n: usize| {
        let (cover, class) = [("fur", "mammal"), ("feathers", "bird"), ("scales", "fish")][n % 3];
        let labels =
            ["mammal", "bird", "fish"].map(|other| example(other == class, format!("class(a{n},{other})")));
        format!("cover(a{n},{cover}). {}", labels.concat())
    };
    let rules = [
        "class(A,bird) :- cover(A,feathers).",
        "class(A,fish) :- cover(A,scales).",
        "class(A,mammal) :- cover(A,fur).",
    ];
    assert_eq!(learn(&(0..15).map(animal).collect::<String>(), &[]).rules(), rules);
}

#[test]
fn the_order_of_numeric_identifiers_is_never_a_rule() {
    let row = |n: usize| {
        format!(
            "owns({n},{}). tag({},{}). {}",
            100 + n,
            100 + n,
            ["x", "y"][n % 2],
            example(n < 20, format!("t({n})"))
        )
    };
    learn(&(0..40).map(row).collect::<String>(), &[]).says(1, &["nothing was learned"]);
}

#[test]
fn negation_comes_on_request() {
    let bird = |n: usize| {
        let facts = [(n < 12, "bird"), (n.is_multiple_of(3), "penguin")]
            .map(|(is, name)| if is { format!("{name}(b{n}).") } else { String::new() });
        format!("{} {}", facts.join(" "), example(n < 12 && !n.is_multiple_of(3), format!("flies(b{n})")))
    };
    let task: String = (0..24).map(bird).collect();
    assert_eq!(learn(&task, &["--negation"]).rules(), ["flies(A) :- bird(A), \\+ penguin(A)."]);
    assert_eq!(learn(&task, &[]).rules(), ["flies(A) :- bird(A)."]);
}

#[test]
fn an_invented_predicate_shortens_the_theory() {
    let (first, second) = (Family::new(&mut rng(8)), Family::new(&mut rng(9)));
    let task = |family: &Family| family.background() + &family.examples(&KINSHIP[2](family)).concat();
    let rules = assert_generalises(&task(&first), &task(&second), &["--invention"]);
    assert!(rules.lines().count() == 3 && rules.contains("inv1(A,B) :- mother(A,B)."), "{rules}");
}

#[test]
fn a_later_target_may_call_an_earlier_one() {
    let family = Family::new(&mut rng(10));
    let examples = |relation: &Pairs, name| family.examples(relation).concat().replace("target", name);
    let task = family.background()
        + &examples(&family.parent(), "parent")
        + &examples(&KINSHIP[2](&family), "grandparent");
    let learned = learn(&task, &[]);
    assert!(
        learned.rules().len() == 3 && learned.rules()[0].matches(" parent(").count() == 2,
        "{}",
        learned.stdout
    );
}

const LISTS: &str = "head([H|_],H). tail([_|T],T). empty([]). zero(0). cons(H,T,[H|T]). add(A,B,C) :- C is A+B. inc(A,B) :- succ(A,B).
    enable_recursion. head_pred(f,2). direction(f,(in,out)).
    body_pred(head,2). type(head,(list,int)). direction(head,(in,out)). body_pred(tail,2). type(tail,(list,list)). direction(tail,(in,out)).
    body_pred(empty,1). type(empty,list). direction(empty,out). body_pred(zero,1). type(zero,int). direction(zero,out).
    body_pred(cons,3). type(cons,(int,list,list)). direction(cons,(in,in,out)). body_pred(inc,2). type(inc,(int,int)). direction(inc,(in,out)).
    body_pred(add,3). type(add,(int,int,int)). direction(add,(in,in,out)).\n";

#[test]
fn recursive_functions_of_lists_are_learned() {
    type Function = fn(&[u32]) -> String;
    let functions: [(&str, Function); 5] = [
        ("int", |list| list.len().to_string()),
        ("int", |list| list.iter().sum::<u32>().to_string()),
        ("int", |list| list[list.len() - 1].to_string()),
        ("list", |list| format!("{:?}", &list[..list.len() - 1])),
        ("list", |list| format!("{:?}", Vec::from_iter(list.iter().map(|item| item + 1)))),
    ];
    let mut rng = rng(11);
    for (output, function) in functions {
        let mut task = |count, longest| {
            let mut text = format!("{LISTS}type(f,(list,{output})).\n");
            for _ in 0..count {
                let list = Vec::from_iter((0..rng.random_range(2..longest)).map(|_| rng.random_range(1..90)));
                for part in [&list[..], &list[1..], &list[..list.len() - 1]] {
                    text += &example(
                        function(part) == function(&list),
                        format!("f({list:?},{})", function(part)),
                    );
                }
            }
            text
        };
        assert!(assert_generalises(&task(10, 9), &task(30, 30), &[]).contains(", f("));
    }
}

#[test]
fn reachability_in_a_cyclic_graph_terminates_in_swipl() {
    let edges = Pairs::from([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 6), (7, 8), (8, 7), (8, 6)]);
    let reach = (0..9).fold(edges.clone(), |known, _| &known | &join(&known, &edges));
    let mut task: String = edges.iter().map(|(a, b)| format!("edge(n{a},n{b}).\n")).collect();
    task.extend(
        (0..81).map(|n| example(reach.contains(&(n / 9, n % 9)), format!("reach(n{},n{})", n / 9, n % 9))),
    );
    let learned = learn(&task, &[]);
    assert_eq!(
        learned.rules(),
        [":- table reach/2.", "reach(A,B) :- edge(A,B).", "reach(A,B) :- edge(A,C), reach(C,B)."]
    );
    if installed("swipl") {
        let scratch =
            Scratch::new(&[("all.pl", &format!(":- discontiguous pos/1, neg/1.\n{task}{}", learned.stdout))]);
        assert_eq!(swipl(&scratch, "consult(all), forall(pos(G), G), forall(neg(G), \\+ G)"), "");
    }
}

#[test]
fn folds_are_stratified_seeded_and_keep_copies_together() {
    let mut terms = Terms::new();
    let text = (0..60).map(|n| example(n < 10, format!("t(x{n})"))).collect::<String>().repeat(2);
    let task = Task::read(&mut terms, &Source::new("", text)).unwrap();
    let folds = |seed| stratified_folds(&terms, &task.examples, 5, seed).unwrap();
    for fold in folds(1) {
        let distinct: std::collections::HashSet<_> = fold.iter().collect();
        assert_eq!(
            (fold.len(), distinct.len(), distinct.iter().filter(|example| example.positive).count()),
            (24, 12, 2)
        );
    }
    assert!(folds(1) == folds(1) && folds(1) != folds(2));
    assert!(stratified_folds(&terms, &task.examples, 11, 0).is_err());
}

#[test]
fn the_reported_scores_are_those_of_swipl_on_public_tasks() {
    let Some(suite) = shared("ilp").filter(|_| installed("swipl")) else { return };
    for name in [
        "trains3",
        "zendo2",
        "iggp-rps-next-score",
        "synthesis-reverse",
        "numeric-zendo2",
        "kinship-pi",
        "webkb",
    ] {
        let (mut terms, folder) = (Terms::new(), suite.join("tasks").join(name));
        let task = Task::load(&mut terms, &[&folder], &Deadline::default()).unwrap();
        let outcome = Learner::default().learn(&mut terms, &task).unwrap();
        let scratch = Scratch::new(&[("rules.pl", &outcome.theory.lines(&terms).join("\n"))]);
        let [score, background, examples] =
            [suite.join("score.pl"), folder.join("bk.pl"), folder.join("exs.pl")]
                .map(|path| path.display().to_string());
        let theirs =
            crate::support::run("swipl", scratch.path(), &[&score, "--", &background, "rules.pl", &examples])
                .stdout;
        let ours = outcome.evaluation.confusion;
        let counts = [
            ours.true_positives,
            ours.false_negatives,
            ours.true_negatives,
            ours.false_positives,
            outcome.theory.size(),
        ];
        assert_eq!(
            theirs.trim(),
            format!("SCORE {}", counts.map(|count| count.to_string()).join(" ")),
            "{name}"
        );
        assert!(ours.accuracy() > Some(0.85), "{name}");
    }
}

#[test]
fn a_declared_constant_in_the_head_is_always_one() {
    let task = ":- modeh(1, kind(+animal, #kind)). :- modeb(1, flies(+animal)). :- modeb(1, swims(+animal)).
        flies(owl). flies(jay). swims(cod). pos(kind(owl, bird)). pos(kind(jay, bird)). pos(kind(cod, fish)).
        neg(kind(cod, bird)). neg(kind(rat, fish)).";
    assert_eq!(learn(task, &[]).rules(), ["kind(A,bird) :- flies(A).", "kind(A,fish) :- swims(A)."]);
}

#[test]
fn an_exact_fit_that_fails_on_unseen_examples_loses_to_a_short_theory() {
    let mut rng = rng(12);
    let row = |n| {
        let own: BTreeSet<usize> = (0..60).map(|_| rng.random_range(0..500)).collect();
        let label = own.contains(&3) || own.contains(&7) && !own.contains(&9);
        own.iter().map(|p| format!("p{p}(x{n}). ")).collect::<String>() + &example(label, format!("t(x{n})"))
    };
    assert_eq!(
        learn(&(0..2000).map(row).collect::<String>(), &[]).rules(),
        ["t(A) :- p3(A).", "t(A) :- p7(A)."]
    );
}
