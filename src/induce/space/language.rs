//! The forms that literals may take for one target: the bias, completed from the data.

use std::sync::Arc;

use super::Contexts;
use super::columns::Columns;
use crate::Deadline;
use crate::collections::{HashMap, IndexSet};
use crate::induce::problem::Case;
use crate::prove::{Program, Prover, Relation};
use crate::task::{Bias, Flow, Limits, Mode, Place};
use crate::term::{Functor, Number, Substitution, Term, Terms};

pub(crate) type Type = u32;
/// The type of an argument of which nothing is known.
const ANY: Type = Type::MAX;
/// The steps that working out a predicate's whole table may take. Past that, it is called as needed.
const TABLE_STEPS: u64 = 2_000_000;
/// A table of bindings has at most this many columns.
pub(super) const MAX_WIDTH: usize = 250;
/// The most arguments of a predicate that is used with no bias.
const MAX_ARITY: usize = 200;

pub(crate) fn compatible(a: Type, b: Type) -> bool {
    a == b || a == ANY || b == ANY
}

/// The sides from which a number may be bounded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sides {
    pub at_least: bool,
    pub at_most: bool,
}

impl Sides {
    fn both(allowed: bool) -> Self {
        Self { at_least: allowed, at_most: allowed }
    }

    pub fn any(self) -> bool {
        self.at_least || self.at_most
    }
}

/// An argument of the head or of a form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub flow: Flow,
    pub type_id: Type,
    pub sides: Sides,
    /// Whether a constant may stand here.
    pub constant: bool,
    /// Whether it describes its row, with a category or a measurement, rather than naming something.
    pub attribute: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Form {
    /// The literal, with variable `n` for slot `n`.
    pub template: Term,
    pub slots: Vec<Slot>,
    /// Its true instances. Without them, it is proved as needed.
    pub table: Option<Arc<Relation>>,
    /// Whether it depends on an example's own facts. If so, its rows start with the context.
    pub local: bool,
    pub recall: Option<usize>,
    pub lazy: bool,
}

impl Form {
    /// Whether it is like `zero/1`, and can be called with no input.
    pub fn names_constant(&self) -> bool {
        let single = self
            .table
            .as_ref()
            .map_or(self.slots.iter().all(|slot| slot.flow == Flow::Out), |table| table.len() == 1);
        single && !self.local && matches!(self.slots[..], [Slot { flow: Flow::Out | Flow::Any, .. }])
    }
}

/// The tests on two numbers that are allowed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs {
    pub less: bool,
    /// The largest factor in `factor * x + y`; zero allows no sums.
    pub factor: i16,
}

#[derive(Clone, Debug)]
pub(crate) struct Language {
    pub head: Term,
    pub head_slots: Vec<Slot>,
    pub forms: Vec<Form>,
    pub pairs: Pairs,
    pub limits: Limits,
    pub negation: bool,
    /// The type that names an example's own little world, if one seems to.
    pub world: Option<Type>,
    /// What the user should know of the bias.
    pub warnings: Vec<String>,
}

/// The mode that leaves everything open.
pub(crate) fn open_mode(terms: &mut Terms, functor: Functor) -> Mode {
    let places = vec![Place { flow: Flow::Any, type_name: None }; functor.arity];
    Mode { template: terms.most_general(functor), places, recall: None }
}

