//! What leaves the log: checkpoints, their anchors, and packs.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, hash_map};

use nexus_evidence::body::{Kind, Verdict};
use nexus_evidence::pack::{Anchored, Disclosure, FORMAT, Pack, Proven};
use nexus_evidence::tree::{self, Claim, Node};
use nexus_evidence::{Checkpoint, Entry, KEYS_TRACE};
use serde_json::Value;

use crate::tx::Head;
use crate::{Error, Log, Result, Tx};

impl Log<'_> {
    /// The signed checkpoint, for someone else to keep. A log that is behind its high-water mark gives out none.
    pub fn publish(&self) -> Result<String> {
        self.signed_state()?;
        let note = self.note()?;
        self.check_high_water(&note)?;
        // A full or read-only disk must not keep evidence from being read.
        let mark = self.home.high_water_mark();
        _ = mark.raise(&note).and_then(|()| mark.sync());
        Ok(note)
    }

    /// Checks that the log, whose checkpoint is `now`, starts with the one that `earlier` signs.
    pub(crate) fn extends(&self, now: &Checkpoint, earlier: &Checkpoint) -> Result<()> {
        let fault = if earlier.origin != now.origin {
            format!("it is the log of {}, and the checkpoint is of {}", now.origin, earlier.origin)
        } else if earlier.size > now.size {
            format!("it was rolled back: it has {} entries, and it had {}", now.size, earlier.size)
        } else {
            let claim = Claim::Extends(earlier.size);
            if earlier.size == 0 || tree::check(claim, earlier.root, &self.prove(claim, now.size)?, now).is_ok() {
                return Ok(());
            }
            format!(
                "it was rolled back or rewritten: its first {} entries are not those that were signed",
                earlier.size
            )
        };
        Err(Error::Damaged(fault))
    }

    /// The sealed pack of a trace, with its content if `disclose` is set. `None` if there is no such trace.
    pub fn export(&self, trace_id: &str, disclose: bool) -> Result<Option<String>> {
        let entries = self.with_calls_judged(self.whole_trace(trace_id)?)?;
        let Some(last) = entries.last().map(|entry| entry.index) else { return Ok(None) };
        let head = Head::load(self, None)?;
        let (size, tree) = (head.frontier.size(), Checkpoint::read_unsigned(&head.note)?);
        let mut disclosures = Vec::new();
        for entry in entries.iter().filter(|_| disclose) {
            disclosures.extend(self.contents(entry)?.into_iter().map(|content| Disclosure::new(entry.index, content)));
        }
        // A trace's entries are close together, so their proofs share most nodes.
        let nodes = RefCell::new(HashMap::new());
        let node = |node: Node| match nodes.borrow_mut().entry((node.last_leaf, node.level)) {
            hash_map::Entry::Occupied(known) => Ok(*known.get()),
            hash_map::Entry::Vacant(new) => self.node(node).map(|hash| *new.insert(hash)),
        };
        let proven = |entry: Entry| {
            let (claim, proof) = (Claim::Includes(entry.index), tree::prove(Claim::Includes(entry.index), size, node)?);
            tree::check(claim, entry.hash()?, &proof, &tree).map_err(Error::damaged)?;
            Ok(Proven { entry, proof })
        };
        let pack = Pack {
            format: FORMAT.to_owned(),
            trace_id: trace_id.to_owned(),
            checkpoint: self.publish()?,
            entries: entries.into_iter().map(proven).collect::<Result<_>>()?,
            key_history: self.trace(KEYS_TRACE)?.into_iter().map(proven).collect::<Result<_>>()?,
            anchors: self.first_anchors_after(last, size)?,
            disclosures,
        };
        Ok(Some(pack.seal(&head.signer)?))
    }

    fn whole_trace(&self, trace_id: &str) -> Result<Vec<Entry>> {
        if self.is_archived(trace_id)? {
            return Err(Error::Refused(format!("entries of {trace_id} have moved to an archive pack")));
        }
        self.trace(trace_id)
    }

    /// Adds the calls that a verdict among `entries` rests on, each as far as it had come by then.
    fn with_calls_judged(&self, mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let mut judged = Vec::new();
        for entry in entries.iter().filter(|entry| entry.envelope.header.kind == Kind::Verdict) {
            let parents: HashSet<_> = entry.parents.iter().collect();
            for trace_id in entry.envelope.body::<Verdict>()?.calls.unwrap_or_default() {
                let mut call = self.whole_trace(&trace_id)?;
                let last = call.iter().rposition(|own| own.hash().is_ok_and(|hash| parents.contains(&hash)));
                let lost = || Error::Damaged(format!("a parent of entry {} is missing", entry.index));
                call.truncate(last.ok_or_else(lost)? + 1);
                judged.append(&mut call);
            }
        }
        entries.append(&mut judged);
        entries.sort_by_key(|entry| entry.index);
        Ok(entries)
    }

    /// For each service, the earliest anchor that has the entry at `index`.
    pub(crate) fn first_anchors_after(&self, index: u64, size: u64) -> Result<Vec<Anchored>> {
        // Steps from one service to the next along the index, without reading the anchors between.
        let sql = "WITH RECURSIVE services (name) AS (
                SELECT min(service) FROM anchors
                UNION ALL SELECT (SELECT min(service) FROM anchors WHERE service > name) FROM services WHERE name IS NOT NULL
            )
            SELECT size, checkpoint, anchor FROM services JOIN anchors ON service = name
                AND size = (SELECT min(size) FROM anchors WHERE service = name AND size > ?)";
        let anchored = |(earlier, checkpoint, anchor): (i64, _, String)| {
            let proof = self.prove(Claim::Extends(earlier.cast_unsigned()), size)?;
            Ok(Anchored { checkpoint, proof, anchor: serde_json::from_str(&anchor).map_err(Error::damaged)? })
        };
        self.rows(sql, [index.cast_signed()], |row| row.try_into())?.into_iter().map(anchored).collect()
    }

    /// Each service that has anchored or witnessed the log, with how many entries it has.
    pub fn anchors(&self) -> Result<Vec<(String, i64)>> {
        self.rows("SELECT service, max(size) FROM anchors GROUP BY service ORDER BY service", (), |row| row.try_into())
    }

    /// How many entries the latest anchor at this service has.
    pub fn anchored_size(&self, service: &str) -> Result<u64> {
        let size =
            self.value::<i64>("SELECT size FROM anchors WHERE service = ? ORDER BY size DESC LIMIT 1", [service])?;
        Ok(size.unwrap_or(0).cast_unsigned())
    }
}

impl Tx<'_> {
    /// Keeps a service's record of a checkpoint, for later packs.
    pub fn add_anchor(&self, service: &str, note: &str, anchor: &Value) -> Result<()> {
        let size = Checkpoint::read_unsigned(note)?.size.cast_signed();
        self.execute(
            "INSERT INTO anchors VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (service, size, note, anchor.to_string()),
        )
        .map(drop)
    }
}
