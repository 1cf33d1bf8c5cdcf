//! Verifying. The rules run at once. A case that needs a model waits its turn, off the request threads.
//!
//! Small and large cases have separate turns, and no consumer gets all turns of either kind. The cases that run share the
//! cores, so a long one slows the others down, but keeps none waiting.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use nexus_network::Id;
use nexus_network::requests::{Job, Judgement};
use nexus_verify::{
    Cancellation, Case, Error, Judge, ModelError, Models, Options, Reader, Report, verify, verify_with,
};
use tokio::sync::Semaphore;

/// The rules take about a millisecond on a case of this size.
const INSTANT_BYTES: usize = 4 << 10;
/// The models take about a second on a case of this size.
const SMALL_BYTES: usize = 8 << 10;

/// Who has a case verified: a project's DID, and the consumer in it.
pub type Consumer<'a> = (&'a str, Id);

/// How many cases may wait, and how many may run.
struct Share {
    most_waiting: usize,
    places: Arc<Semaphore>,
    small_turns: Arc<Semaphore>,
    large_turns: Arc<Semaphore>,
}

impl Share {
    fn of_the_node() -> Self {
        Self::new(256, 4, 3)
    }

    fn of_one_consumer() -> Self {
        Self::new(64, 2, 1)
    }

    fn new(most_waiting: usize, small_turns: usize, large_turns: usize) -> Self {
        let semaphore = |permits| Arc::new(Semaphore::new(permits));
        Self {
            most_waiting,
            places: semaphore(most_waiting),
            small_turns: semaphore(small_turns),
            large_turns: semaphore(large_turns),
        }
    }

    fn waiting(&self) -> usize {
        self.most_waiting - self.places.available_permits()
    }

    /// New verifications are refused from half of the places, so that those under way find room.
    fn is_crowded(&self) -> bool {
        self.waiting() >= self.most_waiting / 2
    }

    fn turns(&self, bytes: usize) -> Arc<Semaphore> {
        if bytes <= SMALL_BYTES { self.small_turns.clone() } else { self.large_turns.clone() }
    }
}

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
    node: Share,
    /// A consumer's share lives while it has a case here.
    consumers: Mutex<HashMap<(String, Id), Weak<Share>>>,
}

impl Lane {
    pub fn new(models: Option<Arc<dyn Models>>) -> Self {
        Self { models, node: Share::of_the_node(), consumers: Mutex::default() }
    }

    pub fn waiting(&self) -> usize {
        self.node.waiting()
    }

    pub fn is_crowded(&self, consumer: Consumer) -> bool {
        self.waiting() > 0 && (self.node.is_crowded() || self.share_of(consumer).is_crowded())
    }

    fn share_of(&self, (project, id): Consumer) -> Arc<Share> {
        let mut consumers = self.consumers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (project.to_owned(), id);
        if let Some(share) = consumers.get(&key).and_then(Weak::upgrade) {
            return share;
        }
        consumers.retain(|_, share| share.strong_count() > 0);
        let share = Arc::new(Share::of_one_consumer());
        consumers.insert(key, Arc::downgrade(&share));
        share
    }

    /// The work stops if the caller goes away.
    pub async fn report(&self, case: &Case, consumer: Consumer<'_>) -> anyhow::Result<Report> {
        let texts = case.answers.iter().map(|answer| &answer.text).chain(&case.sources);
        let bytes = case.query.len() + texts.map(String::len).sum::<usize>();
        if bytes <= INSTANT_BYTES && case.schema.is_none() {
            match verify(case, self.models.as_ref().map(|_| &Tripwire as &dyn Models)) {
                Err(Error::Model(_)) => {}
                settled => return Ok(settled?),
            }
        }
        let own = self.share_of(consumer);
        let mut permits = Vec::new();
        for share in [&*own, &self.node] {
            let place = share.places.clone().try_acquire_owned();
            permits.push(place.map_err(|_| anyhow::anyhow!("the verifier's queue is full"))?);
        }
        // Its own turn first, so that the node's queue has only a few cases of each consumer.
        for share in [&*own, &self.node] {
            permits.push(share.turns(bytes).acquire_owned().await?);
        }
        let (models, case) = (self.models.clone(), case.clone());
        let cancellation = Cancellation::default();
        let _cancel_when_dropped = cancellation.on_drop();
        let work = move || {
            let _held = (own, permits);
            verify_with(&case, models.as_deref(), Options { cancellation: Some(&cancellation), replay: None })
        };
        Ok(tokio::task::spawn_blocking(work).await??)
    }

    pub async fn judge(&self, case: Case, project: &str, job: &Job) -> anyhow::Result<Judgement> {
        let consumer = (project, job.consumer);
        let report = self.report(&case, consumer).await?;
        let independent = match Judgement::independent_case(job, &case, &report) {
            Some(plain) => Some(self.report(&plain, consumer).await?),
            None => None,
        };
        Ok(Judgement { case, report, independent, trusts_sources: job.is_operators })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::RwLock;

    use futures_util::FutureExt;
    use nexus_verify::{Answer, Scores};

    use super::*;

    /// A judge that stalls on any text about glaciers for as long as its gate is locked.
    #[derive(Default)]
    struct Gated(RwLock<()>);

    impl Models for Gated {
        fn judge(&self, _: &str) -> Result<Option<&dyn Judge>, ModelError> {
            Ok(Some(self))
        }

        fn reader(&self, _: &str) -> Result<Option<&dyn Reader>, ModelError> {
            Ok(None)
        }
    }

    impl Judge for Gated {
        fn digest(&self) -> &str {
            "gated"
        }

        fn is_three_way(&self) -> bool {
            true
        }

        fn score(&self, premise: &str, _: &str) -> Result<Option<Scores>, ModelError> {
            if premise.contains("glacier") {
                drop(self.0.read());
            }
            Ok(Some(Scores { entailment: 1.0, contradiction: 0.0 }))
        }
    }

    fn case(subject: &str, sentences: usize) -> Case {
        Case {
            query: format!("Why does the {subject} move?"),
            answers: vec![Answer::new("a", format!("The {subject} creeps downhill because it is heavy."))],
            sources: vec![format!("Gravity pulls the {subject} along the valley floor. ").repeat(sentences)],
            ..Case::default()
        }
    }

    #[test]
    fn one_consumers_long_cases_keep_nobody_waiting() {
        let judge = Arc::new(Gated::default());
        let (lane, runtime) = (Lane::new(Some(judge.clone())), tokio::runtime::Runtime::new().unwrap());
        let (greedy, other) = (("project", Id(5)), ("project", Id(6)));
        let _gate = judge.0.write().unwrap();
        let stalling = case("glacier", 200);
        runtime.block_on(async {
            let mut stalled: Vec<_> = (0..32).map(|_| Box::pin(lane.report(&stalling, greedy))).collect();
            assert!(stalled.iter_mut().all(|report| report.now_or_never().is_none()));
            assert!(lane.is_crowded(greedy) && !lane.is_crowded(other));
            for (sentences, consumer) in [(1, greedy), (1, other), (200, other)] {
                let report = lane.report(&case("river", sentences), consumer).await.unwrap();
                assert_eq!(report.score_log.models, ["gated"]);
            }
            drop(stalled);
            assert_eq!(lane.waiting(), 1);
        });
    }
}