impl Language {
    pub fn new(
        terms: &mut Terms,
        contexts: &Contexts,
        bias: &Bias,
        head: &Mode,
        cases: &[Case],
        deadline: &Deadline,
    ) -> Self {
        let mut warnings = vec![];
        let unbiased = !bias.declares_body();
        let mut modes = body_modes(terms, contexts.background, bias, head, &mut warnings);
        let mut bounded: HashMap<_, Sides> =
            bias.arithmetic.types.iter().map(|&name| (Some(name), Sides::both(true))).collect();
        modes.retain(|mode| {
            let Some(at_least) = comparison(terms, contexts.background, mode) else { return true };
            let sides = bounded.entry(mode.places[0].type_name).or_default();
            *(if at_least { &mut sides.at_least } else { &mut sides.at_most }) = true;
            false
        });
        let typed =
            modes.iter().chain([head]).flat_map(|mode| &mode.places).any(|place| place.type_name.is_some());
        let bound_all = bias.arithmetic.bounds && bias.arithmetic.types.is_empty();
        let slot = |place: &Place| Slot {
            flow: place.flow,
            attribute: false,
            type_id: place.type_name.map_or(ANY, |name| name.index() as Type),
            sides: bounded.get(&place.type_name).copied().unwrap_or(Sides::both(bound_all)),
            constant: place.flow == Flow::Constant
                || place.type_name.is_some_and(|name| bias.constant_types.contains(&name)),
        };

        let local = contexts.local_predicates(terms);
        let mut tables = HashMap::default();
        let mut forms = vec![];
        for mode in &modes {
            let functor = terms.functor(mode.template);
            let callees = crate::prove::goals(terms, mode.template);
            let local =
                callees.iter().any(|&goal| terms.functor(goal).is_some_and(|callee| local.contains(&callee)));
            let table = tables
                .entry(mode.template)
                .or_insert_with(|| tabulate(terms, contexts, mode, local, deadline));
            let lazy = functor.is_some_and(|functor| bias.lazy.contains(&functor));
            let (template, slots) = (mode.template, mode.places.iter().map(slot).collect());
            if !mode.places.is_empty() || local {
                forms.push(Form { template, slots, table: table.clone(), local, recall: mode.recall, lazy });
            }
        }
        let factor = match (bias.arithmetic.sums, bias.arithmetic.products) {
            (false, _) => 0,
            (true, false) => 1,
            (true, true) => bias.arithmetic.largest_factor.unwrap_or(1).clamp(1, 100) as i16,
        };
        let mut language = Self {
            head: head.template,
            head_slots: head.places.iter().map(slot).collect(),
            forms,
            pairs: Pairs { less: unbiased, factor },
            limits: bias.limits,
            negation: bias.negation,
            world: None,
            warnings,
        };
        if !typed || unbiased {
            language.infer(terms, cases, !typed, unbiased);
        }
        language.forms = language.forms.drain(..).flat_map(with_constants).collect();
        language.world = language.find_world();
        language.check_reachable(terms);
        language
    }

    /// This language with one more predicate, which `contexts` defines.
    pub fn with_form(
        &self,
        terms: &mut Terms,
        contexts: &Contexts,
        mode: &Mode,
        slots: Vec<Slot>,
        deadline: &Deadline,
    ) -> Self {
        let local = terms
            .functor(mode.template)
            .is_some_and(|functor| contexts.local_predicates(terms).contains(&functor));
        let table = tabulate(terms, contexts, mode, local, deadline);
        let mut extended = self.clone();
        extended.forms.push(Form { template: mode.template, slots, table, local, recall: None, lazy: false });
        extended
    }

    /// Infers types from shared values and, with no bias, where constants and bounds make sense.
    fn infer(&mut self, terms: &Terms, cases: &[Case], types: bool, unbiased: bool) {
        let mut columns = Columns::new();
        let mut slots = vec![];
        // Rules can make values that no table holds, so a value that no other column shares proves little.
        let computed = self.forms.iter().any(|form| form.table.is_none());
        for form in &mut self.forms {
            let (count, skip) = (form.slots.len(), usize::from(form.local));
            for (place, slot) in form.slots.iter_mut().enumerate() {
                if let Some(table) = &form.table {
                    let key = place == 0 && count > 1;
                    slots.push((
                        slot,
                        columns.add(terms, table.rows().map(|row| row[skip + place]), key),
                        count + skip > 1,
                    ));
                } else if unbiased {
                    slot.sides = Sides::both(true);
                }
            }
        }
        let first_head = slots.len();
        for (place, slot) in self.head_slots.iter_mut().enumerate() {
            slots.push((slot, columns.add(terms, cases.iter().map(|case| case.values[place]), false), true));
        }
        let subjects =
            slots[first_head..].iter().map(|slot| slot.1).filter(|&column| columns.is_entity(column));
        let subjects: Vec<_> = subjects.map(|column| columns.type_of(column)).collect();
        for (index, (slot, column, attribute)) in slots.into_iter().enumerate() {
            let type_id = columns.type_of(column);
            slot.type_id = if types && (!computed || columns.is_entity(column)) { type_id } else { ANY };
            if unbiased {
                let subject = subjects.contains(&type_id);
                slot.attribute = !columns.is_entity(column) || columns.is_measurement(column);
                slot.constant |= attribute && !subject && columns.is_categorical(column);
                slot.sides = Sides::both(columns.is_measurement(column) && !(subject && index >= first_head));
            }
        }
    }

