//! A person as the teacher.

use std::io::{BufRead, Write};

use super::{Counterexample, OracleError, Query, Reply, ReplyError, Teacher};
use crate::pattern::Matcher;
use crate::term::{Term, Terms};

/// Puts each query to a person in plain words, and asks again after a reply that makes no sense.
#[derive(Debug)]
pub struct Person<R, W> {
    matcher: Matcher,
    input: R,
    output: W,
}

impl<R: BufRead, W: Write> Person<R, W> {
    /// `matcher` works out whether a counterexample is positive, which saves a question.
    pub fn new(matcher: Matcher, input: R, output: W) -> Self {
        Self { matcher, input, output }
    }

    fn prompt(&mut self, text: &str) -> Result<String, OracleError> {
        let mut line = String::new();
        let shown = self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush());
        match shown.and_then(|()| self.input.read_line(&mut line)) {
            Ok(0) => Err(ReplyError::Closed.into()),
            Ok(_) => Ok(line.trim().into()),
            Err(error) => Err(OracleError::Failed(format!("cannot ask the question: {error}"))),
        }
    }

    fn yes_or_no(&mut self, question: &str) -> Result<bool, OracleError> {
        let mut reply = self.prompt(&format!("{question}[y/n] "))?;
        loop {
            match reply.to_lowercase().as_str() {
                "y" | "yes" => return Ok(true),
                "n" | "no" => return Ok(false),
                _ => reply = self.prompt("Please type y or n: ")?,
            }
        }
    }

    fn example(&mut self, terms: &mut Terms, query: Query) -> Result<Counterexample, OracleError> {
        let must_be_missed = matches!(query, Query::Witness(_));
        let request = match query.trees() {
            [] => "Type an example: ",
            _ if must_be_missed => "Type an example that they miss: ",
            _ => "Type an example that they miss, or a tree that they wrongly match: ",
        };
        let mut reply = self.prompt(request)?;
        loop {
            let fault = match Counterexample::parse(terms, &reply, true) {
                Ok(Counterexample { instance, .. }) => {
                    match self.matcher.covers(terms, query.trees(), instance)? {
                        true if must_be_missed => "they match that tree".into(),
                        covered => return Ok(Counterexample { instance, positive: !covered }),
                    }
                }
                Err(fault) => fault.to_string(),
            };
            reply = self.prompt(&format!("Sorry, {fault}\n{request}"))?;
        }
    }
}

impl<R: BufRead, W: Write> Teacher for Person<R, W> {
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Reply, OracleError> {
        let words = match query {
            Query::Subset(pattern) if !pattern.is_ground() => {
                "Is this an example, whatever its variables stand for?"
            }
            Query::Member(_) | Query::Subset(_) => "Is this an example?",
            Query::Superset([]) | Query::Witness([]) | Query::Equivalent([]) => {
                // "Is the empty forest right?" is clearer the other way round.
                if !self.yes_or_no("\nDoes what you have in mind have any examples? ")? {
                    return Ok(Reply::Yes);
                }
                ""
            }
            Query::Superset(_) | Query::Witness(_) => "Does every example match one of these patterns?",
            Query::Equivalent(_) => "Do these patterns match all your examples, and nothing else?",
            Query::Class(_) => "Which class is this tree in?",
        };
        let line = |&tree: &Term| format!("    {}\n", terms.display(tree));
        let question = format!("\n{words}\n{}", query.trees().iter().map(line).collect::<String>());
        Ok(match query {
            Query::Class(_) => Reply::Class(terms.string(&self.prompt(&format!("{question}Name it: "))?)),
            _ if !query.trees().is_empty() && self.yes_or_no(&question)? => Reply::Yes,
            Query::Witness(_) | Query::Equivalent(_) => Reply::No(Some(self.example(terms, query)?)),
            _ => Reply::No(None),
        })
    }
}
