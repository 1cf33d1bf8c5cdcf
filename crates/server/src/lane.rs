//! Verifying. The rules run at once. A case that needs a model waits its turn, off the request threads.

use std::sync::Arc;

use nexus_network::requests::Judgement;
use nexus_verify::{
    Cancellation, Case, Error, Judge, ModelError, Models, Options, Reader, Report, Verdict, verify, verify_with,
};
use tokio::sync::Semaphore;

/// The most cases that wait. New verifications are refused from half of that, so that those under way find room.
const QUEUE: usize = 64;
/// The rules take about a millisecond on a case of this size.
const SMALL_BYTES: usize = 4 << 10;

/// Stands in for the models, and ends the work on a case that needs one.
struct Tripwire;

impl Models for Tripwire {
    fn judge(&self, _: &str) -> Result<Option<&dyn Judge>, ModelError> {
        Err("the case needs the judge".into())
    }

    fn reader(&self, _: &str) -> Result<Option<&dyn Reader>, ModelError> {
        Err("the case needs the reader".into())
    }
}

pub struct Lane {
    models: Option<Arc<dyn Models>>,
    places: Arc<Semaphore>,
    /// A model uses every core, so more cases at once would only take more memory.
    turns: Arc<Semaphore>,
}

impl Lane {
    pub fn new(models: Option<Arc<dyn Models>>) -> Self {
        Self { models, places: Arc::new(Semaphore::new(QUEUE)), turns: Arc::new(Semaphore::new(2)) }
    }

    pub fn waiting(&self) -> usize {
        QUEUE - self.places.available_permits()
    }

    pub fn is_crowded(&self) -> bool {
        self.waiting() >= QUEUE / 2
    }

    /// The work stops if the caller goes away.
    pub async fn report(&self, case: &Case) -> anyhow::Result<Report> {
        let texts = case.answers.iter().map(|answer| &answer.text).chain(&case.sources);
        let bytes = case.query.len() + texts.map(String::len).sum::<usize>();
        if bytes <= SMALL_BYTES && case.schema.is_none() {
            match verify(case, self.models.as_ref().map(|_| &Tripwire as &dyn Models)) {
                Err(Error::Model(_)) => {}
                settled => return Ok(settled?),
            }
        }
        let place =
            self.places.clone().try_acquire_owned().map_err(|_| anyhow::anyhow!("the verifier's queue is full"))?;
        let turn = self.turns.clone().acquire_owned().await?;
        let (models, case) = (self.models.clone(), case.clone());
        let cancellation = Cancellation::default();
        let _cancel_when_dropped = cancellation.on_drop();
        let work = move || {
            let _held = (place, turn);
            verify_with(&case, models.as_deref(), Options { cancellation: Some(&cancellation), replay: None })
        };
        Ok(tokio::task::spawn_blocking(work).await??)
    }

    pub async fn judge(&self, case: Case, trusts_sources: bool) -> anyhow::Result<Judgement> {
        let report = self.report(&case).await?;
        let by_agreement = match report.verdict == Verdict::Fail && !trusts_sources {
            true => Some(self.report(&Case { sources: Vec::new(), ..case.clone() }).await?),
            false => None,
        };
        Ok(Judgement { case, report, by_agreement })
    }
}
