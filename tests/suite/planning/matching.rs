//! The join, shortest paths and search, each against a plain twin on random input.

use std::collections::BTreeSet;

use hornwood::plan::{Rules, Unsolved};
use pathfinding::prelude::bfs;
use rand::RngExt;

use super::{domain, follow, problem, rules, solve};
use crate::support::{Rng, rng};

const OBJECTS: &str = "o0 o1 o2 o3 o4 o5";
const GRAPH: &str = "(define (domain graph) (:predicates (r0 ?a ?b) (r1 ?a ?b) (at ?a) (done))
    (:action report :parameters (?a ?b ?c ?d) :effect (done))
    (:action burn :parameters (?a ?b) :precondition (and (at ?a) (r0 ?a ?b) (not (r1 ?b ?b)))
      :effect (and (not (at ?a)) (not (r0 ?a ?b)) (at ?b) (r1 ?a ?a))))";

/// A relation and its two arguments, which are objects or variables.
type Edge = [usize; 3];

fn edges(rng: &mut Rng, most: usize, values: usize) -> BTreeSet<Edge> {
    let count = rng.random_range(1..=most);
    (0..count).map(|_| [2, values, values].map(|bound| rng.random_range(0..bound))).collect()
}

fn pddl(facts: &BTreeSet<Edge>) -> String {
    facts.iter().map(|[relation, a, b]| format!("(r{relation} o{a} o{b})")).collect()
}

fn prolog(tests: &BTreeSet<Edge>) -> String {
    tests.iter().map(|[relation, a, b]| format!("r{relation}(V{a},V{b})")).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_rule_matches_when_brute_force_does_and_takes_the_nearest_match() {
    let (domain, rng, mut matched) = (domain(GRAPH), &mut rng(1), 0);
    for _ in 0..1500 {
        // The fifth variable is local to the negation.
        let (facts, wanted, unwanted) = (edges(rng, 24, 6), edges(rng, 4, 4), edges(rng, 2, 5));
        let holds = |tests: &BTreeSet<Edge>, values: &[usize]| {
            tests.iter().all(|&[relation, a, b]| facts.contains(&[relation, values[a], values[b]]))
        };
        let length = |values: [usize; 4]| {
            let refuted = || (0..6).any(|local| holds(&unwanted, &[&values[..], &[local]].concat()));
            (holds(&wanted, &values) && !refuted()).then_some(())?;
            let next = |&a: &usize| (0..6).filter(|&b| facts.contains(&[0, a, b])).collect::<Vec<_>>();
            Some(bfs(&values[0], next, |&at| at == values[1])?.len())
        };
        let shortest =
            (0..6 * 6 * 6 * 6).filter_map(|n| length([n % 6, n / 6 % 6, n / 36 % 6, n / 216])).min();
        let (wanted, unwanted) = (prolog(&wanted), prolog(&unwanted));
        let text = format!(
            "e(A,B) :- r0(A,B). todo(done), {wanted}, \\+ ({unwanted}), path(e,V0,V1) => do(report(V0,V1,V2,V3))."
        );
        let plan = follow(&rules(&domain, &text), &problem(&domain, OBJECTS, &pddl(&facts), "(done)"));
        let values =
            plan.ok().map(|plan| std::array::from_fn(|at| plan.actions()[0].args[at][1..].parse().unwrap()));
        assert_eq!(values.map(length), shortest.map(Some), "{text} on {facts:?}");
        matched += usize::from(shortest.is_some());
    }
    assert!((300..1200).contains(&matched), "{matched}");
}

#[test]
fn search_finds_a_plan_exactly_when_breadth_first_search_does() {
    let text = GRAPH.replace("(:action report :parameters (?a ?b ?c ?d) :effect (done))", "");
    let (domain, rng, mut solved) = (domain(&text), &mut rng(2), 0);
    let rash = rules(&domain, "todo(at(_)), at(A), r0(A,B) => do(burn(A,B)).");
    for _ in 0..300 {
        let facts = edges(rng, 50, 6);
        let next = |(a, facts): &(usize, BTreeSet<Edge>)| {
            let open = (0..6).filter(|&b| facts.contains(&[0, *a, b]) && !facts.contains(&[1, b, b]));
            let after =
                |b| facts.iter().copied().filter(|&edge| edge != [0, *a, b]).chain([[1, *a, *a]]).collect();
            open.map(|b| (b, after(b))).collect::<Vec<_>>()
        };
        let solvable =
            bfs(&(0, facts.clone()), next, |(at, facts)| *at == 5 && facts.contains(&[1, 3, 3])).is_some();
        let problem = problem(&domain, OBJECTS, &(pddl(&facts) + "(at o0)"), "(at o5) (r1 o3 o3)");
        for rules in [&Rules::new(&domain), &rash] {
            let failure = solve(rules, &problem).err();
            assert_eq!(failure, (!solvable).then_some(Unsolved::Impossible), "{facts:?}");
        }
        solved += usize::from(solvable);
    }
    assert!((30..270).contains(&solved), "{solved}");
}
