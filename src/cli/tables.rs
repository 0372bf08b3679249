//! The options of every command that loads a task, which say how to read its tables.

use std::path::PathBuf;

use hornwood::task::{Example, Inputs, Layout, Task};
use hornwood::term::Terms;

use crate::common::{Context, Failure, note};

pub const WHERE_EXAMPLES_GO: &str =
    "write each as pos(target(a, b)). or, for tables, give --target or --label";

#[derive(clap::Args)]
#[command(next_help_heading = "Table options")]
pub struct TableOptions {
    /// The table whose rows are the examples
    #[arg(long, value_name = "TABLE")]
    target: Option<String>,
    /// A table of negative examples of the target
    #[arg(long, value_name = "TABLE")]
    negatives: Option<String>,
    /// The column that says which rows are positive; without --target, the other columns are attributes
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// The label of the positive rows [default: yes, true, 1 or the like]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    positive: Option<String>,
    /// Whether tables start with a header [default: they must, and one that looks like data is refused]
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
}

impl TableOptions {
    fn inputs(&self, paths: &[PathBuf]) -> Inputs {
        let [target, negatives, label, positive] =
            [&self.target, &self.negatives, &self.label, &self.positive].map(Clone::clone);
        Inputs {
            layout: Layout { target, negatives, label, positive, header: self.header },
            ..Inputs::of(paths)
        }
    }

    /// Loads a task and shows its warnings.
    pub fn load(&self, terms: &mut Terms, paths: &[PathBuf], context: &Context) -> Result<Task, Failure> {
        let task = self.inputs(paths).load(terms, &context.deadline)?;
        task.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(task)
    }

    /// Loads held-out examples for a task.
    pub fn examples(
        &self,
        terms: &mut Terms,
        task: &Task,
        paths: &[PathBuf],
        context: &Context,
    ) -> Result<Vec<Example>, Failure> {
        Ok(self.inputs(paths).examples_for(terms, task, &context.deadline)?)
    }
}
