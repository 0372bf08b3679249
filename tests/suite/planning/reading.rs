//! Reading PDDL, plans and rules, and the errors in each.

use hornwood::plan::{Domain, Problem, Rules};
use hornwood::syntax::{Diagnostic, Source};

use super::domains::COURIER;
use super::{domain, follow, problem, rules, solve, steps};

const TOLLS: &str = "(define (domain tolls) (:types car - vehicle vehicle place)
    (:constants home - place)
    (:predicates (at ?v - vehicle ?p - place) (dirty ?v))
    (:functions (toll ?a ?b - place) (total-cost) - number)
    (:action go :parameters (?v - vehicle ?a ?b - place)
      :precondition (and (at ?v ?a) (not (= ?a ?b)))
      :effect (and (not (at ?v ?a)) (at ?v ?b) (increase (total-cost) (toll ?a ?b))))
    (:action wash :parameters (?c - car) :precondition (at ?c home)
      :effect (and (not (dirty ?c)) (increase (total-cost) 0.5))))";

const TRIP: &str = "(define (problem trip) (:domain tolls) (:objects c - car v - vehicle work - place)
    (:init (at c work) (at v home) (dirty c) (= (total-cost) 0) (= (toll work home) 7))
    (:goal (not (dirty c))) (:metric minimize (total-cost)))";

/// The error's message, and the text from its place to the end of its line.
fn located(error: &Diagnostic, text: &str) -> (String, String) {
    let place = error.location.as_ref().unwrap();
    let line = text.lines().nth(place.line - 1).unwrap();
    (error.message.clone(), line.chars().skip(place.column - 1).collect())
}

#[test]
fn every_feature_reads_the_same_however_the_file_is_saved() {
    let saved = |text: &str| format!("\u{feff}; Note\r\n{}", text.to_uppercase().replace('\n', "\r\n"));
    for save in [str::to_owned, saved] {
        let domain = domain(&save(TOLLS));
        let trip = Problem::from_pddl(&domain, &Source::new("trip", save(TRIP))).unwrap();
        let plan = trip.read_plan(&Source::new("plan", save("(go c work home)\n(wash c)"))).unwrap();
        assert_eq!((steps(&plan).as_str(), plan.cost()), ("(go c work home) (wash c)", 7.5));
        assert_eq!(solve(&Rules::new(&domain), &trip), Ok(plan));
    }
}

#[test]
fn a_fault_in_a_domain_is_named_and_located() {
    for (old, new, message) in [
        ("(at ?c home)", "(or (at ?c home))", "disjunctive conditions (`or`) are not supported"),
        ("(at ?c home)", "(exists (?p) (at ?c ?p))", "quantifiers (`exists`) are not supported"),
        ("(at ?c home)", "(> (toll home home) 1)", "numeric fluents (`>`) are not supported"),
        ("(at ?c home)", "(= (toll home home) 1)", "numeric fluents (`=`) are not supported"),
        (
            "(not (dirty ?c))",
            "(when (at ?c home) (dirty ?c))",
            "conditional effects (`when`) are not supported",
        ),
        (
            "(not (dirty ?c))",
            "(increase (toll home home) 1)",
            "numeric fluents (`increase`) are not supported",
        ),
        (
            "(:constants home - place)",
            "(:derived (p) (q))",
            "derived predicates (`:derived`) are not supported",
        ),
        ("car) :pre", "(either car place)) :pre", "union types (`either`) are not supported"),
        ("car) :pre", "boat) :pre", "the domain has no type `boat`"),
        ("(at ?c home)", "(at ?c)", "`at` takes 2 arguments, not 1"),
        ("(at ?c home)", "(near ?c)", "the domain has no predicate `near`"),
        ("?c home)", "?d home)", "`?d` is neither a parameter nor a constant"),
        ("vehicle place)", "vehicle - car place)", "the type `vehicle` is its own supertype"),
        ("wash :p", "go :p", "the action `go` is defined twice"),
        ("0.5", "-1", "a cost must be a number, zero or more"),
    ] {
        let text = TOLLS.replacen(old, new, 1);
        let (said, rest) = located(&Domain::from_pddl(&Source::new("d", &text)).unwrap_err(), &text);
        assert_eq!(said, message);
        assert!(rest.starts_with(new), "{message} is at {rest}");
    }
}

