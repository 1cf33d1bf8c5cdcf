//! Packs of version 0.5: checking them, and writing a trace as one for the callers that read no other.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Outcome, Report, links};
use crate::body::{Acceptance, Execution, Kind};
use crate::{Digest, Envelope, Result, Trust, Version, invalid, json};

/// A pack of version 0.5.
#[derive(Serialize, Deserialize)]
pub struct Pack {
    trace_id: Option<String>,
    /// A summary of each entry.
    pub records: Vec<Record>,
    entries: Vec<Entry>,
    #[serde(rename = "inclusionProofs")]
    proofs: Vec<Inclusion>,
}

/// A summary of an entry.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Record {
    trace_id: String,
    event_type: String,
    entry_id: u64,
    entry_hash: Digest,
    timestamp: String,
    batch_id: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    entry_id: u64,
    trace_id: String,
    event_type: String,
    prev_entry_hashes: Vec<Digest>,
    artifact: Envelope,
    entry_hash: Digest,
    batch_id: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Inclusion {
    entry_hash: Digest,
    proof: Vec<Step>,
    batch: Batch,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Batch {
    batch_id: u64,
    entry_hashes: Vec<Digest>,
    merkle_root: Digest,
    created_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchored_at: Option<String>,
}

/// One level of a proof.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    sibling: Digest,
    position: String,
}

