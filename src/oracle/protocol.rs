//! The teacher protocol: queries and answers as JSON objects.

use serde_json::{Value, json};

use super::{Answer, Counterexample, Query};
use crate::term::{Term, Terms};

/// The request for a query, as one line without its end.
pub(super) fn request(terms: &mut Terms, query: Query) -> String {
    let mut text = |tree: Term| {
        let tree = terms.renumber(tree);
        Value::from(terms.display(tree).to_string())
    };
    let (field, value) = match query {
        Query::Member(tree) | Query::Class(tree) => ("tree", text(tree)),
        Query::Subset(pattern) => ("pattern", text(pattern)),
        _ => ("forest", query.trees().iter().copied().map(text).collect()),
    };
    format!(r#"{{"query":"{}","{field}":{value}}}"#, query.name())
}

/// The reply that gives an answer.
pub(super) fn reply(terms: &Terms, answer: &Answer) -> Value {
    let text = |tree: Term| terms.display(tree).to_string();
    match *answer {
        Answer::Yes | Answer::No(None) => json!({ "answer": *answer == Answer::Yes }),
        Answer::No(Some(Counterexample { instance, positive })) => {
            json!({ "answer": false, "counterexample": text(instance), "positive": positive })
        }
        Answer::Class(name) => json!({ "class": text(name) }),
    }
}

/// The answer in a reply to `query`, or what is wrong with the reply.
pub(super) fn answer(terms: &mut Terms, query: Query, reply: &Value) -> Result<Answer, String> {
    let flag = |field| reply[field].as_bool().ok_or_else(|| format!("\"{field}\" must be true or false"));
    let text = |field| reply[field].as_str().ok_or_else(|| format!("\"{field}\" must be a string"));
    match query {
        Query::Class(_) => Ok(Answer::Class(terms.string(text("class")?))),
        Query::Witness(_) | Query::Equivalent(_) if !flag("answer")? => {
            let instance = instance(terms, text("counterexample")?)?;
            let positive = matches!(query, Query::Witness(_)) || flag("positive")?;
            Ok(Answer::No(Some(Counterexample { instance, positive })))
        }
        _ => Ok(flag("answer")?.into()),
    }
}

/// Reads a counterexample.
pub(super) fn instance(terms: &mut Terms, text: &str) -> Result<Term, String> {
    match terms.parse(text) {
        Ok(tree) if tree.is_ground() => Ok(tree),
        Ok(_) => Err("a counterexample must have no variables".into()),
        Err(error) => Err(format!("the counterexample cannot be read: {error}")),
    }
}
