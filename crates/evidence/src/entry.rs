//! One leaf of the log.

use serde::{Deserialize, Serialize};

use crate::{Digest, Envelope, Result, tree};

/// An envelope in its place in a log. The members are in canonical order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The statement.
    pub envelope: Envelope,
    /// Its position, from 0.
    pub index: u64,
    /// The leaf hashes of the entries that caused it.
    pub parents: Vec<Digest>,
    /// When it was logged, by the log's clock.
    pub time: String,
}

impl Entry {
    /// The leaf's bytes: the entry in canonical form.
    pub fn leaf(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }

    /// The RFC 6962 hash of the leaf.
    pub fn hash(&self) -> Result<Digest> {
        Ok(tree::leaf_hash(self.leaf()?.as_bytes()))
    }
}
