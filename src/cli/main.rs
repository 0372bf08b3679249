//! The `hornwood` command: a thin layer over the library, with one module for each subcommand.

mod common;
mod completions;
mod identify;
mod learn;
mod lgg;
mod matching;
mod plan;
mod query;
mod report;
mod rewrite;
mod subsumes;
mod tables;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::common::{Common, Failure, note};

/// Learns readable rules from examples.
///
/// Exit status: 0 for a result, 1 for none found, 2 for bad input or usage.
#[derive(Parser)]
#[command(name = "hornwood", version, after_help = "Example: hornwood learn examples/grandfather.pl")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Learn(learn::Args),
    Test(test::Args),
    Query(query::Args),
    Subsumes(subsumes::Args),
    Lgg(lgg::Args),
    Match(matching::Args),
    Identify(identify::Args),
    #[command(after_help = "Example: hornwood rewrite complete examples/group.pl")]
    Rewrite(rewrite::Args),
    #[command(
        after_help = "Example: hornwood plan learn examples/courier/domain.pddl examples/courier/train"
    )]
    Plan(plan::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let result = common.start().and_then(|context| match command {
        Command::Learn(args) => learn::run(args, &context),
        Command::Test(args) => test::run(args, &context),
        Command::Query(args) => query::run(args, &context),
        Command::Subsumes(args) => subsumes::run(args, &context),
        Command::Lgg(args) => lgg::run(args, &context),
        Command::Match(args) => matching::run(args, &context),
        Command::Identify(args) => identify::run(args, &context),
        Command::Rewrite(args) => rewrite::run(args, &context),
        Command::Plan(args) => plan::run(args, &context),
        Command::Completions(args) => completions::run(args, &context),
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::NoResult(reason)) => {
            note(reason);
            ExitCode::from(1)
        }
        Err(Failure::Error(error)) => {
            note(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}
