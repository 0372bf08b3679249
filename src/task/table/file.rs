//! Reading CSV and TSV files, and refusing those that could be read in two ways.

use std::path::{Path, PathBuf};

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{Cell, Column, Table, numbered};
use crate::Deadline;
use crate::collections::HashSet;
use crate::syntax::{Diagnostic, Source};
use crate::term::{Term, Terms};

/// Spellings of "no value", which count only in a column of numbers.
const GAPS: [&str; 8] = ["na", "n/a", "#n/a", "nan", "null", "none", "?", "-"];

pub fn is_table(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv") || end.eq_ignore_ascii_case("tsv"))
}

/// A folder's tables, in order of name, without the hidden files that editors leave.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '~']));
    let mut files: Vec<_> = shown.map(|entry| entry.path()).filter(|path| is_table(path)).collect();
    files.sort();
    files
}

/// Reads the files together, since a header is suspect if it holds a value from any of them.
pub fn read(
    terms: &mut Terms,
    paths: &[PathBuf],
    header: Option<bool>,
    deadline: &Deadline,
) -> Result<Vec<Table>, Diagnostic> {
    let tables = paths.iter().map(|path| read_one(terms, path, header != Some(false), deadline));
    let tables: Vec<_> = tables.collect::<Result<_, _>>()?;
    if header.is_none() {
        let headings: HashSet<Term> =
            tables.iter().flat_map(|table| &table.headings).map(|name| terms.atom(name)).collect();
        let values = tables.iter().flat_map(|table| &table.columns).flatten().flatten();
        let repeated = values.filter(|value| headings.contains(value)).filter_map(|value| value.as_atom());
        let repeated: HashSet<_> = repeated.map(|name| terms.name(name)).collect();
        let is_data = |name: &&String| {
            repeated.contains(name.as_str()) || name.starts_with(is_numeral) && is_figure(name)
        };
        for table in &tables {
            if let Some(name) = table.headings.iter().find(is_data) {
                return Err(table.fault(format!(
                    "the header may be data, since `{name}` looks like a value; set `header` to true or false"
                )));
            }
        }
    }
    Ok(tables)
}

fn is_numeral(character: char) -> bool {
    character.is_ascii_digit() || character == '-'
}

/// Whether the text is digits, with any of the marks that locales put between them.
fn is_figure(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_digit())
        && text
            .trim_start_matches('-')
            .chars()
            .all(|c| c.is_ascii_digit() || ".,' \u{a0}\u{202f}".contains(c))
}

/// Reads the records that are not blank, one at a time into one buffer.
struct Records<'t> {
    reader: Reader<&'t [u8]>,
    record: StringRecord,
}

impl<'t> Records<'t> {
    fn new(text: &'t str, separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        Self { reader, record: StringRecord::new() }
    }

    fn read(&mut self) -> Option<&StringRecord> {
        // A flexible reader of text in memory has no way to fail.
        while self.reader.read_record(&mut self.record).ok()? {
            if !self.record.as_slice().trim().is_empty() {
                return Some(&self.record);
            }
        }
        None
    }
}

/// The separator that splits the most of the first records. In a tie, commas are taken to be text.
fn separator(text: &str) -> u8 {
    let splits = |separator: u8| {
        let mut records = Records::new(text, separator);
        let split = Vec::from_iter(std::iter::from_fn(|| Some(records.read()?.len() > 1)).take(50));
        (split.first() == Some(&true), split.iter().filter(|&&split| split).count())
    };
    let best = b",|;\t".iter().copied().max_by_key(|&separator| splits(separator));
    best.filter(|&best| splits(best).1 > 0).unwrap_or(b',')
}

/// The text of each cell. The reader takes a quote after padding for text.
fn cells(record: &StringRecord) -> impl Iterator<Item = &str> {
    record.iter().map(|cell| {
        let quoted = cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
        quoted.unwrap_or(cell).trim()
    })
}

fn read_one(terms: &mut Terms, path: &Path, header: bool, deadline: &Deadline) -> Result<Table, Diagnostic> {
    let source = Source::read(path)?;
    let text = source.text();
    if let Some(offset) = text.find('\0') {
        return Err(source.diagnostic(offset, "the file is not UTF-8; save it with that encoding"));
    }
    let fault = |offset: usize, message: String| {
        source.diagnostic(text.len() - text[offset..].trim_start_matches(['\r', '\n']).len(), message)
    };
    let separator = separator(text);
    let headings = match Records::new(text, separator).read() {
        Some(first) if header => cells(first).map(String::from).collect(),
        first => numbered(first.map_or(0, StringRecord::len)),
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut table = Table { origin: source.name().into(), ..Table::empty(&name, headings) };
    let (mut records, mut offsets) = (Records::new(text, separator), vec![]);
    if header {
        records.read();
    }
    while let Some(record) = records.read() {
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        if offsets.len() % 4096 == 4095 {
            deadline.check().map_err(|stop| fault(offset, format!("{stop} while loading")))?;
        }
        let (width, found) = (table.headings.len(), record.len());
        if found != width {
            let cause = "is there a title above the header, a note below the table, a decimal comma or a stray quote?";
            return Err(fault(
                offset,
                format!("this row has {found} cells, but the first has {width}; {cause}"),
            ));
        }
        table.push(terms, cells(record).map(Cell::parse));
        offsets.push(offset);
    }
    let last = offsets.last().copied().unwrap_or(0);
    let last_name = table.columns.last().and_then(|column| (*column.last()?)?.as_atom());
    if last_name.is_some_and(|name| terms.name(name).contains(['\n', '\r']))
        && text[last..].matches('"').count() % 2 == 1
    {
        return Err(fault(last, "a quote in this row is never closed".into()));
    }
    // Spreadsheets pad rows with separators.
    while table.headings.last().is_some_and(|name| name.is_empty() || !header)
        && table.columns.pop_if(|column| column.iter().all(Option::is_none)).is_some()
    {
        table.headings.pop();
    }
    for ((heading, column), number) in table.headings.iter().zip(&mut table.columns).zip(1..) {
        if heading.is_empty() {
            let cause = "name it, or remove it or any title above the header";
            return Err(fault(0, format!("column {number} has no name; {cause}")));
        }
        settle_numbers(terms, column).map_err(|(row, message)| fault(offsets[row], message))?;
    }
    table.restore_integers(terms);
    Ok(table)
}

/// Empties the gaps in a column of numbers. An error is a row whose number is written for some locale.
fn settle_numbers(terms: &Terms, column: &mut Column) -> Result<(), (usize, String)> {
    let is_gap = |name: &str| GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(name));
    let (mut numbers, mut local) = (false, None);
    for (row, value) in column.iter().enumerate().filter_map(|(row, cell)| Some((row, (*cell)?))) {
        match value.as_atom().map(|name| terms.name(name)) {
            None => numbers = true,
            Some(name) if name.contains(',') && is_figure(name) => local = local.or(Some((row, name))),
            Some(name) if !is_gap(name) => return Ok(()),
            Some(_) => {}
        }
    }
    if let Some((row, name)) = local {
        let advice = "write numbers with a decimal point and no grouping";
        return Err((row, format!("`{name}` has a decimal comma or a thousands separator; {advice}")));
    }
    column.iter_mut().for_each(|cell| _ = cell.take_if(|value| numbers && value.as_atom().is_some()));
    Ok(())
}
