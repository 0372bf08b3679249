//! Running the library without the GIL, and turning its errors into exceptions.

use std::fmt::Display;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use hornwood::Deadline;
use hornwood::syntax::{Diagnostics, Source};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(hornwood._common, InputError);
pyo3::import_exception!(hornwood._common, NoResult);

/// How often the calling thread looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// An `InputError` with the place of the first fault.
pub fn located(errors: impl Into<Diagnostics>) -> PyErr {
    let errors: Diagnostics = errors.into();
    let first = errors.as_slice().first();
    let place = first.and_then(|error| error.location.as_deref());
    let file = first.map(|error| error.file.clone());
    InputError::new_err((errors.to_string(), file, place.map(|at| at.line), place.map(|at| at.column)))
}

pub fn invalid(cause: impl Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

pub fn no_result(cause: impl Display) -> PyErr {
    NoResult::new_err(cause.to_string())
}

/// Text, or the path of a file that holds it.
#[derive(FromPyObject)]
pub enum Text {
    Given(String),
    File(std::path::PathBuf),
}

impl Text {
    pub fn read(self, name: &str) -> PyResult<Source> {
        match self {
            Self::Given(text) => Ok(Source::new(name, text)),
            Self::File(path) => Source::read(path).map_err(located),
        }
    }
}

pub fn deadline(timeout: Option<f64>) -> PyResult<Deadline> {
    let limit = timeout.map(Duration::try_from_secs_f64).transpose();
    let limit = limit
        .map_err(|_| PyValueError::new_err("a timeout is a finite number of seconds, not below zero"))?;
    Ok(limit.map(Deadline::after).unwrap_or_default())
}

/// Does `work` on `threads` other threads, or one for each core if that is 0, and cancels it on Ctrl-C.
///
/// Each call has its own pool, since a shared one would not survive the forks of `multiprocessing`.
pub fn run<T: Send>(
    py: Python,
    timeout: Option<f64>,
    threads: usize,
    work: impl FnOnce(Deadline) -> PyResult<T> + Send,
) -> PyResult<T> {
    let deadline = deadline(timeout)?;
    py.detach(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?.in_place_scope(|scope| {
            let ((sender, receiver), shared) = (channel(), deadline.clone());
            scope.spawn(move |_| drop(sender.send(work(shared))));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| deadline.cancel())?;
                    }
                    // The work panicked, and the scope is about to say why.
                    Err(cause) => return Err(PyRuntimeError::new_err(cause.to_string())),
                }
            }
        })
    })
}
