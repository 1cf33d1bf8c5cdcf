//! Hashes of syntax. They guard against accidents, not attackers, so they are fast ones.

use std::fmt;
use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// 64 bits, shown as hex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hash(pub u64);

impl Hash {
    /// The hash of some bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64(bytes.as_ref()))
    }

    /// This, then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self(xxh3_64_with_seed(&next.0.to_le_bytes(), self.0))
    }

    /// These in this order.
    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self(1), Self::then)
    }

    /// These in any order.
    pub(crate) fn set(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(2).then(Self(parts.into_iter().fold(0, |sum, part| sum.wrapping_add(Self(3).then(part).0))))
    }

    /// The hash of anything that the standard library can hash.
    pub fn value(value: impl std::hash::Hash) -> Self {
        let mut hasher = Self(4);
        value.hash(&mut hasher);
        hasher
    }
}

impl Hasher for Hash {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
