//! What the subcommands share: options, output and the ways to fail.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use hornwood::Deadline;

/// Why a command does not exit with status 0.
pub enum Failure {
    /// The input was sound, but there is no result, for this reason.
    NoResult(String),
    Error(Box<dyn std::error::Error>),
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Print the result and its figures as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Stop after this long, with the best result so far
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// The number of threads; the result is the same for any [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The seed of all random choices
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds above zero")
}

pub fn above_zero(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (1e-6..=1e6).contains(value))
        .ok_or("give a number from 0.000001 to 1000000")
}

/// The common options, in force.
pub struct Context {
    json: bool,
    pub deadline: Deadline,
    pub seed: u64,
}

impl Common {
    pub fn start(self) -> Result<Context, Failure> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get()).use_current_thread().build_global()?;
        }
        let deadline = self.timeout.map(Deadline::after).unwrap_or_default();
        Ok(Context { json: self.json, deadline, seed: self.seed })
    }
}

impl Context {
    /// Makes the first Ctrl-C stop the search with its best result, and a second one end the process.
    pub fn catch_interrupt(&self) -> Result<(), Failure> {
        let deadline = self.deadline.clone();
        let mut again = false;
        Ok(ctrlc::set_handler(move || {
            if std::mem::replace(&mut again, true) {
                std::process::exit(130);
            }
            deadline.cancel();
        })?)
    }

    /// Writes the result to standard output, as lines of text or as JSON.
    pub fn print(
        &self,
        lines: impl IntoIterator<Item = impl Display>,
        json: impl FnOnce() -> serde_json::Value,
    ) -> Result<(), Failure> {
        let mut out = BufWriter::new(std::io::stdout().lock());
        let written = if self.json {
            writeln!(out, "{}", json())
        } else {
            lines.into_iter().try_for_each(|line| writeln!(out, "{line}"))
        };
        Ok(written.and_then(|()| out.flush()).map_err(|error| format!("cannot write the result: {error}"))?)
    }
}

/// Writes a file whole or not at all. Devices and pipes are written in place.
pub fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return std::fs::write(path, text);
    }
    // Through a link, it is the target that is replaced.
    let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?;
    file.write_all(text.as_bytes())?;
    file.commit()
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub fn note(line: impl Display) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
