//! A value that is loaded once, by whichever thread first needs it.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use nexus_verify::ModelError;

/// A network may come back, so a failed load is tried again. It is not tried by every case that was waiting for it.
const RETRY_AFTER: Duration = Duration::from_secs(5);

pub(crate) struct Lazy<T> {
    value: OnceLock<T>,
    /// Held during a load.
    last_failure: Mutex<Option<(Instant, String)>>,
}

impl<T: Send + Sync> Lazy<T> {
    pub fn new() -> Self {
        Self { value: OnceLock::new(), last_failure: Mutex::new(None) }
    }

    pub fn get(&self, load: impl FnOnce() -> Result<T, ModelError> + Send) -> Result<&T, ModelError> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let mut last_failure = self.last_failure.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        if let Some((_, cause)) = last_failure.as_ref().filter(|(time, _)| time.elapsed() < RETRY_AFTER) {
            return Err(cause.clone().into());
        }
        // A worker that waits in its own pool takes up other cases, and one of those would wait for this lock.
        // So the load has a thread and a pool to itself.
        let in_own_pool = || rayon::ThreadPoolBuilder::new().build()?.install(load);
        let loaded = std::thread::scope(|scope| scope.spawn(in_own_pool).join());
        match loaded.unwrap_or_else(|_| Err("loading the model failed unexpectedly".into())) {
            Ok(value) => Ok(self.value.get_or_init(|| value)),
            Err(cause) => {
                *last_failure = Some((Instant::now(), cause.to_string()));
                Err(cause)
            }
        }
    }
}
