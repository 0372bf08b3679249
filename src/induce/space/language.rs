//! The forms that literals may take for one target: the bias, completed from the data.

use std::sync::Arc;

use super::columns::Columns;
use super::modes::{body_modes, comparison};
use super::{Case, Contexts, Tables};
use crate::Deadline;
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::prove::Relation;
use crate::task::{Bias, Flow, Limits, Mode, Place};
use crate::term::{Term, Terms};

pub(crate) type Type = u32;
/// The type of an argument of which nothing is known.
pub(super) const ANY: Type = Type::MAX;
/// A table of bindings has at most this many columns.
pub(super) const MAX_WIDTH: usize = 250;
/// The most arguments of a form.
const MAX_ARITY: usize = 200;
/// A relation with more columns than this is joined on a few at a time.
pub(super) const WIDE_TABLE: usize = 5;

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
    /// The literal, with variable `n` for slot `n`. Any later variables are anonymous.
    pub template: Term,
    pub slots: Vec<Slot>,
    /// Its true instances. Without them, it is proved as needed.
    pub table: Option<Arc<Relation>>,
    /// Whether it depends on an example's own facts. If so, its rows start with the context.
    pub local: bool,
    pub recall: Option<usize>,
    pub lazy: bool,
    /// False if its slots are only the key and one other column of a wide table.
    pub whole: bool,
}

impl Form {
    /// A wide table with no directions, whose first column is a key, becomes a form for each other column. Joins
    /// then carry only the columns that they use, and the calls on one key are merged again in the clause.
    fn by_column(self, terms: &mut Terms) -> Vec<Self> {
        let (width, skip) = (self.slots.len(), usize::from(self.local));
        let open = self.slots.iter().all(|slot| slot.flow == Flow::Any) && width > WIDE_TABLE;
        let Some(table) = self.table.as_ref().filter(|_| open) else { return vec![self] };
        let mut keys = HashSet::default();
        if !table.rows().all(|row| keys.insert(&row[..=skip])) {
            return vec![self];
        }
        let column = |at: usize| {
            let place = |slot| Term::var([0, at].iter().position(|&own| own == slot).unwrap_or(2 + slot));
            let cells = table.rows().flat_map(|row| row[..=skip].iter().chain([&row[skip + at]]));
            Self {
                template: terms.map_variables(self.template, |_, slot| place(slot)),
                slots: vec![self.slots[0], self.slots[at]],
                table: Some(Arc::new(Relation::new(skip + 2, cells.copied().collect()))),
                whole: false,
                local: self.local,
                recall: self.recall,
                lazy: false,
            }
        };
        (1..width).map(column).collect()
    }

    /// Whether it is like `zero/1`, and can be called with no input.
    pub fn names_constant(&self) -> bool {
        let single = self
            .table
            .as_ref()
            .map_or(self.slots.iter().all(|slot| slot.flow == Flow::Out), |table| table.len() == 1);
        single && !self.local && matches!(self.slots[..], [Slot { flow: Flow::Out | Flow::Any, .. }])
    }
}

/// The tests on two values that are allowed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs {
    /// Whether `<` and `\=` are.
    pub compare: bool,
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

impl Language {
    pub fn new(
        terms: &mut Terms,
        contexts: &Contexts,
        tables: &mut Tables,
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

        let local = HashSet::from_iter(contexts.local_predicates(terms));
        let mut forms = vec![];
        for mode in &modes {
            let functor = terms.functor(mode.template);
            let callees = crate::prove::goals(terms, mode.template);
            let local =
                callees.iter().any(|&goal| terms.functor(goal).is_some_and(|callee| local.contains(&callee)));
            let table = tables.of(terms, contexts, mode, local, deadline);
            let lazy = functor.is_some_and(|functor| bias.lazy.contains(&functor));
            let (template, slots) = (mode.template, mode.places.iter().map(slot).collect());
            if !mode.places.is_empty() || local {
                forms.push(Form { template, slots, table, local, recall: mode.recall, lazy, whole: true });
            }
        }
        let mut forms = Vec::from_iter(forms.into_iter().flat_map(|form| form.by_column(terms)));
        for form in forms.extract_if(.., |form| form.slots.len() > MAX_ARITY) {
            let name =
                terms.functor(form.template).map(|functor| terms.indicator(functor)).unwrap_or_default();
            warnings.push(format!(
                "{name} is left out: it has over {MAX_ARITY} arguments, and the first is no key"
            ));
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
            pairs: Pairs { compare: unbiased, factor },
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
        let table = Tables::default().of(terms, contexts, mode, local, deadline);
        let mut extended = self.clone();
        extended.forms.push(Form {
            template: mode.template,
            slots,
            table,
            local,
            recall: None,
            lazy: false,
            whole: true,
        });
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
        let mut known: HashSet<Type> = self.head_slots.iter().map(|slot| slot.type_id).collect();
        let mut waiting: Vec<&Form> = self.forms.iter().collect();
        let (mut reached, mut before) = (HashSet::default(), usize::MAX);
        while std::mem::replace(&mut before, waiting.len()) > waiting.len() {
            waiting.retain(|form| {
                let is_known = |type_id| type_id == ANY || known.contains(&type_id) || known.contains(&ANY);
                let ready = form.slots.iter().all(|slot| slot.flow != Flow::In || is_known(slot.type_id));
                if ready {
                    known.extend(form.slots.iter().map(|slot| slot.type_id));
                    reached.insert(terms.functor(form.template));
                }
                !ready
            });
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
