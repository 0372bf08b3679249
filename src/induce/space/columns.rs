//! What the data says about each argument: its type, and whether it holds categories or measurements.

use std::cell::OnceCell;

use petgraph::unionfind::UnionFind;

use crate::collections::HashMap;
use crate::term::{Number, Term, Terms};

/// A column with more distinct values than this holds no categories.
const MAX_CATEGORIES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
struct Profile {
    rows: usize,
    distinct: usize,
    numbers: usize,
    floats: usize,
    range: (f64, f64),
    /// Whether it is the first of several columns, which by convention names the thing described.
    key: bool,
}

/// Profiles of columns. Those that share a value have one type.
pub(super) struct Columns {
    profiles: Vec<Profile>,
    types: UnionFind<u32>,
    /// For each value, one more than the last column that held it. Atoms are dense, and far the most common.
    atoms: Vec<u32>,
    others: HashMap<Term, u32>,
    /// The different profiles among the keys of each type. It is worked out once all columns are read.
    keys: OnceCell<HashMap<u32, Vec<Profile>>>,
}

impl Columns {
    pub fn new() -> Self {
        let (profiles, atoms, others, keys) = Default::default();
        Self { profiles, types: UnionFind::new_empty(), atoms, others, keys }
    }

    /// Reads a column, and returns its number.
    pub fn add(&mut self, terms: &Terms, values: impl Iterator<Item = Term>, key: bool) -> u32 {
        let column = self.types.new_set();
        let mut profile = Profile { key, range: (f64::MAX, f64::MIN), ..Profile::default() };
        let mut joined = 0;
        for value in values {
            profile.rows += 1;
            let (last, shareable) = match value.as_atom() {
                Some(name) => {
                    if self.atoms.len() <= name.index() {
                        self.atoms.resize((name.index() + 1).next_power_of_two(), 0);
                    }
                    (&mut self.atoms[name.index()], true)
                }
                None => {
                    let number = terms.as_number(value);
                    let float = matches!(number, Some(Number::Float(_)));
                    if let Some(number) = number.map(Number::to_f64) {
                        profile.range = (profile.range.0.min(number), profile.range.1.max(number));
                        profile.numbers += 1;
                        profile.floats += usize::from(float);
                    }
                    // Two measurements are equal only by chance.
                    (self.others.entry(value).or_default(), !float)
                }
            };
            let previous = std::mem::replace(last, column + 1);
            profile.distinct += usize::from(previous != column + 1);
            if shareable && previous != 0 && previous != column + 1 && previous != joined {
                joined = previous;
                self.types.union(previous - 1, column);
            }
        }
        self.profiles.push(profile);
        column
    }

    pub fn type_of(&self, column: u32) -> u32 {
        self.types.find(column)
    }

    fn keys_like(&self, column: u32) -> impl Iterator<Item = &Profile> {
        let keys = self.keys.get_or_init(|| {
            let mut keys: HashMap<u32, Vec<Profile>> = HashMap::default();
            for (profile, column) in self.profiles.iter().zip(0..).filter(|(profile, _)| profile.key) {
                keys.entry(self.type_of(column)).or_default().push(profile.clone());
            }
            keys.values_mut().for_each(Vec::dedup);
            keys
        });
        keys.get(&self.type_of(column)).into_iter().flatten()
    }

    /// Whether values of the column's type name things that the background describes.
    pub fn is_entity(&self, column: u32) -> bool {
        self.keys_like(column).next().is_some()
    }

    /// Whether a few values each recur, so that a rule that names one memorises nothing.
    pub fn is_categorical(&self, column: u32) -> bool {
        let profile = &self.profiles[column as usize];
        profile.distinct <= MAX_CATEGORIES && 3 * profile.distinct <= 2 * profile.rows && profile.floats == 0
    }

    pub fn is_numeric(&self, column: u32) -> bool {
        let profile = &self.profiles[column as usize];
        profile.numbers == profile.rows
    }

    /// Whether the column holds numbers that are no identifiers. A bound on those would learn their order.
    pub fn is_measurement(&self, column: u32) -> bool {
        let own = &self.profiles[column as usize];
        let refers_to = |key: &Profile| {
            let (inside, span) = (key.range.0 <= own.range.0 && own.range.1 <= key.range.1, |p: &Profile| {
                p.range.1 - p.range.0
            });
            inside && span(own) >= 0.8 * span(key) && 2 * own.distinct >= key.distinct
        };
        self.is_numeric(column)
            && own.distinct > 2
            && (own.floats > 0 || !self.keys_like(column).any(refers_to))
    }
}
