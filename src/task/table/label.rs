//! Reading a column of labels.

use crate::collections::HashMap;
use crate::task::did_you_mean;
use crate::term::{Term, Terms, View};

const YES: [&str; 8] = ["1", "true", "t", "yes", "y", "pos", "positive", "+"];
const NO: [&str; 9] = ["0", "-1", "false", "f", "no", "n", "neg", "negative", "-"];

/// Whether each label is positive. With no `positive` one named, they must be yes or no. An error is the cause
/// in words.
pub fn read(
    terms: &Terms,
    column: &[Option<Term>],
    positive: Option<&str>,
) -> Result<Vec<Option<bool>>, String> {
    let mut known = HashMap::default();
    let mut read = |&value: &Term| {
        let label = known.entry(value).or_insert_with(|| {
            let label = plain(&text(terms, value));
            positive.map_or_else(|| truth(&label), |positive| Some(label == plain(positive)))
        });
        label
            .ok_or_else(|| format!("`{}` is neither yes nor no; name the positive label", text(terms, value)))
    };
    let labels =
        column.iter().map(|cell| cell.as_ref().map(&mut read).transpose()).collect::<Result<Vec<_>, _>>()?;
    match positive.filter(|_| !labels.contains(&Some(true))) {
        None => Ok(labels),
        Some(positive) => {
            let texts = Vec::from_iter(known.into_keys().map(|value| text(terms, value)));
            Err(format!("no row is `{positive}`{}", did_you_mean(positive, texts.iter().map(String::as_str))))
        }
    }
}

fn text(terms: &Terms, value: Term) -> String {
    match terms.view(value) {
        View::Atom(name) => terms.name(name).into(),
        _ => terms.display(value).to_string(),
    }
}

fn plain(label: &str) -> String {
    label.strip_suffix(".0").unwrap_or(label).to_lowercase()
}

fn truth(label: &str) -> Option<bool> {
    YES.contains(&label).then_some(true).or(NO.contains(&label).then_some(false))
}
