//! A teacher in another process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use super::{OracleError, Query, Reply, ReplyError, Teacher, protocol};
use crate::Deadline;
use crate::term::Terms;

/// The longest reply: 64 MiB.
const MAX_REPLY: usize = 1 << 26;
/// How often a wait for a reply looks at the deadline.
const POLL: Duration = Duration::from_millis(50);
/// How long the process has to exit once its input is closed.
const GRACE: Duration = Duration::from_secs(1);

/// A teacher that reads one JSON request a line on its standard input, and writes one reply a line.
///
/// Dropping it closes that input, and kills the process if it has not exited a second later.
#[derive(Debug)]
pub struct Process {
    child: Child,
    /// `None` once a request has gone unanswered, since a late reply would be taken for the next one.
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    patience: Duration,
    deadline: Deadline,
}

impl Process {
    /// Starts `command`, which has a minute for each reply.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((requests, inbox), (outbox, replies)) = (channel::<String>(), channel());
        // Pipes have no timeouts, so a thread does the blocking.
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            for request in inbox {
                // A teacher that has exited may have replied first, so the read decides.
                let _ = input.write_all(request.as_bytes());
                let (mut reply, mut lines) = (vec![], output.by_ref().take(MAX_REPLY as u64));
                while reply.trim_ascii().is_empty() {
                    reply.clear();
                    let Ok(1..) = lines.read_until(b'\n', &mut reply) else { return };
                }
                if outbox.send(reply).is_err() {
                    break;
                }
            }
        })?;
        let (patience, deadline) = (Duration::from_secs(60), Deadline::default());
        Ok(Self { child, requests: Some(requests), replies, patience, deadline })
    }

    /// Waits this long for each reply.
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.patience = patience;
        self
    }

    /// Stops waiting for a reply at `deadline`.
    pub fn with_deadline(mut self, deadline: Deadline) -> Self {
        self.deadline = deadline;
        self
    }

    fn exchange(&mut self, request: &str) -> Result<Vec<u8>, OracleError> {
        let failed = |fault| failure(fault, request, b"none");
        let requests = self.requests.take().ok_or_else(|| failed(ReplyError::Closed))?;
        // If the thread has ended, the wait below says so.
        let _ = requests.send(format!("{request}\n"));
        let start = Instant::now();
        loop {
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => {
                    self.requests = Some(requests);
                    return Ok(reply);
                }
                Err(RecvTimeoutError::Timeout) if start.elapsed() < self.patience => self.deadline.check()?,
                Err(RecvTimeoutError::Timeout) => return Err(failed(ReplyError::Late(self.patience))),
                Err(RecvTimeoutError::Disconnected) => {
                    // Ctrl-C reaches the teacher too.
                    let status = self.wait();
                    self.deadline.check()?;
                    return Err(failed(status.map_or(ReplyError::Closed, ReplyError::Ended)));
                }
            }
        }
    }

    fn wait(&mut self) -> Option<std::process::ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => std::thread::sleep(Duration::from_millis(1)),
                status => return status.ok().flatten(),
            }
        }
    }
}

fn failure(fault: ReplyError, request: &str, reply: &[u8]) -> OracleError {
    OracleError::Process { fault, request: excerpt(request), reply: excerpt(&String::from_utf8_lossy(reply)) }
}

/// The start of a line, made safe for a terminal.
fn excerpt(line: &str) -> String {
    let mut shown = line.trim_end().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = shown.by_ref().take(200).collect();
    start + shown.next().map_or("", |_| "…")
}

impl Teacher for Process {
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Reply, OracleError> {
        let request = protocol::request(terms, query);
        let reply = self.exchange(&request)?;
        // Some Windows programs start their output with a byte-order mark.
        let json = reply.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&reply);
        let parsed = match reply.len() {
            MAX_REPLY => Err(ReplyError::TooLong),
            _ => serde_json::from_slice(json).map_err(|error| ReplyError::NotJson(error.to_string())),
        };
        parsed
            .and_then(|json| protocol::read(terms, query, &json))
            .map_err(|fault| failure(fault, &request, &reply))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.requests.take().is_none() || self.wait().is_none() {
            // These fail only if the process is gone.
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
