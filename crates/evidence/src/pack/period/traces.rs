//! Sorts a stream of entries into traces, and checks each once it is over, so that memory does not grow with the stream.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::body::Kind;
use crate::calls::{self, Call};
use crate::pack::links;
use crate::{Digest, Entry, Result, invalid};

/// A trace with no open call is kept while this many others begin, since an acknowledgement or a round may follow.
const RECENT_TRACES: usize = 4_096;

pub(super) struct Traces<'a> {
    did: &'a str,
    entries: HashMap<String, Vec<Entry>>,
    recent: VecDeque<String>,
    /// The traces that are no longer recent, but have a call that is still open.
    lingering: HashSet<String>,
    /// How many entries follow from one that is not at hand.
    pub unlinked: u64,
}

/// Whether entries of this kind belong to a call.
fn is_of_call(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Intent | Hold | Consent | Acceptance | Execution | Acknowledgement | Provenance | CoSignature | Denial
    )
}

impl<'a> Traces<'a> {
    pub fn new(did: &'a str) -> Self {
        Self { did, entries: HashMap::new(), recent: VecDeque::new(), lingering: HashSet::new(), unlinked: 0 }
    }

    /// Takes in the next entry, and gives `visit` the calls that are over.
    pub fn add(&mut self, entry: Entry, visit: &mut dyn FnMut(Call)) -> Result<()> {
        if !is_of_call(entry.envelope.header.kind) {
            return Ok(());
        }
        let trace_id = entry.envelope.header.trace_id.clone();
        let is_new = !self.entries.contains_key(&trace_id);
        self.entries.entry(trace_id.clone()).or_default().push(entry);
        if is_new || self.lingering.remove(&trace_id) {
            self.recent.push_back(trace_id);
        }
        if self.recent.len() > RECENT_TRACES
            && let Some(oldest) = self.recent.pop_front()
        {
            let calls = calls::of_trace(&self.entries[&oldest], self.did)?;
            if calls.iter().any(|call| call.outcome.is_open()) {
                self.lingering.insert(oldest);
            } else {
                self.end(&oldest, calls, visit)?;
            }
        }
        Ok(())
    }

    /// Checks the traces that are left.
    pub fn finish(&mut self, visit: &mut dyn FnMut(Call)) -> Result<()> {
        for trace_id in std::mem::take(&mut self.lingering).into_iter().chain(std::mem::take(&mut self.recent)) {
            let calls = calls::of_trace(&self.entries[&trace_id], self.did)?;
            self.end(&trace_id, calls, visit)?;
        }
        Ok(())
    }

    fn end(&mut self, trace_id: &str, calls: Vec<Call>, visit: &mut dyn FnMut(Call)) -> Result<()> {
        let entries = self.entries.remove(trace_id).unwrap_or_default();
        let mut leaves: HashSet<Digest> = HashSet::new();
        let mut linked = Vec::new();
        for entry in &entries {
            if entry.parents.iter().all(|parent| leaves.contains(parent)) {
                leaves.insert(entry.hash()?);
                linked.push(&entry.envelope);
            } else {
                self.unlinked += 1;
            }
        }
        links::check(linked).map_err(|fault| invalid(format!("in {trace_id}, {fault}")))?;
        calls.into_iter().for_each(visit);
        Ok(())
    }
}
