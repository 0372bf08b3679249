//! Learning decomposition rules, and planning with them.

use hornwood::plan::{Domain, Learner, Planner, Problem, Rules, Training};
use hornwood::syntax::Source;

pub const JOBS: &[(&str, crate::Job)] = &[
    // A domain, a folder and the effort.
    ("plan-learn", |arguments| {
        let training = Training::read(&Source::read(&arguments[0])?, &arguments[1])?;
        let learner = Learner { effort: arguments[2].parse()?, ..Learner::default() };
        Ok(learner.learn(&training)?.rules.to_string().lines().map(String::from).collect())
    }),
    // A domain, a problem and rules.
    ("plan-solve", |paths| {
        let domain = Domain::from_pddl(&Source::read(&paths[0])?)?;
        let problem = Problem::from_pddl(&domain, &Source::read(&paths[1])?)?;
        let rules = Rules::read(&domain, &Source::read(&paths[2])?)?;
        let plan = Planner::default().solve(&rules, &problem)?.plan;
        Ok(plan.actions().iter().map(ToString::to_string).collect())
    }),
];
