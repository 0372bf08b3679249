//! Scores and summaries, as text and as JSON.

use hornwood::induce::{Confusion, Evaluation, Faults, Theory};
use hornwood::task::Example;
use hornwood::term::Terms;
use serde_json::{Value, json};

/// The most wrong examples of each class that a summary lists.
pub const LISTED: usize = 10;

fn scores(confusion: &Confusion) -> [(&'static str, Option<f64>); 4] {
    [
        ("accuracy", confusion.accuracy()),
        ("balanced_accuracy", confusion.balanced_accuracy()),
        ("precision", confusion.precision()),
        ("recall", confusion.recall()),
    ]
}

pub fn scores_line(confusion: &Confusion) -> String {
    let known = scores(confusion)
        .into_iter()
        .filter_map(|(name, score)| Some(format!("{} {:.1}%", name.replace('_', " "), 100.0 * score?)));
    known.collect::<Vec<_>>().join(", ")
}

pub fn confusion_lines(confusion: &Confusion) -> Vec<String> {
    vec![
        format!("{:8} {:>8} {:>10}", "", "proved", "not proved"),
        format!("positive {:8} {:10}", confusion.true_positives, confusion.false_negatives),
        format!("negative {:8} {:10}", confusion.false_positives, confusion.true_negatives),
        scores_line(confusion),
    ]
}

pub fn confusion_json(confusion: &Confusion) -> Value {
    let mut object = json!({
        "true_positives": confusion.true_positives,
        "false_negatives": confusion.false_negatives,
        "false_positives": confusion.false_positives,
        "true_negatives": confusion.true_negatives,
    });
    scores(confusion).into_iter().for_each(|(name, score)| object[name] = json!(score));
    object
}

pub fn fault_lines(faults: &Faults, whose: &str) -> Vec<String> {
    let count = format!(
        "{} proofs of {whose} raised an error and {} were cut off; each counts as failed",
        faults.errors, faults.cut_off
    );
    let firsts = faults.first.iter().map(|first| format!("  {first}"));
    (!faults.first.is_empty()).then_some(count).into_iter().chain(firsts).collect()
}

/// A theory's results on some examples.
pub struct Scored<'a> {
    pub terms: &'a Terms,
    pub theory: &'a Theory,
    pub examples: &'a [Example],
    pub evaluation: &'a Evaluation,
    /// The explanation of each wrong example, as comments, if they were asked for.
    pub reasons: Vec<String>,
}

impl Scored<'_> {
    /// The wrong examples of one class, each with its explanation or an empty one.
    fn wrong(&self, positive: bool) -> impl Iterator<Item = (String, &str)> {
        let reasons = self.reasons.iter().map(String::as_str).chain(std::iter::repeat(""));
        let wrong = self.evaluation.wrong.iter().map(|&position| &self.examples[position]).zip(reasons);
        wrong
            .filter(move |(example, _)| example.positive == positive)
            .map(|(example, reason)| (self.terms.display(example.atom).to_string(), reason))
    }

    /// The coverage of each rule, the scores, and up to `most` wrong examples of each class.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let Evaluation { confusion, coverage, faults, .. } = self.evaluation;
        let rule = |(number, (pos, neg))| format!("rule {number}: {pos} positive, {neg} negative");
        let mut lines: Vec<_> = (1..).zip(coverage.iter().copied()).map(rule).collect();
        lines.extend(confusion_lines(confusion));
        for (positive, count, what) in [
            (true, confusion.false_negatives, "positive, not proved"),
            (false, confusion.false_positives, "negative, proved"),
        ] {
            for (atom, reason) in self.wrong(positive).take(most) {
                lines.push(format!("{what}: {atom}"));
                lines.extend(reason.lines().map(|line| line.replacen('%', " ", 1)));
            }
            lines
                .extend((count > most).then(|| format!("{what}: {} more, which --json lists", count - most)));
        }
        lines.extend(fault_lines(faults, "examples"));
        lines
    }

    pub fn json(&self) -> Value {
        let Evaluation { confusion, coverage, faults, .. } = self.evaluation;
        let rule = |(clause, (pos, neg)): (&hornwood::term::Clause, _)| {
            let clause = clause.display(self.terms).to_string();
            json!({ "clause": clause, "positives": pos, "negatives": neg })
        };
        let atoms = |positive| Vec::from_iter(self.wrong(positive).map(|(atom, _)| atom));
        json!({
                   "program": self.theory.lines(self.terms),
                   "literals": self.theory.size(),
                   "rules": Vec::from_iter(self.theory.clauses.iter().zip(coverage.iter().copied()).map(rule)),
                   "scores": confusion_json(confusion),
                   "positives_not_proved": atoms(true),
                   "negatives_proved": atoms(false),
        "explanations": (!self.reasons.is_empty()).then(|| Value::from_iter(self.wrong(true).chain(self.wrong(false)))),
                   "proof_errors": faults.errors,
                   "proofs_cut_off": faults.cut_off,
               })
    }
}
