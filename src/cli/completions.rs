use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::Cli;
use crate::common::{Context, Failure};

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Example: source <(hornwood completions bash)")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, context: &Context) -> Result<(), Failure> {
    let mut script = vec![];
    clap_complete::generate(args.shell, &mut Cli::command(), "hornwood", &mut script);
    let script = String::from_utf8(script)?;
    context.print(script.lines(), || json!({ "script": script }))
}
