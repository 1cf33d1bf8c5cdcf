//! One step of the network inside a transaction, and the entries that it leaves in the log.

use std::ops::Deref;
use std::sync::Arc;

use nexus_evidence::body::{Body, Registration, Step, Verdict};
use nexus_evidence::{Content, Part};
use nexus_store::{Record, Trail, Tx, random};
use nexus_verify::{Case, Report, ScoreLog};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Caller, Error, Id, Result, Settings, Time, broken};

pub struct Books<'t, 'a> {
    pub(crate) tx: &'t mut Tx<'a>,
    pub settings: &'t Settings,
    /// The movements of credit and trust that the next entry will state.
    pub(crate) moves: Vec<Value>,
}

impl<'a> Deref for Books<'_, 'a> {
    type Target = Tx<'a>;

    fn deref(&self) -> &Tx<'a> {
        self.tx
    }
}

impl<'t, 'a> Books<'t, 'a> {
    /// Runs one operation. The outer error undoes the transaction; the inner one is a refusal, which has changed nothing.
    pub fn keep<T>(
        tx: &'t mut Tx<'a>,
        settings: &'t Settings,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> nexus_store::Result<Result<T>> {
        let (before, mut books) = (tx.changes(), Self { tx, settings, moves: Vec::new() });
        match work(&mut books) {
            Err(Error::Store(cause)) => Err(cause),
            Err(refusal) if books.changes() != before => {
                Err(nexus_store::Error::Damaged(format!("a refusal came after a change: {refusal}")))
            }
            _ if !books.moves.is_empty() => {
                Err(nexus_store::Error::Damaged("credit moved without an entry".to_owned()))
            }
            result => Ok(result),
        }
    }

    pub fn time(&self) -> Time {
        Time(self.now().as_millisecond())
    }

    pub fn new_id(&self) -> Result<Id> {
        Ok(Id(self.next_number()?))
    }

    /// Changes a record that must exist.
    pub(crate) fn update<T: Record>(&self, Id(number): Id, change: impl FnOnce(&mut T)) -> Result<Arc<T>> {
        let mut record =
            T::clone(&*self.get(number)?.ok_or_else(|| broken(format!("{} lacks {}", T::TABLE, Id(number))))?);
        change(&mut record);
        Ok(self.put(record)?)
    }

    /// Logs a step with the movements so far. Only a commitment to `detail` goes into the log. Returns the entry's index.
    pub(crate) fn note<B: Body + Send + 'static>(
        &mut self,
        kind: fn(Step) -> B,
        trail: &mut Trail,
        (step, actor): (&str, &str),
        mut facts: Value,
        detail: Option<Vec<u8>>,
    ) -> Result<u64> {
        if !self.moves.is_empty() {
            facts["moves"] = std::mem::take(&mut self.moves).into();
        }
        let detail = detail.map(|data| Content { part: Part::Detail, salt: random(), data });
        let body = Step {
            step: step.to_owned(),
            actor: actor.to_owned(),
            facts: Some(facts),
            detail_hash: detail.as_ref().map(Content::commitment),
        };
        Ok(self.tx.extend(trail, kind(body), Vec::from_iter(detail)))
    }

    /// Logs a change of the registry, as a trace of its own.
    pub fn register_step(&mut self, step: &str, caller: &Caller, note: &str, mut facts: Value) -> Result<()> {
        facts["note"] = json!(note);
        self.note(Registration, &mut Trail::start(), (step, &caller.name()), facts, None).map(drop)
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(broken)
}

/// Logs a verdict with commitments to its case and report, from which it can be replayed.
pub fn record_verdict(tx: &mut Tx, trail: &mut Trail, case: &Case, report: &Report) -> Result<()> {
    /// The models' scores are kept with the report, so that the verdict replays on any processor.
    #[derive(serde::Serialize)]
    struct StoredReport<'a> {
        #[serde(flatten)]
        report: &'a Report,
        #[serde(skip_serializing_if = "Option::is_none")]
        score_log: Option<&'a ScoreLog>,
    }
    let model_digest = report.score_log.model_digest();
    let stored = StoredReport { report, score_log: model_digest.is_some().then_some(&report.score_log) };
    let content = |part, data| Content { part, salt: random(), data };
    let (case, findings) = (content(Part::Case, to_json(case)?), content(Part::Report, to_json(&stored)?));
    let verdict = Verdict {
        verdict: report.verdict.to_string(),
        standings: report.standings(),
        case_hash: case.commitment(),
        report_hash: findings.commitment(),
        verifier: nexus_verify::VERIFIER.to_owned(),
        model_digest,
    };
    tx.extend(trail, verdict, vec![case, findings]);
    Ok(())
}
