//! Verifying. The rules run at once. A case that needs the model waits its turn, off the request threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use nexus_network::requests::Judgement;
use nexus_verify::{Case, Error, Judge, JudgeError, Language, Report, Scores, Verdict, verify};
use tokio::sync::Semaphore;

/// The most cases that wait. New verifications are refused from half of that, so that those under way find room.
const QUEUE: usize = 64;
/// The rules take well under a millisecond on a case of this size.
const SMALL_BYTES: usize = 4 << 10;

/// A model with the SHA-256 of its weights.
pub type Loaded = (Arc<dyn Judge + Send>, String);
/// Loads the model when it is first needed.
pub type Loader = Box<dyn Fn() -> anyhow::Result<Loaded> + Send + Sync>;

/// Stands in for the model, to learn whether a case needs it.
#[derive(Default)]
struct Tripwire(AtomicBool);

impl Judge for Tripwire {
    fn covers(&self, _: Language) -> bool {
        self.0.store(true, Ordering::Relaxed);
        false
    }

    fn fits(&self, _: &str, _: &str) -> Result<bool, JudgeError> {
        Ok(true)
    }

    fn score(&self, _: &[(&str, &str)]) -> Result<Vec<Scores>, JudgeError> {
        Err("there is no model".into())
    }
}

struct Model {
    load: Option<Loader>,
    loaded: Mutex<Option<Loaded>>,
}

impl Model {
    /// `None` if the case needs the model.
    fn by_rules(&self, case: &Case) -> Result<Option<(Report, Option<String>)>, Error> {
        let tripwire = Tripwire::default();
        let report = verify(case, self.load.as_ref().map(|_| &tripwire as &dyn Judge))?;
        Ok((!tripwire.0.into_inner()).then_some((report, None)))
    }

    fn by_any_means(&self, case: &Case) -> anyhow::Result<(Report, Option<String>)> {
        if let Some(settled) = self.by_rules(case)? {
            return Ok(settled);
        }
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if loaded.is_none() {
            *loaded = self.load.as_ref().map(|load| load()).transpose()?;
        }
        let report = verify(case, loaded.as_ref().map(|(judge, _)| &**judge as &dyn Judge))?;
        Ok((report, loaded.as_ref().map(|(_, digest)| digest.clone())))
    }
}

pub struct Lane {
    model: Arc<Model>,
    places: Arc<Semaphore>,
    /// The model uses every core, so one case runs at a time, and one more may run by the rules.
    turns: Arc<Semaphore>,
}

impl Lane {
    pub fn new(load: Option<Loader>) -> Self {
        Self {
            model: Arc::new(Model { load, loaded: Mutex::default() }),
            places: Arc::new(Semaphore::new(QUEUE)),
            turns: Arc::new(Semaphore::new(2)),
        }
    }

    pub fn waiting(&self) -> usize {
        QUEUE - self.places.available_permits()
    }

    pub fn is_crowded(&self) -> bool {
        self.waiting() >= QUEUE / 2
    }

    pub async fn report(&self, case: &Case) -> anyhow::Result<(Report, Option<String>)> {
        let bytes = case.query.len()
            + case.answers.iter().map(|answer| &answer.text).chain(&case.sources).map(String::len).sum::<usize>();
        if bytes <= SMALL_BYTES
            && case.schema.is_none()
            && let Some(settled) = self.model.by_rules(case)?
        {
            return Ok(settled);
        }
        let place =
            self.places.clone().try_acquire_owned().map_err(|_| anyhow::anyhow!("the verifier's queue is full"))?;
        let (turn, model, case) = (self.turns.clone().acquire_owned().await?, self.model.clone(), case.clone());
        tokio::task::spawn_blocking(move || {
            let _held = (place, turn);
            model.by_any_means(&case)
        })
        .await?
    }

    pub async fn judge(&self, case: Case, trusts_sources: bool) -> anyhow::Result<Judgement> {
        let (report, model_digest) = self.report(&case).await?;
        let by_agreement = match report.verdict == Verdict::Fail && !trusts_sources {
            true => Some(self.report(&Case { sources: Vec::new(), ..case.clone() }).await?.0),
            false => None,
        };
        Ok(Judgement { case, report, by_agreement, model_digest })
    }
}
