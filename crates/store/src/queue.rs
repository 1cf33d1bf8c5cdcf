//! Entries that take their place in the log at once, and are signed on another thread while their transaction goes on.

use std::sync::{Arc, LazyLock, mpsc};
use std::thread;

use nexus_evidence::body::Body;
use nexus_evidence::{Content, Digest, Envelope, Role, Version};

use crate::contents::CONTENTS;
use crate::tx::ENTRIES;
use crate::{Error, Log, Result, Tx, new_trace_id};

/// The most traces whose last entry is remembered.
const REMEMBERED: usize = 8_192;
/// Waking the signer's thread costs about as much as a signature, so it gets this many at a time.
const SIGNED_TOGETHER: usize = 8;

/// Signed by whichever thread comes to it first.
pub(crate) type Signing = Arc<LazyLock<Result<Envelope>, Box<dyn FnOnce() -> Result<Envelope> + Send>>>;

/// A trace in which each entry has the one before it as its parent.
#[derive(Clone, Debug)]
pub struct Trail {
    /// Its id.
    pub trace_id: String,
    is_empty: bool,
}

impl Trail {
    /// A new one.
    pub fn start() -> Self {
        Self::start_as(new_trace_id())
    }

    /// A new one, under an id that has been made for it.
    pub fn start_as(trace_id: String) -> Self {
        Self { trace_id, is_empty: true }
    }

    /// One that has entries.
    pub fn resume(trace_id: String) -> Self {
        Self { trace_id, is_empty: false }
    }
}

#[derive(Clone)]
pub(crate) struct Queued {
    index: u64,
    is_first: bool,
    envelope: Signing,
    contents: Vec<Content>,
}

/// Starts a thread that signs what it is sent, and ends with the sender.
pub(crate) fn spawn_signer() -> mpsc::Sender<Vec<Signing>> {
    let (sender, receiver) = mpsc::channel::<Vec<Signing>>();
    thread::spawn(move || receiver.iter().flatten().for_each(|envelope| _ = LazyLock::force(&envelope)));
    sender
}

impl Tx<'_> {
    /// Adds a statement to a trail, signed with the log's key, and keeps its contents. Returns its index. Until the
    /// transaction ends, only [`contents_at`](Log::contents_at) is sure to see it.
    pub fn extend(&mut self, trail: &mut Trail, body: impl Body + Send + 'static, contents: Vec<Content>) -> u64 {
        let (trace_id, time, signer) = (trail.trace_id.clone(), self.now(), self.signer().clone());
        let sign = move || Ok(Envelope::sign(Version::Nexus, &trace_id, time, &body, &[(Role::Proxy, &signer)])?);
        let envelope: Signing = Arc::new(LazyLock::new(Box::new(sign)));
        let (index, mut cache) = (self.next_index(), self.cache.borrow_mut());
        cache.queue.push(Queued { index, is_first: std::mem::take(&mut trail.is_empty), envelope, contents });
        if let Some(signing) = &self.signing
            && let Some(newest) =
                cache.queue.chunks(SIGNED_TOGETHER).last().filter(|newest| newest.len() == SIGNED_TOGETHER)
        {
            _ = signing.send(newest.iter().map(|queued| queued.envelope.clone()).collect());
        }
        index
    }

    /// The hash of a trail's last entry. This waits for every signature so far.
    pub fn last_leaf(&mut self, trail: &Trail) -> Result<Option<Digest>> {
        self.append_queue()?;
        self.last_appended(&trail.trace_id)
    }

    pub(crate) fn next_index(&self) -> u64 {
        self.head.frontier.size() + self.cache.borrow().queue.len() as u64
    }

    pub(crate) fn append_queue(&mut self) -> Result<()> {
        let queue = self.cache.borrow_mut().take_queue();
        // Not later, since the database has none of these entries until the end.
        if self.head.last_leaves.len() >= REMEMBERED {
            self.head.last_leaves.clear();
        }
        let (mut entry_rows, mut content_rows) = (Vec::new(), Vec::new());
        let mut unsigned = queue.iter().rev();
        for Queued { is_first, envelope, contents, .. } in &queue {
            // Rather than wait for the other thread, this one signs from the far end.
            while LazyLock::get(envelope).is_none() {
                LazyLock::force(unsigned.next().map_or(envelope, |last| &last.envelope));
            }
            let envelope = LazyLock::force(envelope).clone()?;
            let parent = if *is_first { None } else { self.last_appended(&envelope.header.trace_id)? };
            let (logged, row) = self.place(envelope, Vec::from_iter(parent))?;
            entry_rows.push(row);
            for content in contents {
                content_rows.push(self.sealed_row(&logged, content)?);
            }
            self.head.last_leaves.insert(logged.envelope.header.trace_id, logged.leaf);
        }
        self.db.insert(&ENTRIES, entry_rows)?;
        self.db.insert(&CONTENTS, content_rows)
    }

    fn last_appended(&self, trace_id: &str) -> Result<Option<Digest>> {
        if let Some(leaf) = self.head.last_leaves.get(trace_id) {
            return Ok(Some(*leaf));
        }
        // Without the `+ 0`, PostgreSQL may walk back through the whole log rather than sort a short trace.
        let sql = "SELECT hashes FROM entries WHERE trace_id = ? ORDER BY position + 0 DESC LIMIT 1";
        Ok(self.value::<Vec<u8>>(sql, [trace_id])?.and_then(|hashes| hashes.first_chunk().copied()).map(Digest))
    }
}