#[test]
fn a_fault_in_a_problem_or_a_plan_is_named_and_located() {
    let domain = domain(TOLLS);
    for (old, new, message) in [
        ("v home)", "w home)", "the problem has no object `w`"),
        ("v home)", "work home)", "`at` needs a `vehicle` here"),
        ("v - vehicle", "c - place", "`c` is declared with two types"),
        (
            "(:metric minimize",
            "(:metric maximize",
            "metrics other than `minimize (total-cost)` are not supported",
        ),
    ] {
        let text = TRIP.replacen(old, new, 1);
        let (said, rest) =
            located(&Problem::from_pddl(&domain, &Source::new("p", &text)).unwrap_err(), &text);
        assert_eq!((said.as_str(), rest.starts_with(new)), (message, true));
    }
    let trip = Problem::from_pddl(&domain, &Source::new("trip", TRIP)).unwrap();
    for (last, message) in [
        ("(wash c)", "(wash c) needs (at c home)"),
        ("(wash v)", "(wash v) needs (at v home)"),
        ("(go c work work)", "(go c work work) needs (not (= work work))"),
        ("(go c work home)", "the plan does not reach the goal (not (dirty c))"),
        ("(fly c)", "the domain has no action `fly`"),
    ] {
        let text = format!("(go v home work)\n{last}");
        let error = trip.read_plan(&Source::new("plan", &text)).unwrap_err();
        assert_eq!(located(&error, &text), (message.into(), last.into()));
    }
}

#[test]
fn a_file_with_any_word_missing_gives_a_result_or_an_error() {
    let without_each = |text: &str| {
        let spaced = text.replace('(', " ( ").replace(')', " ) ");
        let words: Vec<_> = spaced.split_whitespace().collect();
        let without = |at| Source::new("cut", [&words[..at], &words[at + 1..]].concat().join(" "));
        (0..words.len()).map(without).collect::<Vec<_>>()
    };
    let refused = without_each(TOLLS).iter().filter(|cut| Domain::from_pddl(cut).is_err()).count()
        + without_each(TRIP).iter().filter(|cut| Problem::from_pddl(&domain(TOLLS), cut).is_err()).count();
    assert!(refused > 200, "{refused}");
}

#[test]
fn rules_print_as_they_were_written() {
    let text = "\
way(A,B) :- road(A,B), \\+ parked(_,B).
todo(lies(A,B)), goal(lies(_,B)), placed(lies : 1,B), C : van, \\+ (aboard(D,C), D \\= A)
    => \\+ full(C), do(deliver(A,C,B)).
parked(A,B), parked(A,C), path(way,C,B), hop(way,C,D,B)
    => parked(A,D), do(drive(A,D,B)).
";
    assert_eq!(rules(&COURIER.domain(), text).to_string(), text);
}

#[test]
fn a_domain_may_use_the_words_of_the_rule_language() {
    let domain = domain(
        "(define (domain clash) (:predicates (todo ?x) (goal ?x) (do ?x) (path ?a ?b ?c))
           (:action do :parameters (?x) :precondition (and (goal ?x) (path ?x ?x ?x)) :effect (do ?x))
           (:action it's :parameters (?x) :precondition (do ?x) :effect (todo ?x)))",
    );
    let text =
        "todo(todo(X)), goal(todo(X)), goal(X) => do(X), do('it''s'(X)). do(X), path(X,X,X) => do(do(X)).";
    let reread = rules(&domain, &rules(&domain, text).to_string());
    let plan = follow(&reread, &problem(&domain, "a", "(goal a) (path a a a)", "(todo a)"));
    assert_eq!(steps(&plan.unwrap()), "(do a) (it's a)");
}

#[test]
fn a_fault_in_a_rule_is_named_and_located() {
    let wide = format!("full(V), {} => full(V).", vec!["full(_)"; 70].join(", "));
    for (rule, message) in [
        ("full(V) => collect(_,V,_).", "`collect` is an action; write `do(collect(B,A,C))`"),
        ("full(V) => do(load(V)).", "the domain has no action `load`"),
        ("full(van1) => full(_).", "`van1` is neither a variable nor a constant of the domain"),
        ("full(V), path(way,V,_) => full(V).", "no clause defines the graph `way/2`"),
        (
            "full(V) => do(set-off(V)).",
            "`set - off(A)` reads as a subtraction; quote a name that has a hyphen, as in `'pick-up'(X)`",
        ),
        ("full(V), V => full(V).", "a variable or a number stands where a name should"),
        ("way(A,A) :- road(A,A).", "the head of a graph is `name(Keys…, From, To)`, with distinct variables"),
        ("full(_).", "write a rule as `Goal, Condition => Steps`, and a graph as `Edge :- Body`"),
        (&wide, "a clause may have at most 64 variables and 64 tests"),
    ] {
        let text = format!("% A comment\n{rule}");
        let errors = Rules::read(&COURIER.domain(), &Source::new("rules", &text)).unwrap_err();
        assert_eq!(located(&errors.as_slice()[0], &text), (message.into(), rule.into()));
    }
}
