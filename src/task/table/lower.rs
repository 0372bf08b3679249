//! Turning tables into facts and examples.

use super::{Column, Layout, Table, label};
use crate::collections::{HashMap, HashSet, IndexMap, IndexSet};
use crate::prove::is_protected;
use crate::syntax::Diagnostic;
use crate::task::{Example, did_you_mean};
use crate::term::{Functor, Term, Terms};

/// A column with more different words than this holds no categories that someone has typed.
const MAX_TYPED_WORDS: usize = 10_000;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What some tables hold.
#[derive(Default)]
pub struct Lowered {
    /// The facts of each predicate, as their arguments row by row.
    pub relations: IndexMap<Functor, Vec<Term>>,
    pub examples: Vec<Example>,
    pub warnings: Vec<Diagnostic>,
}

pub fn lower(terms: &mut Terms, tables: &[&Table], layout: &Layout) -> Result<Lowered> {
    let named = |name: &String| {
        tables.iter().position(|table| table.name == *name).ok_or_else(|| {
            let hint = did_you_mean(name, tables.iter().map(|table| &*table.name));
            Diagnostic::about(name, format!("there is no such table{hint}"))
        })
    };
    let target = match (&layout.target, &layout.label) {
        (Some(name), _) => Some(named(name)?),
        (None, Some(label)) => Some(labelled(tables, label)?),
        (None, None) => None,
    };
    let negatives = layout.negatives.as_ref().map(named).transpose()?;
    if layout.positive.is_some() && layout.label.is_none() {
        return Err(Diagnostic::about("positive", "name the label column too"));
    }
    if negatives.is_some() && (target.is_none() || target == negatives || layout.label.is_some()) {
        return Err(Diagnostic::about("negatives", "they go with another table as the target, and no label"));
    }
    let mut lowered = Lowered::default();
    for (index, table) in tables.iter().enumerate() {
        lowered.check_columns(terms, table);
        if Some(index) != target && Some(index) != negatives {
            lowered.background(terms, table)?;
        }
    }
    let Some(table) = target.map(|index| tables[index]) else { return Ok(lowered) };
    if let Some(label) = &layout.label {
        lowered.by_label(terms, table, label, layout)?;
        return Ok(lowered);
    }
    let is_label = |(_, column): &(_, &Column)| {
        let labels = label::read(terms, column, None).unwrap_or_default();
        labels.contains(&Some(true)) && labels.contains(&Some(false)) && !labels.contains(&None)
    };
    if let Some((name, _)) = table.headings.iter().zip(&table.columns).find(is_label) {
        lowered.warn(table, format!("every row is a positive example; if `{name}` is the label, say so"));
    }
    for (own, positive) in [(Some(table), true), (negatives.map(|index| tables[index]), false)] {
        let Some(own) = own.filter(|own| own.len() > 0) else { continue };
        if own.columns.len() != table.columns.len() {
            return Err(own.fault(format!("it needs as many columns as `{}`", table.name)));
        }
        lowered.examples(terms, own, &table.name, &Vec::from_iter(&own.columns), |_| Some(positive));
    }
    Ok(lowered)
}

/// The one table that has the label column.
fn labelled(tables: &[&Table], label: &String) -> Result<usize> {
    match Vec::from_iter((0..tables.len()).filter(|&at| tables[at].headings.contains(label)))[..] {
        [index] => Ok(index),
        [] => {
            let hint =
                did_you_mean(label, tables.iter().flat_map(|table| &table.headings).map(|name| &**name));
            Err(Diagnostic::about(label, format!("there is no such column{hint}")))
        }
        _ => Err(Diagnostic::about(label, "several tables have this column; name the target too")),
    }
}

/// Whether the first column names the rows: its values differ, and are names or are headed as identifiers.
fn has_key(table: &Table) -> bool {
    let (heading, column) = (&table.headings[0], &table.columns[0]);
    let headed = heading.eq_ignore_ascii_case("id")
        || ["_id", " id", "Id", "ID"].iter().any(|end| heading.ends_with(end));
    let mut seen = HashSet::with_capacity_and_hasher(column.len(), Default::default());
    (headed || column.iter().flatten().any(|value| value.as_atom().is_some()))
        && column.iter().all(|cell| cell.is_some_and(|value| seen.insert(value)))
}

/// Two words that differ only in letter case, as typing leaves. Single letters often do so on purpose.
fn near_twins<'t>(terms: &'t Terms, column: &Column) -> Option<[&'t str; 2]> {
    let (mut names, mut seen) = (IndexSet::default(), HashMap::default());
    let new = column.iter().flatten().filter_map(|value| value.as_atom()).filter(|&name| names.insert(name));
    let mut words = new.take(MAX_TYPED_WORDS).map(|name| terms.name(name)).filter(|name| name.len() > 1);
    words.find_map(|word| Some([seen.insert(word.to_lowercase(), word)?, word]))
}

