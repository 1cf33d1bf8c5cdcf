//! Anchors: a record of a checkpoint that the log's owner cannot change afterwards.
//!
//! What is recorded is the SHA-256 of the checkpoint's text, so a service learns nothing of the log.

mod evm;
mod http;
mod rfc3161;

use anyhow::{Context, Result, ensure};
pub use evm::{Attempt, Attempts, Chain};
use http::host;
use nexus_evidence::pack::{Check, Outcome};
use nexus_evidence::{Checkpoint, Digest};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Somewhere to record checkpoints.
pub enum Service {
    /// An EVM chain, by a transaction from an account to itself.
    Evm(Chain),
    /// An RFC 3161 time-stamp authority, by its URL.
    Authority(String),
}

/// A service's record, as a pack carries it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Anchor {
    Evm(evm::Record),
    /// The token is DER in Base64.
    Rfc3161 {
        token: String,
    },
}

impl Service {
    /// Its kind and host. The rest of a URL may be a secret.
    pub fn name(&self) -> String {
        match self {
            Self::Evm(chain) => format!("evm:{}", host(&chain.rpc)),
            Self::Authority(url) => format!("rfc3161:{}", host(url)),
        }
    }

    /// Records the checkpoint in `note`, and returns only once the record exists.
    ///
    /// The record comes with the note that it is for. That is an earlier one if a chain has mined one of `attempts`.
    pub fn anchor(&self, note: &str, attempts: &dyn Attempts) -> Result<(String, Value)> {
        let (note, anchor) = match self {
            Self::Evm(chain) => chain.anchor(note, attempts).map(|(note, record)| (note, Anchor::Evm(record)))?,
            Self::Authority(url) => {
                (note.to_owned(), Anchor::Rfc3161 { token: rfc3161::anchor(url, digest_of(note)?)? })
            }
        };
        Ok((note, serde_json::to_value(anchor)?))
    }
}

/// What a checker relies on. It contacts only the nodes given here, never an address from a pack.
#[derive(Default)]
pub struct Checker {
    /// JSON-RPC URLs of EVM nodes.
    pub nodes: Vec<String>,
    roots: Vec<CertificateDer<'static>>,
}

impl Checker {
    /// Trusts the time-stamp authorities under these PEM certificates.
    pub fn trust(&mut self, pem: &[u8]) -> Result<()> {
        let roots: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>()?;
        ensure!(!roots.is_empty(), "it has no PEM certificate");
        self.roots.extend(roots);
        Ok(())
    }

    /// Checks that `anchor` records the checkpoint in `note`.
    pub fn check(&self, note: &str, anchor: &Value) -> Check {
        let checked = digest_of(note).and_then(|digest| {
            match serde_json::from_str(&anchor.to_string()).context("the anchor is of no known kind")? {
                Anchor::Evm(record) => evm::check(&self.nodes, &record, digest),
                Anchor::Rfc3161 { token } => rfc3161::check(&token, &self.roots, digest),
            }
        });
        let (status, detail) = checked.unwrap_or_else(|fault| (Outcome::Failed, format!("{fault:#}")));
        Check { name: "anchor", status, detail }
    }
}

fn digest_of(note: &str) -> Result<Digest> {
    Ok(Digest::of(Checkpoint::read_unsigned(note)?.text()))
}
