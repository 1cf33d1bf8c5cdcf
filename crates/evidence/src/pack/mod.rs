//! Dispute Packs: one trace with everything needed to check it offline.

mod check;
mod links;
pub mod period;
pub mod v05;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub use check::{Check, Outcome, Report, check, check_stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::key::message;
use crate::{Content, Digest, Entry, Envelope, Kid, Part, Result, Signer, invalid, json};

/// The value of `format` in our packs.
pub const FORMAT: &str = "nexus-pack-1";

/// A pack, without its seal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pack {
    /// [`FORMAT`].
    pub format: String,
    /// The trace.
    pub trace_id: String,
    /// The signed note that the proofs lead to.
    pub checkpoint: String,
    /// Every entry of the trace, in order.
    pub entries: Vec<Proven>,
    /// Every rotation and revocation, in order.
    pub key_history: Vec<Proven>,
    /// Outside records of a checkpoint that has all the entries.
    pub anchors: Vec<Anchored>,
    /// The content behind the commitments, if it is disclosed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disclosures: Vec<Disclosure>,
}

/// An entry with its inclusion proof.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proven {
    /// The entry.
    pub entry: Entry,
    /// The proof, from the leaf upward.
    pub proof: Vec<Digest>,
}

/// An earlier checkpoint that was recorded outside the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Anchored {
    /// Its signed note.
    pub checkpoint: String,
    /// The proof that the pack's tree extends it.
    pub proof: Vec<Digest>,
    /// Where it was recorded, for whoever can reach that service to check.
    pub anchor: Value,
}

impl Anchored {
    /// Whether it is a [`Cosignature`](crate::Cosignature), which needs no service to check.
    pub fn is_witness(&self) -> bool {
        self.anchor["kind"] == "witness"
    }
}

/// The content behind one commitment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disclosure {
    /// The index of the entry with the commitment.
    pub index: u64,
    /// Which commitment.
    pub part: Part,
    /// The salt.
    pub salt: Digest,
    /// The content. JSON is quoted too, so that no tool that rewrites the pack can round a number in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The content, if it is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
}

impl Disclosure {
    /// Discloses the content of the entry at `index`.
    pub fn new(index: u64, Content { part, salt, data }: Content) -> Self {
        match String::from_utf8(data) {
            Ok(text) => Self { index, part, salt, text: Some(text), base64: None },
            Err(bytes) => {
                Self { index, part, salt, text: None, base64: Some(BASE64_STANDARD.encode(bytes.as_bytes())) }
            }
        }
    }

    /// Fails unless it is the content that `envelope` commits to.
    fn check(&self, envelope: Option<&Envelope>) -> Result<()> {
        let committed = envelope.and_then(|envelope| self.part.commitment_in(envelope));
        let matches = committed == Some(self.content()?.commitment());
        require!(matches, "the content disclosed for entry {} is not what was signed", self.index);
        Ok(())
    }

    /// The content, decoded.
    pub fn content(&self) -> Result<Content> {
        let data = match (&self.text, &self.base64) {
            (Some(text), None) => Some(text.clone().into_bytes()),
            (None, Some(encoded)) => BASE64_STANDARD.decode(encoded).ok(),
            _ => None,
        };
        Ok(Content {
            part: self.part,
            salt: self.salt,
            data: data.ok_or_else(|| invalid("a disclosure is malformed"))?,
        })
    }
}

/// The log's signature on the rest of the pack, by which an entry that is left out shows.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Seal {
    kid: Kid,
    value: String,
}

fn sealed_bytes(format: &str, pack: &str) -> Result<Vec<u8>> {
    Ok(message(format, Digest::of(json::without(&json::exact(pack)?, &["seal"])?)))
}

/// The JSON object with its seal as one more member.
fn sealed(format: &str, object: &str, signer: &Signer) -> Result<String> {
    let seal = Seal { kid: signer.kid.clone(), value: signer.key.sign_base64(&sealed_bytes(format, object)?) };
    Ok(format!("{},\"seal\":{}}}", &object[..object.len() - 1], serde_json::to_string(&seal)?))
}

impl Pack {
    /// The finished pack, as one line of JSON.
    pub fn seal(&self, signer: &Signer) -> Result<String> {
        sealed(FORMAT, &serde_json::to_string(self)?, signer)
    }
}
