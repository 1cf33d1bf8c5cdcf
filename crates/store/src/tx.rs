//! Appending to the log.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::mpsc::Sender;

use jiff::Timestamp;
use nexus_evidence::body::Body;
use nexus_evidence::calls::Call;
use nexus_evidence::tree::{self, Frontier};
use nexus_evidence::{Checkpoint, Digest, Entry, Envelope, KEYS_TRACE, KeyHistory, Role, Signer, Version, spell_time};
use rusqlite::types::Value;

use crate::db::Insert;
use crate::queue::Signing;
use crate::{Error, Log, Result};

pub(crate) const ENTRIES: Insert = Insert {
    table: "entries",
    columns: &[
        ("position", "bigint"),
        ("hashes", "bytea"),
        ("trace_id", "text"),
        ("time", "bigint"),
        ("kind", "text"),
        ("leaf", "text"),
        ("agent", "text"),
        ("tool", "text"),
    ],
    on_conflict: "",
};

/// The end of the log, checked against its signature, with the keys to go on from there.
pub(crate) struct Head {
    pub note: String,
    pub frontier: Frontier,
    pub history: KeyHistory,
    pub signer: Signer,
    pub content_key: Option<Digest>,
    /// The hash of the last entry of each recent trail.
    pub last_leaves: HashMap<String, Digest>,
}

impl Head {
    /// Damage is refused here, since the next checkpoint would otherwise sign it.
    pub fn load(log: &Log, last: Option<Self>) -> Result<Self> {
        let (history, frontier) = log.checked_end()?;
        let (kid, public) = history.current();
        let signer = match last {
            Some(last) if last.history.current() == (kid, public) => last.signer,
            _ => Signer { kid: kid.clone(), key: log.key(public)? },
        };
        Ok(Self { note: log.note()?, frontier, history, signer, content_key: None, last_leaves: HashMap::new() })
    }
}

impl Log<'_> {
    /// The log's keys and the edge of its tree, once those are found to be what its checkpoint signs.
    pub(crate) fn checked_end(&self) -> Result<(KeyHistory, Frontier)> {
        let (history, checkpoint) = self.signed_state()?;
        let frontier = Frontier::load(checkpoint.size, |node| self.node(node))?;
        // Without the order, PostgreSQL expects to meet such a row soon, and reads the whole table.
        let sql = "SELECT 1 FROM entries WHERE position >= ? ORDER BY position LIMIT 1";
        let beyond = self.value::<i64>(sql, [checkpoint.size.cast_signed()])?;
        if frontier.root() != checkpoint.root || beyond.is_some() {
            return Err(Error::damaged("its entries are not those that its checkpoint signs"));
        }
        Ok((history, frontier))
    }
}

/// A transaction. It reads as a [`Log`] that has its own changes.
pub struct Tx<'a> {
    log: Log<'a>,
    pub(crate) head: Head,
    pub(crate) signing: Option<Sender<Vec<Signing>>>,
    has_appended: bool,
    now: Timestamp,
}

/// An envelope that is in the log.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The envelope.
    pub envelope: Envelope,
    /// Its entry's index.
    pub index: u64,
    /// Its entry's hash, by which later entries name it as a parent.
    pub leaf: Digest,
}

impl TryFrom<Entry> for Logged {
    type Error = Error;

    fn try_from(entry: Entry) -> Result<Self> {
        Ok(Self { leaf: entry.hash()?, index: entry.index, envelope: entry.envelope })
    }
}

impl<'a> Deref for Tx<'a> {
    type Target = Log<'a>;

    fn deref(&self) -> &Log<'a> {
        &self.log
    }
}

impl<'a> Tx<'a> {
    pub(crate) fn begin(
        log: Log<'a>,
        last: Option<Head>,
        signing: Option<Sender<Vec<Signing>>>,
        clock: impl FnOnce() -> Timestamp,
    ) -> Result<Self> {
        let head = log.rows("SELECT checkpoint, version, serial FROM head", (), |row| row.try_into())?.pop();
        let (note, version, serial): (String, _, _) = head.ok_or_else(|| Error::damaged("it has no checkpoint"))?;
        log.cache.borrow_mut().head = Some((version, serial));
        let head = match last {
            Some(last) if last.note == note => last,
            _ => Head::load(&log, last)?,
        };
        Ok(Self { log, head, signing, has_appended: false, now: clock() })
    }

    pub(crate) fn finish(mut self) -> Result<Head> {
        self.save_records()?;
        self.append_queue()?;
        if self.has_appended {
            let Head { frontier, history, signer, .. } = &self.head;
            let checkpoint =
                Checkpoint { origin: history.did().to_owned(), size: frontier.size(), root: frontier.root() };
            self.head.note = checkpoint.sign(&signer.key);
            self.send("UPDATE head SET checkpoint = ?", [&self.head.note])?;
        }
        Ok(self.head)
    }

    /// The time of everything in this transaction.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// The log's current key.
    pub fn signer(&self) -> &Signer {
        &self.head.signer
    }

    /// The log's keys and revocations.
    pub fn history(&self) -> &KeyHistory {
        &self.head.history
    }

    /// Signs a statement with the log's key, and appends it.
    pub fn record(&mut self, trace_id: &str, body: &impl Body, parents: &[&Logged]) -> Result<Logged> {
        let envelope = Envelope::sign(Version::Nexus, trace_id, self.now, body, &[(Role::Proxy, self.signer())])?;
        self.append(envelope, parents)
    }

    /// Adds a project to the list. Returns whether it was new.
    pub fn add_project(&self, name: &str) -> Result<bool> {
        Ok(self.execute("INSERT INTO projects VALUES (?) ON CONFLICT DO NOTHING", [name])? > 0)
    }

    /// Appends an envelope that the caller has signed or checked.
    pub fn append(&mut self, envelope: Envelope, parents: &[&Logged]) -> Result<Logged> {
        self.append_queue()?;
        self.head.last_leaves.remove(&envelope.header.trace_id);
        let (logged, row) = self.place(envelope, parents.iter().map(|parent| parent.leaf).collect())?;
        self.db.insert(&ENTRIES, vec![row])?;
        Ok(logged)
    }

    /// Gives an envelope the next place in the tree, and returns it with the row that must then go into [`ENTRIES`].
    pub(crate) fn place(&mut self, envelope: Envelope, parents: Vec<Digest>) -> Result<(Logged, Vec<Value>)> {
        let index = self.head.frontier.size();
        let entry = Entry { envelope, index, parents, time: spell_time(self.now) };
        let (text, header) = (entry.leaf()?, &entry.envelope.header);
        if header.trace_id == KEYS_TRACE {
            self.head.history.apply(&entry)?;
        }
        let leaf = tree::leaf_hash(text.as_bytes());
        let hashes: Vec<u8> = self.head.frontier.push(leaf).iter().flat_map(|hash| hash.0).collect();
        let call = Call::begun_by(&entry, self.head.history.did());
        let (agent, tool) = call.map(|call| (call.agent, call.tool)).unzip();
        let row = vec![
            index.cast_signed().into(),
            hashes.into(),
            header.trace_id.clone().into(),
            self.now.as_millisecond().into(),
            header.kind.as_str().to_owned().into(),
            crate::leaf::abbreviate(&text).into(),
            agent.into(),
            tool.into(),
        ];
        self.has_appended = true;
        Ok((Logged { envelope: entry.envelope, index, leaf }, row))
    }
}
