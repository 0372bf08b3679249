//! Reading CSV and TSV files, and refusing those that could be read in two ways.

use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord};

use super::{Cell, Table};
use crate::Deadline;
use crate::collections::HashSet;
use crate::syntax::{Diagnostic, Source};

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
pub fn read(paths: &[PathBuf], header: Option<bool>, deadline: &Deadline) -> Result<Vec<Table>, Diagnostic> {
    let tables = paths.iter().map(|path| read_one(path, header != Some(false), deadline));
    let tables: Vec<_> = tables.collect::<Result<_, _>>()?;
    if header.is_none() {
        let headings: HashSet<&String> = tables.iter().flat_map(|table| &table.columns).collect();
        let cells = tables.iter().flat_map(|table| table.rows.iter().flatten());
        let names = cells.filter_map(|cell| if let Cell::Name(name) = cell { Some(name) } else { None });
        let repeated: HashSet<_> = names.filter(|name| headings.contains(name)).collect();
        let is_data =
            |name: &&String| repeated.contains(name) || name.starts_with(is_numeral) && is_figure(name);
        for table in &tables {
            if let Some(name) = table.columns.iter().find(is_data) {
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

/// The records that are not blank.
fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    // A flexible reader of text in memory has no way to fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    records.filter(|record| !record.as_slice().trim().is_empty())
}

/// The separator that splits the most of the first records. In a tie, commas are taken to be text.
fn separator(text: &str) -> u8 {
    let split = |&separator: &u8| records(text, separator).take(50).filter(|record| record.len() > 1).count();
    let first = |separator| records(text, separator).next().is_some_and(|record| record.len() > 1);
    let best = b",|;\t".iter().copied().max_by_key(|separator| (first(*separator), split(separator)));
    best.filter(|best| split(best) > 0).unwrap_or(b',')
}

fn read_one(path: &Path, header: bool, deadline: &Deadline) -> Result<Table, Diagnostic> {
    let source = Source::read(path)?;
    let text = source.text();
    if let Some(offset) = text.find('\0') {
        return Err(source.diagnostic(offset, "the file is not UTF-8; save it with that encoding"));
    }
    let (mut columns, mut rows, mut offsets) = (None::<Vec<String>>, Vec::<Vec<Cell>>::new(), vec![]);
    let fault = |offset: usize, message: String| {
        source.diagnostic(text.len() - text[offset..].trim_start_matches(['\r', '\n']).len(), message)
    };
    let mut width = None;
    for record in records(text, separator(text)) {
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        if rows.len() % 4096 == 4095 {
            deadline.check().map_err(|stop| fault(offset, format!("{stop} while loading")))?;
        }
        let (width, found) = (*width.get_or_insert(record.len()), record.len());
        if found != width {
            let cause = "is there a title above the header, a note below the table, a decimal comma or a stray quote?";
            return Err(fault(
                offset,
                format!("this row has {found} cells, but the first has {width}; {cause}"),
            ));
        }
        // The reader takes a quote after padding for text.
        let cells = record.iter().map(|cell| {
            let quoted =
                cell.strip_prefix(' ').and_then(|cell| cell.trim().strip_prefix('"')?.strip_suffix('"'));
            quoted.unwrap_or(cell).trim()
        });
        if header && columns.is_none() {
            columns = Some(cells.map(String::from).collect());
        } else {
            rows.push(cells.map(Cell::parse).collect());
            offsets.push(offset);
        }
    }
    let last = offsets.last().copied().unwrap_or(0);
    let open = |cell: &Cell| matches!(cell, Cell::Name(name) if name.contains(['\n', '\r']));
    if rows.last().and_then(|row| row.last()).is_some_and(open) && text[last..].matches('"').count() % 2 == 1
    {
        return Err(fault(last, "a quote in this row is never closed".into()));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut table = Table { origin: source.name().into(), ..Table::new(&name, columns, rows)? };
    // Spreadsheets pad rows with separators.
    while table.columns.last().is_some_and(|name| name.is_empty() || !header)
        && table.rows.iter().all(|row| row.last() == Some(&Cell::Empty))
    {
        table.columns.pop();
        table.rows.iter_mut().for_each(|row| drop(row.pop()));
    }
    for column in 0..table.columns.len() {
        if table.columns[column].is_empty() {
            let cause = "name it, or remove it or any title above the header";
            return Err(fault(0, format!("column {} has no name; {cause}", column + 1)));
        }
        settle_numbers(&mut table.rows, column).map_err(|(row, message)| fault(offsets[row], message))?;
    }
    Ok(table)
}

/// Empties the gaps in a column of numbers. An error is a row whose number is written for some locale.
fn settle_numbers(rows: &mut [Vec<Cell>], column: usize) -> Result<(), (usize, String)> {
    let is_gap = |name: &str| GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(name));
    let (mut numbers, mut local) = (false, None);
    for (index, row) in rows.iter().enumerate() {
        match &row[column] {
            Cell::Number(_) => numbers = true,
            Cell::Name(name) if name.contains(',') && is_figure(name) => {
                local = local.or(Some((index, name)))
            }
            Cell::Name(name) if !is_gap(name) => return Ok(()),
            _ => {}
        }
    }
    if let Some((index, name)) = local {
        let advice = "write numbers with a decimal point and no grouping";
        return Err((index, format!("`{name}` has a decimal comma or a thousands separator; {advice}")));
    }
    let cells = rows.iter_mut().map(|row| &mut row[column]);
    cells.filter(|cell| numbers && matches!(cell, Cell::Name(_))).for_each(|cell| *cell = Cell::Empty);
    Ok(())
}
