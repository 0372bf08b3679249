//! Domain files.

use std::sync::Arc;

use super::{File, Result, Typed};
use crate::plan::domain::{Cost, Domain, Operator};
use crate::plan::literal::{Arg, Literal};
use crate::syntax::{Sexpr, Source};

impl Domain {
    /// Reads a PDDL domain. Names are put in lower case.
    pub fn from_pddl(source: &Source) -> Result<Arc<Self>> {
        let file = File::new(source);
        let items = file.lower.sexprs()?;
        let mut domain = Self::new();
        for section in file.sections(&items, "domain")? {
            match file.form(section)? {
                // Many files ask for more than they use, so a feature is refused only where it is used.
                (":requirements", _) => {}
                (":types", items) => file.types(&mut domain, items)?,
                (":constants", items) => {
                    domain.constants = file.objects(&domain, domain.constants.clone(), items)?
                }
                (":predicates", items) => {
                    items.iter().try_for_each(|item| file.predicate(&mut domain, item))?
                }
                (":functions", items) => {
                    for item in items.iter().filter(|item| item.list().is_some()) {
                        let (name, parameters) = file.form(item)?;
                        domain.functions.insert((name.into(), file.typed(parameters)?.len()));
                    }
                }
                (":action", [name, parts @ ..]) => {
                    let operator = file.operator(&domain, parts)?;
                    domain
                        .add_operator(file.word(name)?, operator)
                        .map_err(|cause| file.error(name, cause))?;
                }
                (other, _) => {
                    return Err(file.refuse(section, other, format!("`{other}` is not part of a domain")));
                }
            }
        }
        Ok(Arc::new(domain))
    }
}

impl File<'_> {
    fn types(&self, domain: &mut Domain, items: &[Sexpr]) -> Result<()> {
        for Typed { name, at, kind: parent } in self.typed(items)? {
            let mut declare = |name| (name != "object").then(|| domain.declare_type(name));
            let (kind, parent) =
                (declare(name), parent.map(|item| self.word(item)).transpose()?.and_then(declare));
            let (Some(kind), Some(_)) = (kind, parent) else { continue };
            if domain.ancestry(parent).any(|above| above == kind) {
                return Err(self.error(at, format!("the type `{name}` is its own supertype")));
            }
            let above = &mut domain.predicates[kind].types[0];
            if above.is_some() && *above != parent {
                return Err(self.error(at, "types with two supertypes are not supported"));
            }
            *above = parent;
        }
        Ok(())
    }

    fn predicate(&self, domain: &mut Domain, item: &Sexpr) -> Result<()> {
        let (name, parameters) = self.form(item)?;
        if domain.has_predicate(name) {
            return Err(self.error(item, format!("the predicate `{name}` is declared twice")));
        }
        let types = self.typed(parameters)?.into_iter().map(|typed| self.kind(domain, typed.kind));
        domain.declare_predicate(name, types.collect::<Result<_>>()?);
        Ok(())
    }

    fn operator(&self, domain: &Domain, parts: &[Sexpr]) -> Result<Operator> {
        let (mut parameters, mut preconditions, mut effects) = (vec![], vec![], vec![]);
        for pair in parts.chunks(2) {
            match (self.word(&pair[0])?, pair.get(1)) {
                (":parameters", Some(value)) => parameters = self.typed(self.list(value)?)?,
                (":precondition", Some(value)) => preconditions.extend(self.conjuncts(value)?),
                (":effect", Some(value)) => effects.extend(self.conjuncts(value)?),
                _ => {
                    return Err(
                        self.error(&pair[0], "give `:parameters`, `:precondition` or `:effect` and a list")
                    );
                }
            }
        }
        let arg = |item: &Sexpr| {
            let name = self.word(item)?;
            let variable = parameters.iter().position(|parameter| parameter.name == name).map(Arg::Var);
            let unknown = || self.error(item, format!("`{name}` is neither a parameter nor a constant"));
            variable.or_else(|| domain.find_constant(name)).ok_or_else(unknown)
        };
        let literal = |(positive, item)| {
            let (predicate, args) = self.atom(domain, item)?;
            Ok(Literal { positive, predicate, args: args.iter().map(arg).collect::<Result<_>>()? })
        };
        let preconditions = preconditions.into_iter().map(literal).collect::<Result<_>>()?;
        let mut operator = Operator { arity: parameters.len(), preconditions, effects: vec![], cost: vec![] };
        for (variable, &Typed { name, at, kind }) in parameters.iter().enumerate() {
            if arg(at)? != Arg::Var(variable) {
                return Err(self.error(at, format!("the parameter `{name}` is declared twice")));
            }
            let kind = self.kind(domain, kind)?;
            operator.preconditions.extend(kind.map(|kind| Literal::new(kind, [Arg::Var(variable)])));
        }
        for (positive, item) in effects {
            match self.form(item)? {
                ("increase", [total, amount]) if positive && self.is_total_cost(total) => {
                    operator.cost.push(if amount.word().is_some() {
                        Cost::Fixed(self.cost(amount)?)
                    } else {
                        let (function, args) = self.function(domain, amount)?;
                        Cost::Function(function, args.iter().map(arg).collect::<Result<_>>()?)
                    });
                }
                _ => operator.effects.push(literal((positive, item))?),
            }
        }
        Ok(operator)
    }
}
