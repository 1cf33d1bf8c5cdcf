//! The content behind commitments: encrypted, outside the tree, and erasable.

use std::collections::HashMap;

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use nexus_evidence::body::Erasure;
use nexus_evidence::{Content, Digest, Entry};
use rusqlite::types::Value as SqlValue;
use serde_json::Value;

use crate::bulk::{KEYS, key_list};
use crate::db::{Engine, Insert, Row};
use crate::secrets::CONTENT_KEY;
use crate::{Error, Log, Logged, Result, Store, Tx, random};

const NONCE_BYTES: usize = 24;
pub(crate) const CONTENTS: Insert = Insert {
    table: "contents",
    columns: &[("position", "bigint"), ("part", "text"), ("sealed", "bytea")],
    on_conflict: "",
};

/// The row at this position, which no entry has, is sealed with the content key. It shows that there is such a key, and
/// which, even when all that was sealed is outside this table.
const KEY_CHECK_POSITION: i64 = -1;
const KEY_CHECK_CONTEXT: [u8; 32] = [0; 32];

impl Tx<'_> {
    /// The key that content is encrypted with. A new one is made only while nothing is encrypted with an old one.
    fn content_key(&mut self) -> Result<Digest> {
        if let Some(key) = self.head.content_key {
            return Ok(key);
        }
        let key = match self.checked_content_key()? {
            Some(key) => key,
            None => {
                let key = random();
                self.add_secret(CONTENT_KEY, key)?;
                key
            }
        };
        self.head.content_key = Some(key);
        let key_check = self.seal(&[], &KEY_CHECK_CONTEXT)?;
        self.send("INSERT INTO contents VALUES (?, 'key', ?) ON CONFLICT DO NOTHING", (KEY_CHECK_POSITION, key_check))?;
        Ok(key)
    }

    /// Encrypts something that will only be opened together with `context`.
    pub fn seal(&mut self, plain: &[u8], context: &[u8]) -> Result<Vec<u8>> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let sealed = XChaCha20Poly1305::new(&self.content_key()?.0.into())
            .encrypt(&nonce.into(), Payload { msg: plain, aad: context });
        Ok([&nonce[..], &sealed.map_err(|_| Error::Refused("the content is too long to encrypt".to_owned()))?].concat())
    }

    /// Opens what [`seal`](Self::seal) made.
    pub fn unseal(&mut self, sealed: &[u8], context: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(open(self.content_key()?, sealed, context))
    }

    /// Keeps the content behind one of an entry's commitments.
    pub fn keep(&mut self, entry: &Logged, content: &Content) -> Result<()> {
        let row = self.sealed_row(entry, content)?;
        self.db.insert(&CONTENTS, vec![row])
    }

    pub(crate) fn sealed_row(&mut self, entry: &Logged, content: &Content) -> Result<Vec<SqlValue>> {
        let sealed = self.seal(&[&content.salt.0[..], &content.data].concat(), &entry.leaf.0)?;
        let part = serde_json::json!(content.part).as_str().map(str::to_owned);
        Ok(vec![entry.index.cast_signed().into(), part.into(), sealed.into()])
    }
}

impl Tx<'_> {
    /// Erases the content of a few traces. Only counting it waits for the database.
    fn erase(&mut self, trace_ids: &[String]) -> Result<usize> {
        let sql = format!(
            "SELECT trace_id, count(*) FROM entries CROSS JOIN contents
             WHERE contents.position = entries.position AND trace_id IN {} GROUP BY trace_id",
            key_list()
        );
        let counts: Vec<(String, i64)> = self.rows_of_keys(&sql, trace_ids, |row| row.try_into())?;
        let mut counts: HashMap<String, i64> = counts.into_iter().collect();
        let mut erased = 0;
        for trace_id in trace_ids {
            let pieces = counts.remove(trace_id).unwrap_or(0);
            if pieces > 0 || self.has_lost_content(trace_id)? {
                let sql = "DELETE FROM contents WHERE position IN (SELECT position FROM entries WHERE trace_id = ?)";
                self.send(sql, [trace_id])?;
                self.record(trace_id, &Erasure { pieces: pieces as u32 }, &[])?;
                erased += pieces as usize;
            }
        }
        Ok(erased)
    }
}

fn open(key: Digest, sealed: &[u8], context: &[u8]) -> Option<Vec<u8>> {
    let (nonce, sealed) = sealed.split_first_chunk::<NONCE_BYTES>()?;
    XChaCha20Poly1305::new(&key.0.into()).decrypt(nonce.into(), Payload { msg: sealed, aad: context }).ok()
}

fn open_content(key: Digest, part: String, sealed: &[u8], leaf: &Digest) -> Option<Content> {
    let plain = open(key, sealed, &leaf.0)?;
    let (salt, data) = plain.split_first_chunk()?;
    Some(Content { part: serde_json::from_value(Value::String(part)).ok()?, salt: Digest(*salt), data: data.to_vec() })
}

/// A row of `contents`.
type Piece = (i64, String, Vec<u8>);

/// The start of a query for each piece of content, with its entry's hashes. The first of those is its context.
const SEALED_PIECES: &str = "SELECT position, sealed, hashes FROM contents LEFT JOIN entries USING (position)";

