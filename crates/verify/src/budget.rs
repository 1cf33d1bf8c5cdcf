//! The work that one case may have. It is counted in bytes, so a case runs out at the same point on every machine.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, limits};

/// Lets a caller end a verification from another thread. Its clones are the same signal.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Ends the work with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// A value that cancels when it is dropped, as it is when the future that holds it is abandoned.
    pub fn on_drop(&self) -> impl Send + use<> {
        struct CancelOnDrop(Cancellation);

        impl Drop for CancelOnDrop {
            fn drop(&mut self) {
                self.0.cancel();
            }
        }
        CancelOnDrop(self.clone())
    }
}

/// Why the work on a case ended early.
pub(crate) enum Stop {
    /// With what was asked for, and the limit.
    OverBudget(String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Budget<'a> {
    cancellation: Option<&'a Cancellation>,
    compared: Cell<usize>,
    scored: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(cancellation: Option<&'a Cancellation>) -> Self {
        Self { cancellation, compared: Cell::new(0), scored: Cell::new(0) }
    }

    pub fn stop_if_cancelled(&self) -> Result<(), Stop> {
        if self.cancellation.is_some_and(|cancellation| cancellation.0.load(Ordering::Relaxed)) {
            return Err(Error::Cancelled.into());
        }
        Ok(())
    }

    pub fn spend_on_rules(&self, bytes: usize) -> Result<(), Stop> {
        self.compared.set(self.compared.get() + bytes);
        if self.compared.get() > limits::COMPARED_BYTES {
            return Err(Stop::OverBudget(format!("the rules would compare over {} bytes", limits::COMPARED_BYTES)));
        }
        self.stop_if_cancelled()
    }

    /// Stops at once if work that is sure to come cannot fit.
    pub fn expect_for_model(&self, bytes: usize) -> Result<(), Stop> {
        if self.scored.get() + bytes > limits::SCORED_BYTES {
            return Err(Stop::OverBudget(format!("the model would score over {} bytes", limits::SCORED_BYTES)));
        }
        self.stop_if_cancelled()
    }

    pub fn spend_on_model(&self, bytes: usize) -> Result<(), Stop> {
        self.expect_for_model(bytes)?;
        self.scored.set(self.scored.get() + bytes);
        Ok(())
    }
}
