//! Named text to read from.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Diagnostic, Diagnostics, Location, Operators, Reader};
use crate::term::{Clause, Symbol, Term, Terms};

/// Text, with the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// The size of the largest file that [`Self::read`] takes: 1 GiB.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// A source from text in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a UTF-8 file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let name = path.as_ref().display().to_string();
        let failed = |error| Diagnostic::about(&name, error);
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        let mut bytes = vec![];
        if size <= Self::MAX_BYTES {
            bytes.reserve(size as usize + 1);
            file.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        }
        if size.max(bytes.len() as u64) > Self::MAX_BYTES {
            return Err(Diagnostic::about(name, "the file is over the limit of 1 GiB; split it"));
        }
        String::from_utf8(bytes).map(|text| Self::new(&name, text)).map_err(|error| {
            let readable = Self::new(&name, String::from_utf8_lossy(error.as_bytes()));
            let offset = error.utf8_error().valid_up_to();
            readable.diagnostic(offset, "the file is not UTF-8; save it with that encoding")
        })
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without any byte-order mark.
    pub fn text(&self) -> &str {
        self.text.strip_prefix('\u{feff}').unwrap_or(&self.text)
    }

    /// A message about the place `offset` bytes into [`Self::text`].
    pub fn diagnostic(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        const CONTEXT: usize = 60;
        let (before, after) = self.text().split_at_checked(offset).unwrap_or((self.text(), ""));
        let line_breaks = before.matches('\n').count().max(before.matches('\r').count());
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let column = before.chars().count();
        let indent = column.min(CONTEXT);
        let after = after.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(CONTEXT);
        let excerpt = before.chars().skip(column - indent).chain(after);
        let excerpt = excerpt.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let location = Location { line: line_breaks + 1, column: column + 1, excerpt, indent };
        Diagnostic { file: self.name.clone(), location: Some(Box::new(location)), message: message.into() }
    }

    /// Every term but the `op/3` directives, each with the offset at which it starts.
    pub fn terms(&self, terms: &mut Terms) -> Result<Vec<(Term, usize)>, Diagnostics> {
        let mut operators = Operators::default();
        let mut reader = Reader::new(self, &mut operators);
        let (mut read, mut errors) = (vec![], Diagnostics::default());
        while let Some(result) = reader.read(terms) {
            match result {
                Ok(term) => read.push((term, reader.offset())),
                Err(error) => errors.push(error)?,
            }
        }
        errors.check().map(|()| read)
    }

    /// The one term of the text, and the names of its variables. The final dot is optional.
    pub fn term(&self, terms: &mut Terms) -> Result<(Term, Vec<String>), Diagnostic> {
        let mut operators = Operators::default();
        let mut reader = Reader::new(self, &mut operators);
        Ok((reader.read_only(terms)?, reader.variable_names().map(String::from).collect()))
    }

    /// Every term but the directives, as a clause.
    pub fn clauses(&self, terms: &mut Terms) -> Result<Vec<Clause>, Diagnostics> {
        let read = self.terms(terms)?.into_iter().map(|(term, _)| term);
        let clauses =
            read.filter(|&term| !matches!(terms.parts(term), Some((Symbol::NECK | Symbol::QUERY, [_]))));
        Ok(clauses.map(|term| Clause::from_term(terms, term)).collect())
    }
}

impl Terms {
    /// Reads one term. The final dot is optional.
    pub fn parse(&mut self, text: &str) -> Result<Term, Diagnostics> {
        let source = Source::new("text", text);
        Ok(Reader::new(&source, &mut Operators::default()).read_only(self)?)
    }
}