impl Log<'_> {
    /// The content that is kept for the entry at `index`.
    pub fn contents_at(&self, index: u64) -> Result<Vec<Content>> {
        if let Some(queued) = self.cache.borrow().queue.iter().find(|queued| queued.index == index) {
            return Ok(queued.contents.clone());
        }
        match self.entry(index)? {
            Some(entry) => self.contents(&entry),
            None if index < self.pruned()?.before_index => Ok(Vec::new()),
            None => Err(Error::Damaged(format!("entry {index} is missing"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use nexus_evidence::Part;
    use nexus_evidence::body::{Settlement, Step};

    use super::*;
    use crate::{Store, Writer, random};

    fn step(name: &str) -> Settlement {
        Settlement(Step { step: name.to_owned(), actor: "shop".to_owned(), facts: None, detail_hash: None })
    }

    #[tokio::test]
    async fn a_trail_is_one_chain_whoever_adds_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let writer = Writer::spawn(Store::open(folder.path()).unwrap()).unwrap();
        let (mut trail, indexes) = writer
            .write(|tx| {
                let (mut trail, data) = (Trail::start(), b"words".to_vec());
                let first =
                    tx.extend(&mut trail, step("a"), vec![Content { part: Part::Detail, salt: random(), data }]);
                assert_eq!(tx.contents_at(first)?[0].data, b"words");
                tx.extend(&mut Trail::start(), step("elsewhere"), Vec::new());
                let second = tx.extend(&mut trail, step("b"), Vec::new());
                let direct = tx.record(&trail.trace_id, &step("direct"), &[])?.index;
                let third = tx.extend(&mut trail, step("c"), Vec::new());
                Ok((trail, vec![first, second, direct, third]))
            })
            .await
            .unwrap();
        assert_eq!(indexes, [0, 2, 3, 4]);

        let mut other = Store::open(folder.path()).unwrap();
        let undone =
            other.write(|tx| Err::<(), _>(Error::Refused(tx.extend(&mut trail, step("x"), Vec::new()).to_string())));
        assert!(undone.is_err());
        other.write(|tx| Ok::<_, Error>(tx.extend(&mut trail, step("d"), Vec::new()))).unwrap();
        let trace_id = trail.trace_id.clone();
        writer.write(move |tx| Ok(tx.extend(&mut trail, step("e"), Vec::new()))).await.unwrap();

        let (entries, kept) = other.read(|log| Ok::<_, Error>((log.trace(&trace_id)?, log.contents_at(0)?))).unwrap();
        let after = |at: usize| vec![entries[at].hash().unwrap()];
        let parents = Vec::from_iter(entries.iter().map(|entry| entry.parents.clone()));
        assert_eq!(parents, [vec![], after(0), vec![], after(2), after(3), after(4)]);
        assert_eq!(kept[0].data, b"words");
    }
}
