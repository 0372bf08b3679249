//! Term rewriting, checked against plain twins, published answers and brute force.

mod checks;
mod command;
mod completion;
mod learner;
mod normalization;
mod plain;

use std::collections::HashMap;
use std::path::Path;

use hornwood::rewrite::Specification;
use hornwood::syntax::Source;
use hornwood::term::Terms;

fn theory(terms: &mut Terms, text: &str) -> Specification {
    Specification::read(terms, &Source::new("test.pl", text)).unwrap()
}

fn read(terms: &mut Terms, path: &Path) -> Specification {
    Specification::read(terms, &Source::read(path).unwrap()).unwrap()
}

/// The rows of a table of tab-separated values, by column name.
fn rows(path: &Path) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(path).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}
