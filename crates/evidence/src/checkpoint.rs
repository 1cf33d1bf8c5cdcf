//! C2SP checkpoints: a tree's size and root in a signed note.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::{Digest, PublicKey, Result, SecretKey, invalid};

/// The signature type of Ed25519 in a signed note.
const ED25519: u8 = 1;

/// A log at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// The log's DID, which is also the name of its keys in the note.
    pub origin: String,
    /// The number of entries.
    pub size: u64,
    /// The root hash.
    pub root: Digest,
}

impl Checkpoint {
    /// The text that is signed, and that anchors commit to.
    pub fn text(&self) -> String {
        format!("{}\n{}\n{}\n", self.origin, self.size, BASE64_STANDARD.encode(self.root.0))
    }

    /// The signed note.
    pub fn sign(&self, key: &SecretKey) -> String {
        let text = self.text();
        let signature = [&self.key_id(&key.public())[..], &key.sign(text.as_bytes())].concat();
        format!("{text}\n— {} {}\n", self.origin, BASE64_STANDARD.encode(signature))
    }

    /// Reads a note without checking its signature.
    pub fn read_unsigned(note: &str) -> Result<Self> {
        let read = || {
            let mut lines = note.split('\n');
            let (origin, size, root) = (lines.next()?.to_owned(), lines.next()?.parse().ok()?, lines.next()?);
            let checkpoint = Self { origin, size, root: Digest(BASE64_STANDARD.decode(root).ok()?.try_into().ok()?) };
            note.starts_with(&(checkpoint.text() + "\n")).then_some(checkpoint)
        };
        read().ok_or_else(|| invalid("not a checkpoint"))
    }

    /// Reads a note that one of `keys` signed. Signatures by other keys, such as witnesses', are passed over.
    pub fn open(note: &str, keys: impl IntoIterator<Item = PublicKey>) -> Result<Self> {
        let checkpoint = Self::read_unsigned(note)?;
        let (text, prefix) = (checkpoint.text(), format!("— {} ", checkpoint.origin));
        let signs = |key: PublicKey| {
            let lines = note[text.len()..].split('\n').filter_map(|line| line.strip_prefix(&prefix));
            let mut signatures = lines.filter_map(|line| BASE64_STANDARD.decode(line).ok());
            let id = checkpoint.key_id(&key);
            signatures.any(|bytes| bytes.strip_prefix(&id).is_some_and(|bytes| key.verifies(text.as_bytes(), bytes)))
        };
        require!(keys.into_iter().any(signs), "the checkpoint is not signed by the log's key");
        Ok(checkpoint)
    }

    /// `key` as other tools for signed notes take it.
    pub fn verifier_key(&self, key: &PublicKey) -> String {
        let typed = BASE64_STANDARD.encode([&[ED25519][..], key.as_bytes()].concat());
        format!("{}+{}+{typed}", self.origin, hex::encode(self.key_id(key)))
    }

    fn key_id(&self, key: &PublicKey) -> [u8; 4] {
        let [a, b, c, d, ..] = Digest::of_parts(&[self.origin.as_bytes(), b"\n", &[ED25519], key.as_bytes()]).0;
        [a, b, c, d]
    }
}