    /// The type of the head's first argument, if it stands nowhere but in first arguments.
    fn find_world(&self) -> Option<Type> {
        let world = self.head_slots.first()?.type_id;
        let mut later = self
            .forms
            .iter()
            .map(|form| &form.slots)
            .chain([&self.head_slots])
            .flat_map(|slots| slots.iter().skip(1));
        later.all(|slot| !compatible(slot.type_id, world)).then_some(world)
    }

    /// Warns of the predicates that no clause can call, because nothing yields the type of an input.
    fn check_reachable(&mut self, terms: &Terms) {
        let mut known: Vec<Type> = self.head_slots.iter().map(|slot| slot.type_id).collect();
        let mut waiting: Vec<&Form> = self.forms.iter().collect();
        let mut reached = vec![];
        let is_known =
            |known: &[Type], slot: &Slot| known.iter().any(|&type_id| compatible(type_id, slot.type_id));
        while let Some(ready) = waiting
            .iter()
            .position(|form| form.slots.iter().all(|slot| slot.flow != Flow::In || is_known(&known, slot)))
        {
            let form = waiting.swap_remove(ready);
            known.extend(form.slots.iter().map(|slot| slot.type_id));
            reached.push(terms.functor(form.template));
        }
        let stuck = waiting
            .iter()
            .map(|form| terms.functor(form.template))
            .filter(|functor| !reached.contains(functor));
        for functor in stuck.flatten().collect::<IndexSet<_>>() {
            self.warnings.push(format!(
                "{} can never be called: nothing yields the type of one of its inputs",
                terms.indicator(functor)
            ));
        }
    }
}

/// The declared modes that this head may call or, if none is declared, every predicate of the background.
fn body_modes(
    terms: &mut Terms,
    background: &Program,
    bias: &Bias,
    head: &Mode,
    warnings: &mut Vec<String>,
) -> Vec<Mode> {
    let target = terms.functor(head.template);
    // These would see the target change as it is learned.
    let circular = background.callers(terms, target.as_slice());
    let mut modes = [&bias.body[..], &bias.either].concat();
    if !bias.declares_body() {
        let (defined, wide): (Vec<_>, Vec<_>) =
            background.predicates().partition(|functor| functor.arity <= MAX_ARITY);
        warnings.extend(wide.into_iter().map(|functor| {
            format!(
                "{} is left out: it has over {MAX_ARITY} arguments, so split it",
                terms.indicator(functor)
            )
        }));
        modes = defined.into_iter().map(|functor| open_mode(terms, functor)).collect();
    }
    let determined = bias.determinations.iter().filter(|pair| Some(pair.0) == target);
    let determined: Vec<_> = determined.map(|pair| pair.1).collect();
    let mut undefined = IndexSet::default();
    modes.retain(|mode| {
        let Some(functor) = terms.functor(mode.template).filter(|&functor| Some(functor) != target) else {
            return false;
        };
        let wanted = (determined.is_empty() || determined.contains(&functor)) && !circular.contains(&functor);
        if wanted && !background.defines(functor) {
            undefined.insert(functor);
        }
        wanted && background.defines(functor)
    });
    for functor in undefined {
        let names = background.predicates().map(|known| terms.name(known.name));
        let advice = match background.predicates().find(|known| known.name == functor.name) {
            Some(namesake) => format!("; the background has {}", terms.indicator(namesake)),
            None => crate::task::did_you_mean(terms.name(functor.name), names),
        };
        warnings.push(format!("the bias names {}, which is not defined{advice}", terms.indicator(functor)));
    }
    modes
}

