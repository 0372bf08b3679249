//! The learner, judged on larger problems than it saw.

use hornwood::plan::{Learner, Problem, Progress, Rules, Settings};
use hornwood::syntax::Source;
use hornwood::{Budget, Unknown};

use super::domains::{ALL, COURIER, TOWERS};
use super::{domain, problem, rules, steps};

fn brief() -> Settings {
    Settings { effort: 60_000_000, ..Settings::default() }
}

#[test]
fn a_few_rules_from_small_problems_solve_large_ones_after_saving_and_loading() {
    for family in ALL {
        let learned = rules(&family.domain(), &family.learn(40, &brief()).to_string());
        assert!(learned.len() <= 24, "{learned}");
        assert_eq!(family.solved(&learned, 100), 100, "{learned}");
    }
}

#[test]
fn names_make_no_difference() {
    let rename = |text: &str| {
        let pairs = [("road", "zz"), ("parked", "path"), ("lies", "goal"), ("van", "b"), ("drive", "do")];
        pairs.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    let plans = [str::to_owned, rename].map(|name| {
        let domain = domain(&name(COURIER.pddl));
        let read =
            |size| Problem::from_pddl(&domain, &Source::new("p", name(&COURIER.text(size, 0)))).unwrap();
        let mut learner = Learner::new(&domain);
        (2..8).for_each(|size| learner.add(read(size), None).unwrap());
        let learned = rules(&domain, &learner.learn(&brief(), |_| {}).rules.to_string());
        steps(&learned.solve(&read(40), &Budget::default()).unwrap())
    });
    assert_eq!(rename(&plans[0]), plans[1]);
}

#[test]
fn whole_problems_teach_the_order_of_goals() {
    let (tuned, untuned) = (TOWERS.learn(20, &brief()), TOWERS.learn(20, &Settings { effort: 0, ..brief() }));

    let problem = TOWERS.problem(&TOWERS.domain(), 40, 0);
    let cost =
        |rules: &Rules| rules.solve(&problem, &Budget::default()).map_or(f64::INFINITY, |plan| plan.cost());
    assert!(cost(&tuned) <= 80.0 && cost(&untuned) > 80.0, "no block needs more than two moves");
}

#[test]
fn a_goal_may_be_negative() {
    let domain = domain(
        "(define (domain lamps) (:predicates (at ?x) (lit ?x))
           (:action go :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))
           (:action douse :parameters (?a) :precondition (at ?a) :effect (not (lit ?a))))",
    );
    let lamps = |goal| problem(&domain, "a b c d", "(at a) (lit b) (lit c) (lit d)", goal);
    let mut learner = Learner::new(&domain);
    learner.add(lamps("(not (lit b))"), None).unwrap();
    let learned = rules(&domain, &learner.learn(&brief(), |_| {}).rules.to_string());
    let plan = learned.solve(&lamps("(not (lit c)) (not (lit d))"), &Budget::default()).unwrap();
    assert_eq!(steps(&plan), "(go a c) (douse c) (go c d) (douse d)");
}

#[test]
fn nothing_to_learn_from_gives_no_rules() {
    let domain = COURIER.domain();
    let mut learner = Learner::new(&domain);
    assert_eq!(learner.learn(&brief(), |_| {}).solved, Ok(0));
    learner.add(problem(&domain, "v - van a - town", "", "(parked v a)"), None).unwrap();
    learner.add(problem(&domain, "", "", ""), None).unwrap();
    let learned = learner.learn(&brief(), |_| {});
    assert_eq!((learned.rules.len(), learned.solved), (0, Ok(1)));
}

#[test]
fn cancelled_learning_keeps_its_best_rules() {
    let (domain, settings) = (COURIER.domain(), Settings::default());
    let mut learner = Learner::new(&domain);
    (2..8).for_each(|size| learner.add(COURIER.problem(&domain, size, 0), None).unwrap());
    let learned = learner.learn(&settings, |progress| {
        if matches!(progress, Progress::Tuning { solved: 6, .. }) {
            settings.budget.deadline.cancel();
        }
    });
    assert!(matches!(learned.solved, Err(Unknown::Interrupted(_))));
    assert_eq!(COURIER.solved(&learned.rules, 5), 5);
}
