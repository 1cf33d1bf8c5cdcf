//! Salted commitments. The log holds only these, and the content behind them is kept apart.

use serde::{Deserialize, Serialize};

use crate::{Digest, Envelope, json};

/// Which of an envelope's commitments a piece of content is behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// A call's arguments.
    Arguments,
    /// The user's answers in a later round of a call.
    Inputs,
    /// A call's result or error.
    Output,
    /// The content of a provenance receipt.
    Artefact,
    /// A verifier's case.
    Case,
    /// A verifier's report.
    Report,
    /// The particulars of a step.
    Detail,
}

impl Part {
    /// The commitment that `envelope` has for this part.
    pub fn commitment_in(self, envelope: &Envelope) -> Option<Digest> {
        let pointer = match self {
            Self::Arguments => "/payload/args_hash",
            Self::Inputs => "/payload/inputs_hash",
            Self::Output => "/result/output_hash",
            Self::Artefact => "/content/content_hash",
            Self::Case => "/case_hash",
            Self::Report => "/report_hash",
            Self::Detail => "/detail_hash",
        };
        serde_json::from_str::<serde_json::Value>(envelope.as_json()).ok()?.pointer(pointer)?.as_str()?.parse().ok()
    }
}

/// A piece of content with its salt.
#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    /// What it is.
    pub part: Part,
    /// 32 random bytes, so that a short value cannot be guessed from its commitment.
    pub salt: Digest,
    /// The content as it was sent.
    pub data: Vec<u8>,
}

impl Content {
    /// JSON is committed to by value, so that it may be written out again. Anything else is committed to by its bytes.
    pub fn commitment(&self) -> Digest {
        self.unambiguous_commitment().unwrap_or_else(|_| self.of_bytes())
    }

    /// The commitment, unless the content is JSON with a repeated key.
    pub fn unambiguous_commitment(&self) -> Result<Digest, json::Error> {
        match str::from_utf8(&self.data).ok().filter(|_| self.part != Part::Artefact).map(json::exact) {
            Some(Ok(canonical)) => Ok(Digest::of_parts(&[b"nexus-json-1\n", &self.salt.0, canonical.as_bytes()])),
            Some(Err(repeated @ json::Error::DuplicateKey(_))) => Err(repeated),
            _ => Ok(self.of_bytes()),
        }
    }

    fn of_bytes(&self) -> Digest {
        Digest::of_parts(&[b"nexus-bytes-1\n", &self.salt.0, &self.data])
    }
}
