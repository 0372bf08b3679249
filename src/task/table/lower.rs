//! Turning tables into facts and examples.

use super::{Cell, Layout, Table};
use crate::collections::{HashMap, HashSet, IndexSet};
use crate::prove::is_protected;
use crate::syntax::Diagnostic;
use crate::task::{Example, did_you_mean};
use crate::term::{Clause, Functor, Number, Term, Terms, View};

const YES: [&str; 8] = ["1", "true", "t", "yes", "y", "pos", "positive", "+"];
const NO: [&str; 9] = ["0", "-1", "false", "f", "no", "n", "neg", "negative", "-"];

type Row = Vec<Option<Term>>;
type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What some tables hold.
#[derive(Default)]
pub struct Lowered {
    pub facts: Vec<Clause>,
    /// The predicates of the facts, and those of empty tables and columns.
    pub predicates: Vec<Functor>,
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
        if Some(index) != target && Some(index) != negatives {
            lowered.background(terms, table)?;
        }
    }
    let Some(table) = target.map(|index| tables[index]) else { return Ok(lowered) };
    if let Some(label) = &layout.label {
        lowered.by_label(terms, table, label, layout)?;
        return Ok(lowered);
    }
    let rows = lowered.rows(terms, table);
    let is_label = |&column: &usize| {
        let labels: Option<HashSet<_>> = rows.iter().map(|row| truth(&text(terms, row[column]?))).collect();
        labels.is_some_and(|labels| labels.len() == 2)
    };
    if let Some(column) = (0..table.columns.len()).find(is_label) {
        let name = &table.columns[column];
        lowered.warn(table, format!("every row is a positive example; if `{name}` is the label, say so"));
    }
    lowered.examples(terms, table, &table.name, rows.into_iter().map(|row| (row, Some(true))));
    if let Some(other) = negatives.map(|index| tables[index]) {
        if other.columns.len() != table.columns.len() && !other.rows.is_empty() {
            return Err(other.fault(format!("it needs as many columns as `{}`", table.name)));
        }
        let rows = lowered.rows(terms, other);
        lowered.examples(terms, other, &table.name, rows.into_iter().map(|row| (row, Some(false))));
    }
    Ok(lowered)
}

/// The one table that has the label column.
fn labelled(tables: &[&Table], label: &String) -> Result<usize> {
    match Vec::from_iter((0..tables.len()).filter(|&at| tables[at].columns.contains(label)))[..] {
        [index] => Ok(index),
        [] => {
            let hint =
                did_you_mean(label, tables.iter().flat_map(|table| &table.columns).map(|name| &**name));
            Err(Diagnostic::about(label, format!("there is no such column{hint}")))
        }
        _ => Err(Diagnostic::about(label, "several tables have this column; name the target too")),
    }
}

fn text(terms: &Terms, value: Term) -> String {
    match terms.view(value) {
        View::Atom(name) => terms.name(name).into(),
        _ => terms.display(value).to_string(),
    }
}

fn truth(label: &str) -> Option<bool> {
    let label = label.strip_suffix(".0").unwrap_or(label);
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(label));
    (among(&YES) || among(&NO)).then(|| among(&YES))
}

/// Whether the first column names the rows: its values differ, and are names or are headed as identifiers.
fn has_key(table: &Table, rows: &[Row]) -> bool {
    let heading = &table.columns[0];
    let headed = heading.eq_ignore_ascii_case("id")
        || ["_id", " id", "Id", "ID"].iter().any(|end| heading.ends_with(end));
    let mut seen = HashSet::default();
    (headed || table.rows.iter().any(|row| matches!(row[0], Cell::Name(_))))
        && rows.iter().all(|row| row[0].is_some_and(|value| seen.insert(value)))
}

/// Two words that differ only in letter case, as typing leaves. Single letters often do so on purpose.
fn near_twins(terms: &Terms, values: impl Iterator<Item = Term>) -> Option<[&str; 2]> {
    let (names, mut seen): (IndexSet<_>, HashMap<_, _>) =
        (values.filter_map(Term::as_atom).collect(), HashMap::default());
    let mut words = names.into_iter().map(|name| terms.name(name)).filter(|name| name.len() > 1);
    words.find_map(|word| Some([seen.insert(word.to_lowercase(), word)?, word]))
}

impl Lowered {
    fn warn(&mut self, table: &Table, message: String) {
        self.warnings.push(table.fault(message));
    }

    fn rows(&mut self, terms: &mut Terms, table: &Table) -> Vec<Row> {
        let mut rows: Vec<Row> =
            table.rows.iter().map(|row| row.iter().map(|cell| cell.to_term(terms)).collect()).collect();
        for (column, heading) in table.columns.iter().enumerate() {
            let values = || rows.iter().filter_map(|row| row[column]);
            let numbers = values().filter(|&value| terms.as_number(value).is_some()).count();
            if let Some([one, other]) = near_twins(terms, values()) {
                self.warn(table, format!("column `{heading}` has both `{one}` and `{other}`, which differ"));
            }
            if let Some(name) = values().find(|value| value.as_atom().is_some()) {
                if numbers > 0 {
                    let name = terms.display(name).abridged(40).to_string();
                    self.warn(table, format!("column `{heading}` mixes numbers with names, such as {name}"));
                }
            } else if numbers < rows.len() {
                // Data frames turn integers into floats to make room for gaps, and those would join nothing.
                let whole = |value| match terms.as_number(value)? {
                    Number::Float(value) => (value as i64 as f64 == value).then_some(value as i64),
                    Number::Int(value) => Some(value),
                };
                if let Some(integers) = values().map(whole).collect::<Option<Vec<_>>>() {
                    let cells = rows.iter_mut().filter_map(|row| row[column].as_mut());
                    cells.zip(integers).for_each(|(cell, integer)| *cell = terms.int(integer));
                }
            }
        }
        rows
    }

