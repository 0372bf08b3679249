//! The problems to learn from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::collections::HashMap;
use crate::plan::domain::Domain;
use crate::plan::literal::Action;
use crate::plan::problem::{Atom, Problem};
use crate::plan::replay::InvalidPlan;
use crate::syntax::{Diagnostic, Source};

/// Small problems of one domain, each with a plan if one is known.
#[derive(Clone, Debug)]
pub struct Training {
    pub(super) domain: Arc<Domain>,
    pub(super) problems: Vec<(Problem, Option<Vec<Action>>)>,
}

impl Training {
    /// No problems yet.
    pub fn new(domain: &Arc<Domain>) -> Self {
        Self { domain: domain.clone(), problems: vec![] }
    }

    /// Reads a domain, and each `NAME.pddl` in a folder with any `NAME.plan` beside it.
    ///
    /// The domain's own file may lie among the problems.
    pub fn read(domain: &Source, folder: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (mut training, folder) = (Self::new(&Domain::from_pddl(domain)?), folder.as_ref());
        let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<PathBuf> = listed.map_err(|error| Diagnostic::about(folder.display(), error))?;
        files.sort();
        let ending = |end| {
            files.iter().filter(move |file| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(end)))
        };
        let plans: HashMap<_, _> = ending("plan").map(|file| (file.file_stem(), file)).collect();
        for file in ending("pddl") {
            let problem = Source::read(file)?;
            if problem.text() != domain.text() {
                let plan = plans.get(&file.file_stem()).map(Source::read).transpose()?;
                training.add_pddl(&problem, plan.as_ref())?;
            }
        }
        if training.is_empty() {
            return Err(Diagnostic::about(folder.display(), "it holds no problem files, NAME.pddl"));
        }
        Ok(training)
    }

    /// Adds a problem, with a plan for it if there is one. The plan is checked.
    pub fn add(&mut self, problem: Problem, plan: Option<&[Atom]>) -> Result<(), InvalidPlan> {
        self.domain.check_same(&problem.domain)?;
        let actions = plan.map(|plan| problem.trim(problem.find_actions(plan)?)).transpose()?;
        self.problems.push((problem, actions));
        Ok(())
    }

    /// Reads a problem and perhaps its plan, and adds them.
    pub fn add_pddl(&mut self, source: &Source, plan: Option<&Source>) -> Result<(), Diagnostic> {
        let problem = Problem::from_pddl(&self.domain, source)?;
        let plan = plan.map(|plan| problem.read_plan(plan)).transpose()?;
        let added = self.add(problem, plan.as_ref().map(|plan| plan.actions()));
        added.map_err(|cause| Diagnostic::about(source.name(), cause))
    }

    /// The domain.
    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    /// The number of problems.
    pub fn len(&self) -> usize {
        self.problems.len()
    }

    /// Whether there are no problems.
    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }
}
