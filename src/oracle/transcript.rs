//! A record of queries and answers, from which an interrupted run goes on.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_json::Value;

use super::{Layer, Next, OracleError, Query, Reply, ReplyError, protocol};
use crate::collections::HashMap;
use crate::syntax::{Diagnostic, Source};
use crate::term::Terms;

/// A layer that adds each answer to a file at once, and answers from that file whatever it can.
///
/// A line of the file is the JSON array `[request, reply]`, in the teacher protocol. Learners are
/// deterministic, so a second run repeats no question of the first.
#[derive(Debug)]
pub struct Transcript {
    source: Source,
    file: File,
    /// For each request, the replies not yet replayed, with their offsets in `source`.
    recorded: HashMap<Value, VecDeque<(Value, usize)>>,
}

impl Transcript {
    /// Opens the transcript at `path`, or starts one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let failed = |error| Diagnostic::about(path.as_ref().display(), error);
        let mut file = File::options().create(true).append(true).open(&path).map_err(failed)?;
        let source = Source::read(&path)?;
        let mut recorded: HashMap<_, VecDeque<_>> = HashMap::default();
        let mut offset = 0;
        for line in source.text().split_inclusive('\n') {
            if !line.trim().is_empty() {
                let (request, reply) = serde_json::from_str(line).map_err(|_| {
                    source.diagnostic(offset, "a transcript's line must be the JSON array [request, reply]")
                })?;
                recorded.entry(request).or_default().push_back((reply, offset));
            }
            offset += line.len();
        }
        if offset > 0 && !source.text().ends_with('\n') {
            writeln!(file).map_err(failed)?;
        }
        Ok(Self { source, file, recorded })
    }
}

impl Layer for Transcript {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        let request = protocol::request(terms, query);
        let key = serde_json::from_str::<Value>(&request).unwrap_or_default();
        if let Some((reply, offset)) = self.recorded.get_mut(&key).and_then(VecDeque::pop_front) {
            let located = |fault: ReplyError| self.source.diagnostic(offset, fault.to_string()).into();
            return protocol::read(terms, query, &reply).map_err(located);
        }
        let reply = next(terms)?;
        let reply = protocol::write(terms, &reply);
        let line = format!("[{request},{reply}]\n");
        self.file.write_all(line.as_bytes()).map_err(|error| Diagnostic::about(self.source.name(), error))?;
        // Reading the reply back gives a class the same name in this run as in a replay.
        Ok(protocol::read(terms, query, &reply)?)
    }
}
