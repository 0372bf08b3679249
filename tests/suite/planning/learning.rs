//! The learner, judged on larger problems than it saw.

use std::sync::Arc;

use hornwood::plan::{LearnError, Learner, Parts, Problem, Progress, Rules, Stop, Training};
use hornwood::syntax::Source;
use hornwood::{Deadline, Interrupt};

use super::domains::{ALL, COURIER, TOWERS};
use super::{domain, follow, problem, rules, steps};

fn brief() -> Learner {
    Learner { effort: 0.03, ..Learner::default() }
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
        let mut training = Training::new(&domain);
        (2..8).for_each(|size| training.add(read(size), None).unwrap());
        let learned = rules(&domain, &brief().learn(&training).unwrap().rules.to_string());
        steps(&follow(&learned, &read(40)).unwrap())
    });
    assert_eq!(rename(&plans[0]), plans[1]);
}

#[test]
fn whole_problems_teach_the_order_of_goals() {
    let parts = Parts { tuning: false, ..Parts::default() };
    let (tuned, untuned) = (TOWERS.learn(20, &brief()), TOWERS.learn(20, &Learner { parts, ..brief() }));
    let problem = TOWERS.problem(&TOWERS.domain(), 40, 0);
    let cost = |rules: &Rules| follow(rules, &problem).map_or(f64::INFINITY, |plan| plan.cost());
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
    let mut training = Training::new(&domain);
    training.add(lamps("(not (lit b))"), None).unwrap();
    let learned = rules(&domain, &brief().learn(&training).unwrap().rules.to_string());
    let plan = follow(&learned, &lamps("(not (lit c)) (not (lit d))")).unwrap();
    assert_eq!(steps(&plan), "(go a c) (douse c) (go c d) (douse d)");
}

#[test]
fn nothing_to_learn_from_is_an_error() {
    let domain = COURIER.domain();
    let mut training = Training::new(&domain);
    assert_eq!(brief().learn(&training).err(), Some(LearnError::NoExamples));
    training.add(problem(&domain, "v - van a - town", "", "(parked v a)"), None).unwrap();
    training.add(problem(&domain, "", "", ""), None).unwrap();
    assert_eq!(brief().learn(&training).err(), Some(LearnError::NoExamples));
}

#[test]
fn learning_says_why_it_stopped_and_keeps_its_best_rules() {
    let training = COURIER.training(6, 0);
    let finished = brief().learn(&training).unwrap();
    assert_eq!((finished.stop, finished.solved), (Stop::Solved, Some(6)));

    let deadline = Deadline::default();
    let learner = Learner { deadline: deadline.clone(), ..Learner::default() };
    let cancel_once_solved = move |progress: Progress| {
        if progress.solved() == Some(6) {
            deadline.cancel();
        }
    };
    let cut =
        Learner { on_progress: Some(Arc::new(cancel_once_solved)), ..learner }.learn(&training).unwrap();
    assert_eq!((cut.stop, cut.solved), (Stop::CutShort(Interrupt::Cancelled.into()), None));
    assert_eq!(COURIER.solved(&cut.rules, 5), 5);
}
