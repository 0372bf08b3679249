//! Learning decomposition rules, and planning with them.

use hornwood::Budget;
use hornwood::plan::{Domain, Learner, Problem, Rules, Settings, Unsolved};
use pyo3::prelude::*;

use crate::run::{Text, invalid, located, no_result, run};

#[pyfunction]
pub fn learn_plans(
    py: Python,
    domain: Text,
    problems: Vec<(Text, Option<Text>)>,
    seed: u64,
    timeout: Option<f64>,
) -> PyResult<String> {
    run(py, timeout, 0, |deadline| {
        let domain = Domain::from_pddl(&domain.read("domain")?).map_err(located)?;
        let mut learner = Learner::new(&domain);
        for (problem, plan) in problems {
            let problem = Problem::from_pddl(&domain, &problem.read("problem")?).map_err(located)?;
            let plan =
                plan.map(|plan| problem.read_plan(&plan.read("plan")?).map_err(located)).transpose()?;
            learner.add(problem, plan.as_ref().map(|plan| plan.actions())).map_err(invalid)?;
        }
        let mut settings = Settings { seed, ..Settings::default() };
        settings.budget.deadline = deadline;
        let learned = learner.learn(&settings, |_| {});
        if learned.rules.is_empty() {
            learned.solved.map_err(no_result)?;
            return Err(no_result("no plan gave a rule; add smaller problems, or plans"));
        }
        Ok(learned.rules.to_string())
    })
}

#[pyfunction]
pub fn solve(
    py: Python,
    domain: Text,
    problem: Text,
    rules: Text,
    search: bool,
    timeout: Option<f64>,
) -> PyResult<Vec<String>> {
    run(py, timeout, 1, |deadline| {
        let domain = Domain::from_pddl(&domain.read("domain")?).map_err(located)?;
        let rules = Rules::read(&domain, &rules.read("rules")?).map_err(located)?;
        let problem = Problem::from_pddl(&domain, &problem.read("problem")?).map_err(located)?;
        let budget = Budget { deadline, ..Budget::default() };
        let plan = match rules.solve(&problem, &budget) {
            Err(Unsolved::Stuck(_)) if search => rules.search(&problem, &budget),
            result => result,
        };
        Ok(plan.map_err(no_result)?.actions().iter().map(ToString::to_string).collect())
    })
}