fn opens(key: Digest, piece: &Row) -> Result<bool> {
    let (_, sealed, hashes): (i64, Vec<u8>, Option<Vec<u8>>) = piece.try_into()?;
    let context = hashes.and_then(|hashes| hashes.first_chunk().copied()).unwrap_or(KEY_CHECK_CONTEXT);
    Ok(open(key, &sealed, &context).is_some())
}

impl Log<'_> {
    /// The content key, once it has opened something that was sealed. `None` if none has been needed yet.
    pub(crate) fn checked_content_key(&self) -> Result<Option<Digest>> {
        let lost = |cause: String| {
            Error::Refused(format!(
                "{cause}. Put it back from a backup, or give up all content with `nexus log erase --before 9999-01-01`"
            ))
        };
        if !self.has_secret(CONTENT_KEY)? {
            return match self.value::<i64>("SELECT 1 FROM contents LIMIT 1", ())? {
                Some(_) => Err(lost(format!("{} is missing", self.secret_name(CONTENT_KEY)))),
                None => Ok(None),
            };
        }
        let key = self.secret(CONTENT_KEY)?;
        let first = self.rows(&format!("{SEALED_PIECES} ORDER BY position LIMIT 1"), (), |piece| opens(key, piece))?;
        if first == [false] {
            return Err(lost(format!("{} is not the key of this log's content", self.secret_name(CONTENT_KEY))));
        }
        Ok(Some(key))
    }

    /// Decrypts every piece of content.
    pub(crate) fn check_contents(&self, key: Digest) -> Result<()> {
        self.db.each(SEALED_PIECES, &(), &mut |piece| {
            if opens(key, piece)? {
                return Ok(());
            }
            Err(Error::Damaged(format!(
                "the content of entry {} cannot be decrypted. `nexus log erase` with that entry's trace gives it up",
                piece.get::<i64>(0)?
            )))
        })
    }

    /// The content that is kept for an entry.
    pub fn contents(&self, entry: &Entry) -> Result<Vec<Content>> {
        let sql = "SELECT position, part, sealed FROM contents WHERE position = ? ORDER BY part";
        let pieces = self.rows(sql, [entry.index.cast_signed()], |row| row.try_into())?;
        let leaves = HashMap::from([(entry.index, entry.hash()?)]);
        Ok(self.decrypt(pieces, &leaves)?.remove(&entry.index).unwrap_or_default())
    }

    /// The content that is kept for several entries, by their indexes. `leaves` has each one's hash.
    pub fn contents_of(&self, leaves: &HashMap<u64, Digest>) -> Result<HashMap<u64, Vec<Content>>> {
        let positions: Vec<i64> = leaves.keys().map(|index| index.cast_signed()).collect();
        let sql = format!("SELECT position, part, sealed FROM contents WHERE position IN {} ORDER BY part", key_list());
        self.decrypt(self.rows_of_keys(&sql, &positions, |row| row.try_into())?, leaves)
    }

    fn decrypt(&self, pieces: Vec<Piece>, leaves: &HashMap<u64, Digest>) -> Result<HashMap<u64, Vec<Content>>> {
        let mut contents: HashMap<u64, Vec<Content>> = HashMap::new();
        if pieces.is_empty() {
            return Ok(contents);
        }
        let key = self.secret(CONTENT_KEY)?;
        for (position, part, sealed) in pieces {
            let index = position.cast_unsigned();
            let content = leaves.get(&index).and_then(|leaf| open_content(key, part, &sealed, leaf));
            let damaged = || Error::Damaged(format!("the content of entry {index} cannot be decrypted"));
            contents.entry(index).or_default().push(content.ok_or_else(damaged)?);
        }
        Ok(contents)
    }
}

impl Store {
    /// Erases the content and salts of these traces, and logs that it did. Returns how many pieces went.
    pub fn erase(&mut self, trace_ids: &[String]) -> Result<usize> {
        let erased = self.write(|tx| {
            let mut erased = 0;
            for some in trace_ids.chunks(KEYS) {
                erased += tx.erase(some)?;
            }
            // With the last of the content goes the need for a key that has been lost.
            if tx.value::<i64>("SELECT 1 FROM contents WHERE position >= 0 LIMIT 1", ())?.is_none()
                && tx.checked_content_key().is_err()
            {
                tx.execute("DELETE FROM contents", ())?;
            }
            Ok::<_, Error>(erased)
        })?;
        let Engine::Sqlite(connection) = &self.db.engine else { return Ok(erased) };
        // Until the write-ahead log is emptied, it has the old pages.
        match connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            true => {
                Err(Error::Database("a reader still holds the erased pages; erase again when it is done".to_owned()))
            }
            false => Ok(erased),
        }
    }

    /// The traces that have content from before `time`.
    pub fn traces_with_content(&mut self, before: jiff::Timestamp) -> Result<Vec<String>> {
        // CROSS JOIN has SQLite go through the content that is left, and not through every old entry.
        let sql = "SELECT DISTINCT trace_id FROM contents CROSS JOIN entries
            WHERE entries.position = contents.position AND time < ?";
        self.read(|log| log.rows(sql, [before.as_millisecond()], |row| row.get(0)))
    }
}
