//! Errors and warnings that point into a file.

use std::fmt;

/// A fault at a byte offset, not yet turned into a line and column.
#[derive(Debug)]
pub(crate) struct Fault {
    pub offset: usize,
    pub message: String,
}

impl Fault {
    #[cold]
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The source line, cut short if it is long.
    pub excerpt: String,
    /// How many characters of the excerpt come before the place.
    pub(super) indent: usize,
}

/// An error or a warning about a file, with its cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostic {
    /// The name of the file.
    pub file: String,
    /// The place in the file, unless the message is about all of it.
    pub location: Option<Box<Location>>,
    /// What is wrong, and the likely cause.
    pub message: String,
}

impl Diagnostic {
    /// A message about a whole file.
    pub fn about(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self { file: file.to_string(), location: None, message: message.to_string() }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Location { line, column, excerpt, indent }) = self.location.as_deref() else {
            return write!(f, "{}: {}", self.file, self.message);
        };
        write!(f, "{}:{line}:{column}: {}\n    {excerpt}\n    {:indent$}^", self.file, self.message, "")
    }
}

/// The errors found in one run over some input, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Past this many, errors are mostly echoes of the earlier ones.
    const MOST: usize = 20;

    /// The errors.
    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Records an error, and fails with all of them when there are too many to go on.
    pub(crate) fn push(&mut self, error: Diagnostic) -> Result<(), Self> {
        self.0.push(error);
        if self.0.len() < Self::MOST { Ok(()) } else { Err(std::mem::take(self)) }
    }

    /// Fails if any error was recorded.
    pub(crate) fn check(&mut self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(std::mem::take(self)) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}
