//! The teacher protocol: queries and answers as JSON objects.

use serde_json::{Value, json};

use super::{Counterexample, Query, Reply, ReplyError};
use crate::term::{Term, Terms};

/// The request for a query, as one line without its end.
pub(super) fn request(terms: &mut Terms, query: Query) -> String {
    let mut texts = query.texts(terms);
    let (field, value): (_, Value) = match query {
        Query::Member(_) | Query::Class(_) => ("tree", texts.pop().into()),
        Query::Subset(_) => ("pattern", texts.pop().into()),
        Query::Superset(_) | Query::Witness(_) | Query::Equivalent(_) => ("forest", texts.into()),
    };
    format!(r#"{{"query":"{}","{field}":{value}}}"#, query.name())
}

/// A reply as JSON.
pub(super) fn write(terms: &Terms, answer: &Reply) -> Value {
    let text = |tree: Term| terms.display(tree).to_string();
    match *answer {
        Reply::Yes | Reply::No(None) => json!({ "answer": *answer == Reply::Yes }),
        Reply::No(Some(Counterexample { instance, positive })) => {
            json!({ "answer": false, "counterexample": text(instance), "positive": positive })
        }
        Reply::Class(name) => json!({ "class": text(name) }),
    }
}

/// Reads the reply to `query`.
pub(super) fn read(terms: &mut Terms, query: Query, reply: &Value) -> Result<Reply, ReplyError> {
    let flag = |field| reply[field].as_bool().ok_or(ReplyError::NoFlag(field));
    let text = |field| reply[field].as_str().ok_or(ReplyError::NoText(field));
    match query {
        Query::Class(_) => Ok(Reply::Class(terms.string(text("class")?))),
        Query::Witness(_) | Query::Equivalent(_) if !flag("answer")? => {
            let instance = text("counterexample")?;
            let positive = matches!(query, Query::Witness(_)) || flag("positive")?;
            Ok(Reply::No(Some(Counterexample::parse(terms, instance, positive)?)))
        }
        _ => Ok(flag("answer")?.into()),
    }
}
