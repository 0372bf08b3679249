//! Stopping long work from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// An outer cap on work: a time limit, a request to cancel, or both.
///
/// Searches are bounded by counted steps, so they give the same result on every machine. A deadline
/// only cuts them short. Clones share the request to cancel, so another thread can make it.
///
/// ```
/// use hornwood::{Deadline, Interrupt};
///
/// let deadline = Deadline::default();
/// assert_eq!(deadline.check(), Ok(()));
/// deadline.clone().cancel();
/// assert_eq!(deadline.check(), Err(Interrupt::Cancelled));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Deadline {
    end: Option<Instant>,
    cancelled: Arc<AtomicBool>,
}

/// Why a [`Deadline`] stopped some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Interrupt {
    /// The time limit passed.
    #[error("the time limit passed")]
    Timeout,
    /// [`Deadline::cancel`] was called.
    #[error("interrupted")]
    Cancelled,
}

impl Deadline {
    /// A deadline that passes `limit` from now.
    pub fn after(limit: Duration) -> Self {
        Self { end: Instant::now().checked_add(limit), ..Self::default() }
    }

    /// Asks all work under this deadline, or a clone of it, to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work should stop.
    pub fn check(&self) -> Result<(), Interrupt> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Interrupt::Cancelled)
        } else if self.end.is_some_and(|end| Instant::now() >= end) {
            Err(Interrupt::Timeout)
        } else {
            Ok(())
        }
    }
}
