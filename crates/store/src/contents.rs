//! The content behind commitments: encrypted, outside the tree, and erasable.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use nexus_evidence::body::Erasure;
use nexus_evidence::{Content, Digest, Entry};
use serde_json::Value;

use crate::{Error, Log, Logged, Result, Store, Tx};

const NONCE_BYTES: usize = 24;

impl Tx<'_> {
    /// A new key is made only while nothing is encrypted with an old one.
    fn first_content_key(&self) -> Result<Digest> {
        match self.value::<i64>("SELECT 1 FROM contents LIMIT 1", [])? {
            None => self.home.ensure_content_key(),
            Some(_) => self.home.content_key().map_err(|cause| {
                Error::Refused(format!("{cause}. Restore it, or give up the content with `nexus log erase --before`"))
            }),
        }
    }

    /// Keeps the content behind one of an entry's commitments.
    pub fn keep(&mut self, entry: &Logged, content: &Content) -> Result<()> {
        let key = self.head.content_key.map_or_else(|| self.first_content_key(), Ok)?;
        self.head.content_key = Some(key);
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let plain = Payload { msg: &[&content.salt.0[..], &content.data].concat(), aad: &entry.leaf.0 };
        let sealed = XChaCha20Poly1305::new(&key.0.into()).encrypt(&nonce.into(), plain);
        let sealed = sealed.map_err(|_| Error::Refused("the content is too long to encrypt".to_owned()))?;
        let part = serde_json::json!(content.part);
        let row = (entry.index.cast_signed(), part.as_str(), [&nonce[..], &sealed].concat());
        self.execute("INSERT INTO contents VALUES (?, ?, ?)", row).map(drop)
    }
}

impl Log<'_> {
    /// The content that is kept for an entry.
    pub fn contents(&self, entry: &Entry) -> Result<Vec<Content>> {
        self.rows("SELECT part, sealed FROM contents WHERE position = ?", [entry.index.cast_signed()], |row| {
            let (part, sealed): (String, Vec<u8>) = (row.get(0)?, row.get(1)?);
            let (cipher, leaf) = (XChaCha20Poly1305::new(&self.home.content_key()?.0.into()), entry.hash()?);
            let open = || {
                let (nonce, sealed) = sealed.split_first_chunk::<NONCE_BYTES>()?;
                let plain = cipher.decrypt(nonce.into(), Payload { msg: sealed, aad: &leaf.0 }).ok()?;
                let (salt, data) = plain.split_first_chunk()?;
                Some(Content {
                    part: serde_json::from_value(Value::String(part)).ok()?,
                    salt: Digest(*salt),
                    data: data.to_vec(),
                })
            };
            open().ok_or_else(|| Error::Damaged(format!("the content of entry {} cannot be decrypted", entry.index)))
        })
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
        // Until the write-ahead log is emptied, it has the old pages.
        match self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            true => {
                Err(Error::Database("a reader still holds the erased pages; erase again when it is done".to_owned()))
            }
            false => Ok(erased),
        }
    }

    /// The traces that have content from before `time`.
    pub fn traces_with_content(&mut self, before: jiff::Timestamp) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT trace_id FROM contents JOIN entries USING (position) WHERE time < ?";
        self.read(|log| log.rows(sql, [before.as_millisecond()], |row| Ok(row.get(0)?)))
    }
}