/// Appends a row's values to `cells`, unless one is missing.
fn push_row(cells: &mut Vec<Term>, columns: &[&Column], row: usize) -> bool {
    let complete = columns.iter().all(|column| column[row].is_some());
    cells.extend(columns.iter().filter_map(|column| column[row].filter(|_| complete)));
    complete
}

impl Lowered {
    fn warn(&mut self, table: &Table, message: String) {
        self.warnings.push(table.fault(message));
    }

    fn check_columns(&mut self, terms: &Terms, table: &Table) {
        for (heading, column) in table.headings.iter().zip(&table.columns) {
            if let Some([one, other]) = near_twins(terms, column) {
                self.warn(table, format!("column `{heading}` has both `{one}` and `{other}`, which differ"));
            }
            let find = |atom| column.iter().flatten().find(|value| value.as_atom().is_some() == atom);
            if let Some((&name, _)) = find(true).zip(find(false)) {
                let name = terms.display(name).abridged(40).to_string();
                self.warn(table, format!("column `{heading}` mixes numbers with names, such as {name}"));
            }
        }
    }

    /// Adds a predicate with a fact for each complete row.
    fn relation(&mut self, terms: &mut Terms, table: &Table, name: &str, columns: &[&Column]) -> Result {
        let functor = Functor { name: terms.symbol(name), arity: columns.len() };
        if is_protected(name, functor.arity) || self.relations.contains_key(&functor) {
            let name = terms.indicator(functor);
            return Err(table.fault(format!("{name} is built in, or is another table or column; rename it")));
        }
        let mut cells = Vec::with_capacity(table.len() * columns.len());
        (0..table.len()).for_each(|row| _ = push_row(&mut cells, columns, row));
        self.relations.insert(functor, cells);
        Ok(())
    }

    fn background(&mut self, terms: &mut Terms, table: &Table) -> Result {
        let (name, columns) = (&table.name, Vec::from_iter(&table.columns));
        let gaps = columns.iter().filter_map(|column| column.iter().position(Option::is_none));
        if let Some(first) = gaps.min().filter(|_| columns.len() > 2) {
            let kept = format!("each column is also given as {name}_COLUMN({}, value)", table.headings[0]);
            self.warn(
                table,
                format!("rows with an empty cell, such as row {}, are no facts, so {kept}", first + 1),
            );
            for (heading, column) in table.headings.iter().zip(&columns).skip(1) {
                self.relation(terms, table, &format!("{name}_{heading}"), &[columns[0], column])?;
            }
        }
        self.relation(terms, table, name, &columns)
    }

    fn examples(
        &mut self,
        terms: &mut Terms,
        table: &Table,
        name: &str,
        columns: &[&Column],
        label: impl Fn(usize) -> Option<bool>,
    ) {
        let (name, before, mut args) = (terms.symbol(name), self.examples.len(), vec![]);
        self.examples.extend((0..table.len()).filter_map(|row| {
            args.clear();
            let positive = label(row).filter(|_| push_row(&mut args, columns, row))?;
            Some(Example { atom: terms.compound(name, &args), positive, facts: vec![] })
        }));
        let skipped = table.len() - (self.examples.len() - before);
        if skipped > 0 {
            self.warn(
                table,
                format!("{skipped} rows are no examples, since a label or an argument is empty"),
            );
        }
    }

    fn by_label(&mut self, terms: &mut Terms, table: &Table, label: &String, layout: &Layout) -> Result {
        labelled(&[table], label)?;
        let at = table.headings.iter().position(|name| name == label).unwrap_or_default();
        if table.headings[at + 1..].contains(label) {
            return Err(table.fault(format!("two columns are called `{label}`; rename or remove one")));
        }
        let labels = label::read(terms, &table.columns[at], layout.positive.as_deref());
        let labels = labels.map_err(|cause| table.fault(format!("in column `{label}`, {cause}")))?;
        let others = table.headings.iter().zip(&table.columns).filter(|(heading, _)| *heading != label);
        if layout.target.is_some() {
            let columns = Vec::from_iter(others.map(|(_, column)| column));
            self.examples(terms, table, &table.name, &columns, |row| labels[row]);
            return Ok(());
        }
        let keyed = at > 0 && has_key(table);
        let keys = match keyed {
            true => &table.columns[0],
            false => &(1..=table.len()).map(|number| Some(terms.atom(&format!("row_{number}")))).collect(),
        };
        for (heading, column) in others.skip(usize::from(keyed)) {
            self.relation(terms, table, heading, &[keys, column])?;
        }
        self.examples(terms, table, label, &[keys], |row| labels[row]);
        Ok(())
    }
}