/// The root of a batch, and the proof for its leaf at `index`.
pub fn prove(leaves: &[Digest], mut index: usize) -> Option<(Digest, Vec<Step>)> {
    leaves.get(index)?;
    let (mut level, mut proof) = (leaves.to_vec(), Vec::new());
    while level.len() > 1 {
        let position = if index.is_multiple_of(2) { "right" } else { "left" }.to_owned();
        proof.push(Step { sibling: *level.get(index ^ 1).unwrap_or(&level[index]), position });
        let parent =
            |pair: &[Digest]| Digest::of(format!(r#"{{"left":"{}","right":"{}"}}"#, pair[0], pair[pair.len() - 1]));
        (level, index) = (level.chunks(2).map(parent).collect(), index / 2);
    }
    Some((level[0], proof))
}

fn event_type(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Intent => Some("INTENT_RECORD"),
        Kind::Acceptance => Some("ACCEPTANCE_RECORD"),
        Kind::Execution => Some("EXECUTION_RECORD"),
        Kind::Provenance => Some("PROVENANCE_RECORD"),
        _ => None,
    }
}

/// The intent that an acceptance or execution answers, whose entry is its one parent.
fn intent_of(envelope: &Envelope) -> Result<Option<Digest>> {
    Ok(match envelope.header.kind {
        Kind::Acceptance => Some(envelope.body::<Acceptance>()?.intent_hash),
        Kind::Execution => Some(envelope.body::<Execution>()?.intent_hash),
        _ => None,
    })
}

impl Entry {
    fn computed_hash(&self) -> Result<Digest> {
        Ok(Digest::of(json::rounded(&json::without(&serde_json::to_string(self)?, &["entry_hash", "batch_id"])?)?))
    }

    fn record(&self) -> Record {
        let Self { entry_id, entry_hash, batch_id, .. } = *self;
        let (trace_id, event_type) = (self.trace_id.clone(), self.event_type.clone());
        Record {
            trace_id,
            event_type,
            entry_id,
            entry_hash,
            timestamp: self.artifact.header.timestamp.clone(),
            batch_id,
        }
    }
}

impl Pack {
    /// The 0.5 envelopes among a trace's entries. Each is a batch of its own.
    pub fn of_trace(trace_id: &str, entries: &[crate::Entry]) -> Result<Self> {
        let mut pack =
            Self { trace_id: Some(trace_id.to_owned()), records: Vec::new(), entries: Vec::new(), proofs: Vec::new() };
        let mut intents = HashMap::new();
        for crate::Entry { envelope, index, time, .. } in entries {
            let Some(event_type) = event_type(envelope.header.kind).filter(|_| envelope.header.version == Version::V05)
            else {
                continue;
            };
            let id = index + 1;
            let mut entry = Entry {
                entry_id: id,
                trace_id: trace_id.to_owned(),
                event_type: event_type.to_owned(),
                prev_entry_hashes: intent_of(envelope)?
                    .and_then(|hash| intents.get(&hash).copied())
                    .into_iter()
                    .collect(),
                artifact: envelope.clone(),
                entry_hash: Digest([0; 32]),
                batch_id: Some(id),
            };
            let entry_hash = entry.computed_hash()?;
            entry.entry_hash = entry_hash;
            intents.insert(envelope.hash, entry_hash);
            let batch = Batch {
                batch_id: id,
                entry_hashes: vec![entry_hash],
                merkle_root: entry_hash,
                created_at: time.clone(),
                anchored_at: None,
            };
            pack.proofs.push(Inclusion { entry_hash, proof: Vec::new(), batch });
            pack.records.push(entry.record());
            pack.entries.push(entry);
        }
        Ok(pack)
    }

    fn check_entries(&self) -> Result<String> {
        let first = self.entries.first().ok_or_else(|| invalid("the pack has no entries"))?;
        let trace_id = self.trace_id.as_ref().unwrap_or(&first.trace_id);
        require!(self.entries.is_sorted_by(|a, b| a.entry_id < b.entry_id), "the entries are out of order");
        require!(
            self.entries.iter().map(Entry::record).collect::<Vec<_>>() == self.records,
            "the records do not match the entries"
        );
        let mut earlier = HashMap::new();
        for entry in &self.entries {
            let (id, header) = (entry.entry_id, &entry.artifact.header);
            require!(entry.computed_hash()? == entry.entry_hash, "entry {id} does not match its hash");
            require!(entry.trace_id == *trace_id && header.trace_id == *trace_id, "entry {id} is of another trace");
            // Else one of our envelopes could be passed off without the log around it.
            let is_as_typed = event_type(header.kind) == Some(&entry.event_type) && header.version == Version::V05;
            require!(is_as_typed, "entry {id} does not hold a 0.5 envelope of its type");
            let parents: Option<Vec<Digest>> =
                entry.prev_entry_hashes.iter().map(|hash| earlier.get(hash).copied()).collect();
            let intent = intent_of(&entry.artifact)?;
            require!(
                parents.is_some_and(|parents| intent.is_none_or(|intent| parents == [intent])),
                "the parent of entry {id} is missing"
            );
            earlier.insert(entry.entry_hash, entry.artifact.hash);
        }
        Ok(format!("every entry is of {trace_id}, matches its hash and follows its parent"))
    }

    fn check_proofs(&self) -> Result<String> {
        let proofs: HashMap<_, _> = self.proofs.iter().map(|inclusion| (inclusion.entry_hash, inclusion)).collect();
        let mut batches = HashMap::new();
        for Entry { entry_id: id, entry_hash, batch_id, .. } in &self.entries {
            let Inclusion { proof, batch, .. } =
                proofs.get(entry_hash).ok_or_else(|| invalid(format!("entry {id} has no proof")))?;
            let expected = batch
                .entry_hashes
                .iter()
                .position(|leaf| leaf == entry_hash)
                .and_then(|at| prove(&batch.entry_hashes, at));
            let holds = expected.is_some_and(|(root, steps)| root == batch.merkle_root && steps == *proof);
            require!(
                holds && *batch_id == Some(batch.batch_id),
                "the proof of entry {id} does not lead to its batch's root"
            );
            require!(
                *batches.entry(batch.batch_id).or_insert(batch) == batch,
                "batch {} is given in two forms",
                batch.batch_id
            );
            let is_placeholder =
                batch.anchored_at.as_ref().is_none_or(|anchor| *anchor == format!("0x{}", batch.merkle_root));
            require!(is_placeholder, "batch {} claims an anchor that names no chain", batch.batch_id);
        }
        require!(self.proofs.len() == self.entries.len(), "there is a proof for an entry that was left out");
        Ok("every entry is in its batch".to_owned())
    }
}

pub(super) fn check(text: &str, trust: &Trust, report: &mut Report) -> Option<()> {
    let read = json::exact(text).map_err(Into::into).and_then(|_| Ok(serde_json::from_str::<Pack>(text)?));
    let pack = report.need("format", read, |_| "version 0.5".to_owned())?;
    report.envelopes = pack.entries.iter().map(|entry| entry.artifact.clone()).collect();
    report.add("trace", pack.check_entries());
    report.add("inclusion", pack.check_proofs());
    let signed = report.envelopes.iter().try_for_each(|envelope| envelope.verify(|kid| trust.key(kid)).map(drop));
    report.add("signatures", signed.map(|()| "every envelope is signed by trusted keys".to_owned()));
    report.add("links", links::check(&report.envelopes));
    let detail = "0.5 signs no root and anchors none, so a later entry may have been left out".to_owned();
    report.checks.push(super::Check { name: "completeness", status: Outcome::Unchecked, detail });
    Some(())
}
