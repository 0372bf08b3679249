//! The options of every command that asks a teacher.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use hornwood::oracle::{Counts, Layer, Majority, OracleError, Process, Quota, Transcript};

use crate::common::{Context, Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "Query options")]
pub struct QueryOptions {
    /// Add each answer to this file, and ask nothing that it already answers
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// The most queries to put to the teacher
    #[arg(long, value_name = "N", default_value_t = Quota::QUERIES)]
    max_queries: u64,
    /// For an unreliable teacher: repeat each query until one answer has come N times
    #[arg(long, value_name = "N")]
    votes: Option<NonZeroUsize>,
    /// How long a --teacher command may take over one reply
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..))]
    reply_timeout: u64,
}

impl QueryOptions {
    /// Starts `command` in the system's shell.
    pub fn spawn(&self, command: &str, context: &Context) -> Result<Process, Failure> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let process = Process::spawn(Command::new(shell).args([flag, command]))
            .map_err(|error| format!("cannot start the teacher: {error}"))?;
        Ok(process
            .with_patience(Duration::from_secs(self.reply_timeout))
            .with_deadline(context.deadline.clone()))
    }

    /// The layers that the options ask for. `counts` gets what reaches the teacher.
    pub fn layers<'a>(
        &self,
        counts: &'a mut Counts,
        context: &Context,
    ) -> Result<impl Layer + use<'a>, Failure> {
        let transcript = self.transcript.as_ref().map(Transcript::open).transpose()?;
        let quota = Quota::new(self.max_queries).with_deadline(context.deadline.clone());
        Ok((self.votes.map(Majority), (transcript, (quota, counts))))
    }
}

/// A limit that was reached is no result. Anything else is bad input.
pub fn failure(cause: OracleError) -> Failure {
    match cause {
        OracleError::OutOfQueries(_) => Failure::NoResult(format!("stopped: {cause}; raise --max-queries")),
        _ if cause.is_limit() => Failure::NoResult(format!("stopped: {cause}")),
        _ => cause.into(),
    }
}