    /// Adds a predicate with a fact for each complete row.
    fn relation(
        &mut self,
        terms: &mut Terms,
        table: &Table,
        (name, arity): (&str, usize),
        rows: impl Iterator<Item = Row>,
    ) -> Result {
        let functor = Functor { name: terms.symbol(name), arity };
        if is_protected(name, arity) || self.predicates.contains(&functor) {
            let name = terms.indicator(functor);
            return Err(table.fault(format!("{name} is built in, or is another table or column; rename it")));
        }
        self.predicates.push(functor);
        let complete = rows.filter_map(|row| row.into_iter().collect::<Option<Vec<_>>>());
        self.facts
            .extend(complete.map(|args| Clause { head: terms.compound(functor.name, &args), body: vec![] }));
        Ok(())
    }

    fn background(&mut self, terms: &mut Terms, table: &Table) -> Result {
        let (rows, width, name) = (self.rows(terms, table), table.columns.len(), &table.name);
        if let Some(first) = rows.iter().position(|row| row.contains(&None)).filter(|_| width > 2) {
            let key = &table.columns[0];
            let kept = format!("each column is also given as {name}_COLUMN({key}, value)");
            self.warn(
                table,
                format!("rows with an empty cell, such as row {}, are no facts, so {kept}", first + 1),
            );
            for (column, heading) in table.columns.iter().enumerate().skip(1) {
                let pairs = rows.iter().map(|row| vec![row[0], row[column]]);
                self.relation(terms, table, (&format!("{name}_{heading}"), 2), pairs)?;
            }
        }
        self.relation(terms, table, (name, width), rows.into_iter())
    }

    fn examples(
        &mut self,
        terms: &mut Terms,
        table: &Table,
        name: &str,
        rows: impl Iterator<Item = (Row, Option<bool>)>,
    ) {
        let (name, before) = (terms.symbol(name), self.examples.len());
        self.examples.extend(rows.filter_map(|(row, positive)| {
            let atom = terms.compound(name, &row.into_iter().collect::<Option<Vec<_>>>()?);
            Some(Example { atom, positive: positive?, facts: vec![] })
        }));
        let skipped = table.rows.len() - (self.examples.len() - before);
        if skipped > 0 {
            self.warn(
                table,
                format!("{skipped} rows are no examples, since a label or an argument is empty"),
            );
        }
    }

    fn by_label(&mut self, terms: &mut Terms, table: &Table, label: &String, layout: &Layout) -> Result {
        labelled(&[table], label)?;
        let at = table.columns.iter().position(|name| name == label).unwrap_or_default();
        if table.columns[at + 1..].contains(label) {
            return Err(table.fault(format!("two columns are called `{label}`; rename or remove one")));
        }
        let mut rows = self.rows(terms, table);
        let labels = labels(terms, rows.iter().map(|row| row[at]), layout.positive.as_deref());
        let labels = labels.map_err(|cause| table.fault(format!("in column `{label}`, {cause}")))?;
        if layout.target.is_some() {
            rows.iter_mut().for_each(|row| _ = row.remove(at));
            self.examples(terms, table, &table.name, rows.into_iter().zip(labels));
            return Ok(());
        }
        let keyed = at > 0 && has_key(table, &rows);
        let key = |(row, number): (&Row, usize)| {
            if keyed { row[0] } else { Some(terms.atom(&format!("row_{number}"))) }
        };
        let keys: Row = rows.iter().zip(1..).map(key).collect();
        for (column, heading) in table.columns.iter().enumerate().skip(usize::from(keyed)) {
            if column != at {
                let pairs = keys.iter().zip(&rows).map(|(&key, row)| vec![key, row[column]]);
                self.relation(terms, table, (heading, 2), pairs)?;
            }
        }
        self.examples(terms, table, label, keys.into_iter().map(|key| vec![key]).zip(labels));
        Ok(())
    }
}

/// Whether each label is positive. An error is the cause in words.
fn labels(
    terms: &Terms,
    values: impl Iterator<Item = Option<Term>>,
    positive: Option<&str>,
) -> std::result::Result<Vec<Option<bool>>, String> {
    let labels: Vec<_> = values.map(|value| Some(text(terms, value?))).collect();
    let Some(positive) = positive else {
        let read =
            |label| truth(label).ok_or(format!("`{label}` is neither yes nor no; name the positive label"));
        return labels.iter().map(|label| label.as_deref().map(read).transpose()).collect();
    };
    let whole = |label: &str| label.strip_suffix(".0").unwrap_or(label).to_lowercase();
    let marks = Vec::from_iter(labels.iter().map(|label| Some(whole(label.as_ref()?) == whole(positive))));
    if marks.contains(&Some(true)) {
        return Ok(marks);
    }
    Err(format!(
        "no row is `{positive}`{}",
        did_you_mean(positive, labels.iter().flatten().map(|label| &**label))
    ))
}
