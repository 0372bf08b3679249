//! The options of every command that loads a task, which say how to read its tables.

use std::path::PathBuf;

use hornwood::task::{Inputs, Layout, Task};
use hornwood::term::Terms;

use crate::common::{Context, Failure, note};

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
    fn layout(&self) -> Layout {
        let [target, negatives, label, positive] =
            [&self.target, &self.negatives, &self.label, &self.positive].map(Clone::clone);
        Layout { target, negatives, label, positive, header: self.header }
    }

    /// Loads a task and shows its warnings.
    pub fn load(&self, terms: &mut Terms, paths: &[PathBuf], context: &Context) -> Result<Task, Failure> {
        let inputs = Inputs { paths: paths.into(), layout: self.layout(), ..Inputs::default() };
        let task = inputs.load(terms, &context.deadline)?;
        task.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(task)
    }
}
