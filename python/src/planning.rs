//! Learning decomposition rules, and planning with them.

use std::path::PathBuf;

use hornwood::plan::{Domain, Learner, Planner, Problem, Rules, Training};
use pyo3::prelude::*;

use crate::run::{Text, located, no_result, run};

#[derive(FromPyObject)]
pub enum Problems {
    Folder(PathBuf),
    /// Each problem, with its plan if it has one.
    Listed(Vec<(Text, Option<Text>)>),
}

impl Problems {
    fn read(self, domain: Text) -> PyResult<Training> {
        let domain = domain.read("domain")?;
        match self {
            Self::Folder(folder) => Training::read(&domain, folder).map_err(located),
            Self::Listed(problems) => {
                let mut training = Training::new(&Domain::from_pddl(&domain).map_err(located)?);
                for (problem, plan) in problems {
                    let plan = plan.map(|plan| plan.read("plan")).transpose()?;
                    training.add_pddl(&problem.read("problem")?, plan.as_ref()).map_err(located)?;
                }
                Ok(training)
            }
        }
    }
}

#[pyfunction]
pub fn learn_plans(
    py: Python,
    domain: Text,
    problems: Problems,
    effort: f32,
    seed: u64,
    timeout: Option<f64>,
) -> PyResult<String> {
    run(py, timeout, 1, |deadline| {
        let learner = Learner { effort, seed, deadline, ..Learner::default() };
        Ok(learner.learn(&problems.read(domain)?).map_err(no_result)?.rules.to_string())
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
        let mut planner = Planner { search, ..Planner::default() };
        planner.budget.deadline = deadline;
        let plan = planner.solve(&rules, &problem).map_err(no_result)?.plan;
        Ok(plan.actions().iter().map(ToString::to_string).collect())
    })
}
