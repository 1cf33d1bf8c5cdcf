//! C2SP cosignatures, by which a witness says that it has seen no other history of a log.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::{Checkpoint, Digest, Kid, PublicKey, Result, Signer, invalid};

/// The signature type of `cosignature/v1` in a signed note.
const COSIGNATURE: u8 = 4;

/// A witness's record of a checkpoint, as a pack carries it among its anchors.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "witness")]
pub struct Cosignature {
    /// The witness's key, whose DID is its name in the line.
    pub kid: Kid,
    /// The signature line of the note.
    pub line: String,
}

fn key_id(kid: &Kid, key: &PublicKey) -> Vec<u8> {
    Digest::of_parts(&[kid.did().as_bytes(), b"\n", &[COSIGNATURE], key.as_bytes()]).0[..4].to_vec()
}

fn message(checkpoint: &Checkpoint, time: u64) -> String {
    format!("cosignature/v1\ntime {time}\n{}", checkpoint.text())
}

impl Cosignature {
    /// Cosigns a checkpoint at this time, in seconds since 1970.
    pub fn sign(checkpoint: &Checkpoint, time: u64, Signer { kid, key }: &Signer) -> Self {
        let signature =
            [&key_id(kid, &key.public())[..], &time.to_be_bytes(), &key.sign(message(checkpoint, time).as_bytes())]
                .concat();
        Self { kid: kid.clone(), line: format!("— {} {}\n", kid.did(), BASE64_STANDARD.encode(signature)) }
    }

    /// Checks it, and returns its time.
    pub fn verify(&self, checkpoint: &Checkpoint, key: &PublicKey) -> Result<u64> {
        let check = || {
            let bytes =
                BASE64_STANDARD.decode(self.line.strip_prefix(&format!("— {} ", self.kid.did()))?.trim_end()).ok()?;
            let (time, signature) = bytes.strip_prefix(&*key_id(&self.kid, key))?.split_first_chunk()?;
            let time = u64::from_be_bytes(*time);
            key.verifies(message(checkpoint, time).as_bytes(), signature).then_some(time)
        };
        check().ok_or_else(|| invalid(format!("the cosignature of {} does not match the checkpoint", self.kid)))
    }
}
