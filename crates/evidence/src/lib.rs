//! What a stranger can check: keys, signed envelopes, Merkle proofs, checkpoints and packs.
//!
//! Nothing here reads a clock, a random source or a disk. `docs/formats.md` specifies the bytes.

/// Returns [`Invalid`] with this message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Invalid(format!($($message)+)));
        }
    };
}

pub mod body;
pub mod calls;
mod checkpoint;
mod content;
mod credential;
mod digest;
mod entry;
mod envelope;
mod history;
pub mod json;
mod key;
pub mod pack;
pub mod summary;
pub mod tree;
mod witness;

pub use checkpoint::Checkpoint;
pub use content::{Content, Part};
pub use credential::Credential;
pub use digest::Digest;
pub use entry::Entry;
pub use envelope::{Envelope, Header, Role, Signature, Version, spell_time};
pub use history::{KEYS_TRACE, KeyHistory};
pub use key::{Kid, PublicKey, SecretKey, Signer, Trust};
pub use witness::Cosignature;

/// Why something is not the evidence that it claims to be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl From<serde_json::Error> for Invalid {
    fn from(cause: serde_json::Error) -> Self {
        Self(cause.to_string())
    }
}

/// A result that fails as [`Invalid`].
pub type Result<T> = std::result::Result<T, Invalid>;

fn invalid(message: impl Into<String>) -> Invalid {
    Invalid(message.into())
}
