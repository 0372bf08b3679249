//! Problem files and plan files.

use std::sync::Arc;

use super::{File, Result};
use crate::plan::domain::Domain;
use crate::plan::literal::{Fact, Objects};
use crate::plan::problem::{Atom, Problem};
use crate::plan::replay::Plan;
use crate::plan::state::Relation;
use crate::syntax::{Sexpr, Source};

impl Problem {
    /// Reads a PDDL problem. Names are put in lower case.
    pub fn from_pddl(domain: &Arc<Domain>, source: &Source) -> Result<Self> {
        let file = File::new(source);
        let items = file.lower.sexprs()?;
        let (mut objects, mut init, mut goals) = (domain.constants.clone(), vec![], None);
        for section in file.sections(&items, "problem")? {
            match file.form(section)? {
                (":domain" | ":requirements", _) => {}
                (":objects", items) => objects = file.objects(domain, objects, items)?,
                (":init", items) => init.push(items),
                (":goal", [goal]) if goals.is_none() => goals = Some(file.conjuncts(goal)?),
                (":goal", _) => return Err(file.error(section, "give one goal; join several with `and`")),
                (":metric", [way, total]) if way.word() == Some("minimize") && file.is_total_cost(total) => {}
                (":metric", _) => {
                    return Err(
                        file.error(section, "metrics other than `minimize (total-cost)` are not supported")
                    );
                }
                (other, _) => {
                    return Err(file.refuse(section, other, format!("`{other}` is not part of a problem")));
                }
            }
        }
        let mut problem = Self::new(domain, objects);
        for item in init.into_iter().flatten() {
            match file.form(item)? {
                ("=", [total, _]) if file.is_total_cost(total) => {}
                ("=", [term, value]) if term.list().is_some() => {
                    let (function, args) = file.function(domain, term)?;
                    let term = (function, file.args(&problem, args)?);
                    Arc::make_mut(&mut problem.values).insert(term, file.cost(value)?);
                }
                // What is not stated is false already.
                ("not", [atom]) => drop(file.fact(&problem, false, atom)?),
                _ => {
                    let fact = file.fact(&problem, true, item)?;
                    problem.add_fact(&fact).map_err(|cause| file.error(item, cause))?;
                }
            }
        }
        for (positive, item) in goals.ok_or_else(|| file.error(&items[0], "the problem has no `:goal`"))? {
            problem.add_goal(file.fact(&problem, positive, item)?);
        }
        Ok(problem)
    }

    /// Reads a plan, one `(action arg …)` after another, and checks that it solves the problem.
    pub fn read_plan(&self, source: &Source) -> Result<Plan> {
        let file = File::new(source);
        let items = file.lower.sexprs()?;
        let action = |item| {
            let (name, args) = file.form(item)?;
            Ok(Atom::new(name, args.iter().map(|arg| file.word(arg)).collect::<Result<Vec<_>>>()?))
        };
        self.check(&items.iter().map(action).collect::<Result<Vec<_>>>()?).map_err(|invalid| {
            let at = invalid.step().map_or(items.last(), |step| items.get(step));
            source.diagnostic(at.map_or(0, Sexpr::offset), invalid.to_string())
        })
    }
}

impl File<'_> {
    fn args(&self, problem: &Problem, items: &[Sexpr]) -> Result<Objects> {
        items
            .iter()
            .map(|item| problem.find_object(self.word(item)?).map_err(|cause| self.error(item, cause)))
            .collect()
    }

    fn fact(&self, problem: &Problem, positive: bool, item: &Sexpr) -> Result<Fact> {
        let domain = &problem.domain;
        let (predicate, items) = self.atom(domain, item)?;
        let args = self.args(problem, items)?;
        for ((&object, item), kind) in args.iter().zip(items).zip(&domain.predicates[predicate].types) {
            if let Some(kind) = *kind
                && problem.start.with(Relation::holds(kind), 0, object).len == 0
            {
                let message = format!("`{}` needs a `{}` here", domain.name(predicate), domain.name(kind));
                return Err(self.error(item, message));
            }
        }
        Ok(Fact { positive, predicate, args })
    }
}