/// If a mode such as `gteq(+charge, #float)` just compares numbers, whether it says "at least".
///
/// A native bound then stands in for it, and finds its cut from all the examples at once.
fn comparison(terms: &mut Terms, background: &Program, mode: &Mode) -> Option<bool> {
    let [Place { flow: Flow::In, .. }, Place { flow: Flow::Constant, .. }] = mode.places[..] else {
        return None;
    };
    if background.is_tabular(terms, terms.functor(mode.template)?) {
        return None;
    }
    let floats = [-1e4, -2.5, 0.0, 0.001, 3.0, 3.5, 1e4].map(Number::Float);
    let integers = [-10_000, -2, 0, 1, 3, 4, 10_000].map(Number::Int);
    let mut prover = Prover::new(background).with_steps(1000);
    [floats, integers].into_iter().find_map(|numbers| {
        let numbers = numbers.map(|number| terms.number(number));
        let mut holds = |x: usize, y: usize| {
            let goal =
                Substitution::from_iter([(0, numbers[x]), (1, numbers[y])]).apply(terms, mode.template);
            prover.holds(terms, goal) == Ok(true)
        };
        let at_least = holds(1, 0);
        let mut pairs = (0..numbers.len()).flat_map(|high| (0..high).map(move |low| (high, low)));
        pairs
            .all(|(high, low)| holds(high, low) == at_least && holds(low, high) != at_least)
            .then_some(at_least)
    })
}

/// The true instances of a mode, if they are a table that is quick to work out.
fn tabulate(
    terms: &mut Terms,
    contexts: &Contexts,
    mode: &Mode,
    local: bool,
    deadline: &Deadline,
) -> Option<Arc<Relation>> {
    let (functor, background) = (terms.functor(mode.template)?, contexts.background);
    let plain = mode.template == terms.most_general(functor);
    if let Some(facts) = background.facts(functor).filter(|_| plain && !local) {
        return Some(Arc::clone(facts));
    }
    if !background.is_tabular(terms, functor) || mode.places.is_empty() && !local {
        return None;
    }
    let mut cells = vec![];
    let mut steps = TABLE_STEPS;
    for index in 0..if local { contexts.examples.len() } else { 1 } {
        let instances = if local && !background.has_clauses(functor) {
            contexts.examples[index].facts.clone()
        } else {
            let own = local.then(|| contexts.examples[index].context(terms, background));
            let mut prover = Prover::new(own.as_ref().unwrap_or(background))
                .with_steps(steps)
                .with_deadline(deadline.clone());
            let answers = prover.answers(terms, mode.template).ok()?;
            steps -= prover.steps_used();
            answers
        };
        let context = local.then(|| terms.int(index as i64));
        for instance in instances.into_iter().collect::<IndexSet<_>>() {
            if let Some(theta) = Substitution::matching(terms, mode.template, instance) {
                cells.extend(context.into_iter().chain(theta.iter().map(|(_, value)| value)));
            }
        }
    }
    Some(Arc::new(Relation::new(mode.places.len() + usize::from(local), cells)))
}

/// The form, and a copy for each choice of the slots that may hold constants: all choices if they are few.
fn with_constants(form: Form) -> Vec<Form> {
    let optional =
        (0..form.slots.len()).filter(|&at| form.slots[at].constant && form.slots[at].flow != Flow::Constant);
    let optional: Vec<_> = optional.collect();
    let choices: Vec<Vec<usize>> = if optional.len() <= 3 {
        let subset = |mask: usize| {
            (0..optional.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| optional[bit]).collect()
        };
        (0..1 << optional.len()).map(subset).collect()
    } else {
        std::iter::once(vec![]).chain(optional.iter().map(|&at| vec![at])).collect()
    };
    let copy = |choice: Vec<usize>| {
        let mut copy = form.clone();
        choice.into_iter().for_each(|at| copy.slots[at].flow = Flow::Constant);
        copy
    };
    choices.into_iter().map(copy).collect()
}
