//! The entries that the network leaves in the log.

use std::marker::PhantomData;

use nexus_evidence::body::{Body, Kind, Registration, Verdict};
use nexus_evidence::{Content, Digest, Part};
use nexus_store::{Trail, Tx, random};
use nexus_verify::{Case, Report, ScoreLog};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Ledger;
use crate::money::TransferKind;
use crate::{Caller, Credits, Id, Result, Score, to_json};

/// The actor of the steps that the server takes by itself.
pub const SERVER: &str = "nexus";

/// What any reader of the log may know of a step. Free text never goes here.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consumer: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub providers: Vec<Provider>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review_id: Option<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paid: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slashed: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub escrows: Vec<Id>,
    /// A name or a verdict, for the entry's summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// Those of a change of the registry.
    #[serde(flatten)]
    pub others: Map<String, Value>,
}

impl Facts {
    pub fn of_request(request_id: &str) -> Self {
        Self { request_id: Some(request_id.to_owned()), ..Self::default() }
    }

    pub fn of_registry(name: &str, others: Value) -> Self {
        let others = if let Value::Object(members) = others { members } else { Map::new() };
        Self { note: Some(name.to_owned()), others, ..Self::default() }
    }
}

/// A provider that is asked, and whose price is reserved.
#[derive(Serialize, Deserialize)]
pub struct Provider {
    pub agent_id: Id,
    pub name: String,
    pub price: Credits,
}

#[derive(Serialize, Deserialize)]
pub struct Move {
    kind: MoveKind,
    party: String,
    party_id: Id,
    /// In millionths of a credit or of trust, which are spelled alike.
    amount: Credits,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum MoveKind {
    Trust,
    #[serde(untagged)]
    Credit(TransferKind),
}

/// An entry of the kind of `B`, with the members of a [`Step`](nexus_evidence::body::Step).
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct TypedStep<B> {
    step: String,
    actor: String,
    facts: Facts,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail_hash: Option<Digest>,
    #[serde(skip)]
    kind: PhantomData<B>,
}

impl<B: Body> Body for TypedStep<B> {
    const KIND: Kind = B::KIND;
}

/// One step, of which only a commitment to `detail` goes into the log.
pub struct Entry<'a> {
    pub trail: Trail,
    pub step: &'a str,
    pub actor: String,
    pub facts: Facts,
    pub detail: Option<Vec<u8>>,
}

impl Entry<'_> {
    /// Returns its index.
    fn append<B: Body + Send + 'static>(mut self, tx: &mut Tx) -> u64 {
        let detail = self.detail.map(|data| Content { part: Part::Detail, salt: random(), data });
        let body = TypedStep::<B> {
            step: self.step.to_owned(),
            actor: self.actor,
            facts: self.facts,
            detail_hash: detail.as_ref().map(Content::commitment),
            kind: PhantomData,
        };
        tx.extend(&mut self.trail, body, Vec::from_iter(detail))
    }
}

/// Free text as an entry's detail.
pub fn text(text: String) -> Option<Vec<u8>> {
    (!text.is_empty()).then(|| text.into_bytes())
}

impl Ledger<'_, '_> {
    /// Logs a step with the movements so far, and returns the entry's index.
    pub(super) fn log<B: Body + Send + 'static>(&mut self, mut entry: Entry) -> u64 {
        entry.facts.moves = std::mem::take(&mut self.moves);
        entry.append::<B>(self.tx)
    }

    pub(super) fn note_credit(&mut self, kind: TransferKind, party: Id, amount: Credits) -> Result<()> {
        self.note_move(MoveKind::Credit(kind), party, amount)
    }

    pub(super) fn note_trust(&mut self, party: Id, delta: Score) -> Result<()> {
        self.note_move(MoveKind::Trust, party, Credits(delta.0))
    }

    /// An entry states one sum for each party and kind.
    fn note_move(&mut self, kind: MoveKind, party_id: Id, amount: Credits) -> Result<()> {
        if let Some(earlier) = self.moves.iter_mut().find(|own| own.kind == kind && own.party_id == party_id) {
            earlier.amount = earlier.amount + amount;
        } else if amount != Credits::ZERO {
            let party = crate::money::Wallet::of(self.tx, party_id)?.agent_name.clone();
            self.moves.push(Move { kind, party, party_id, amount });
        }
        Ok(())
    }
}

/// Logs a change of the registry as a trace of its own. `name` is of what has changed.
pub fn record_registry_step(tx: &mut Tx, caller: &Caller, step: &str, name: &str, facts: Value) {
    let facts = Facts::of_registry(name, facts);
    Entry { trail: Trail::start(), step, actor: caller.name(), facts, detail: None }.append::<Registration>(tx);
}

/// Logs a verdict with commitments to its case and report, from which it can be replayed.
pub fn record_verdict(tx: &mut Tx, trail: &mut Trail, case: &Case, report: &Report) -> Result<()> {
    let (verdict, contents) = committed_verdict(case, report)?;
    tx.extend(trail, verdict, contents);
    Ok(())
}

/// A verdict as it is signed, and the case and report that it commits to.
pub fn committed_verdict(case: &Case, report: &Report) -> Result<(Verdict, Vec<Content>)> {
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
        calls: None,
    };
    Ok((verdict, vec![case, findings]))
}
