//! The content behind commitments: encrypted, outside the tree, and erasable.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use nexus_evidence::body::Erasure;
use nexus_evidence::{Content, Digest, Entry};
use serde_json::Value;

use crate::db::Db;
use crate::secrets::CONTENT_KEY;
use crate::{Error, Log, Logged, Result, Store, Tx, random};

const NONCE_BYTES: usize = 24;

impl Tx<'_> {
    /// A new key is made only while nothing is encrypted with an old one.
    fn first_content_key(&self) -> Result<Digest> {
        if !self.has_secret(CONTENT_KEY)? && self.value::<i64>("SELECT 1 FROM contents LIMIT 1", ())?.is_none() {
            self.add_secret(CONTENT_KEY, random())?;
        }
        self.secret(CONTENT_KEY).map_err(|cause| {
            Error::Refused(format!("{cause}. Restore it, or give up the content with `nexus log erase --before`"))
        })
    }

    /// The key that content is encrypted with.
    fn content_key(&mut self) -> Result<Digest> {
        let key = self.head.content_key.map_or_else(|| self.first_content_key(), Ok)?;
        Ok(*self.head.content_key.insert(key))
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
        let (sealed, part) = (
            self.seal(&[&content.salt.0[..], &content.data].concat(), &entry.leaf.0)?,
            serde_json::json!(content.part),
        );
        self.send("INSERT INTO contents VALUES (?, ?, ?)", (entry.index.cast_signed(), part.as_str(), sealed))
    }
}

fn open(key: Digest, sealed: &[u8], context: &[u8]) -> Option<Vec<u8>> {
    let (nonce, sealed) = sealed.split_first_chunk::<NONCE_BYTES>()?;
    XChaCha20Poly1305::new(&key.0.into()).decrypt(nonce.into(), Payload { msg: sealed, aad: context }).ok()
}

impl Log<'_> {
    /// The content that is kept for an entry.
    pub fn contents(&self, entry: &Entry) -> Result<Vec<Content>> {
        let content = |(part, sealed): (String, Vec<u8>)| {
            let content = open(self.secret(CONTENT_KEY)?, &sealed, &entry.hash()?.0).and_then(|plain| {
                let (salt, data) = plain.split_first_chunk()?;
                Some(Content {
                    part: serde_json::from_value(Value::String(part)).ok()?,
                    salt: Digest(*salt),
                    data: data.to_vec(),
                })
            });
            content.ok_or_else(|| Error::Damaged(format!("the content of entry {} cannot be decrypted", entry.index)))
        };
        let sql = "SELECT part, sealed FROM contents WHERE position = ? ORDER BY part";
        self.rows(sql, [entry.index.cast_signed()], |row| row.try_into())?.into_iter().map(content).collect()
    }
}

impl Store {
    /// Erases the content and salts of these traces, and logs that it did. Returns how many pieces went.
    pub fn erase(&mut self, trace_ids: &[String]) -> Result<usize> {
        let erased = self.write(|tx| {
            let mut erased = 0;
            for trace_id in trace_ids {
                let sql = "DELETE FROM contents WHERE position IN (SELECT position FROM entries WHERE trace_id = ?)";
                if let pieces @ 1.. = tx.execute(sql, [trace_id])? {
                    tx.record(trace_id, &Erasure { pieces: pieces as u32 }, &[])?;
                    erased += pieces;
                }
            }
            Ok::<_, Error>(erased)
        })?;
        let Db::Sqlite(connection) = &self.db else { return Ok(erased) };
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
        let sql = "SELECT DISTINCT trace_id FROM contents JOIN entries USING (position) WHERE time < ?";
        self.read(|log| log.rows(sql, [before.as_millisecond()], |row| row.get(0)))
    }
}
