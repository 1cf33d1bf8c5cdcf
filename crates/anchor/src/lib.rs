//! Anchors: a record of a checkpoint that the log's owner cannot change afterwards.
//!
//! What is recorded is the SHA-256 of the checkpoint's text, so a service learns nothing of the log.

mod evm;
mod rfc3161;

use std::time::Duration;

use anyhow::{Context, Result};
use nexus_evidence::pack::{Check, Outcome};
use nexus_evidence::{Checkpoint, Digest};
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::tls::{RootCerts, TlsConfig};

const TIMEOUT: Duration = Duration::from_secs(20);
const REPLY_BYTES: u64 = 4 << 20;

/// Somewhere to record checkpoints.
pub enum Service {
    /// An EVM chain, by a transaction from an account to itself.
    Evm {
        /// A node's JSON-RPC URL.
        rpc: String,
        /// The account's private key, which never leaves this process.
        key: Digest,
        /// Nothing is sent while gas costs more than this many wei.
        max_gas_price: u128,
    },
    /// An RFC 3161 time-stamp authority, by its URL.
    Authority(String),
}

/// A service's record, as a pack carries it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Anchor {
    /// The chain's id is a decimal in a string.
    Evm { chain_id: String, transaction: String },
    /// The token is DER in Base64.
    Rfc3161 { token: String },
}

impl Service {
    /// Its kind and host. The rest of a URL may be a secret.
    pub fn name(&self) -> String {
        match self {
            Self::Evm { rpc, .. } => format!("evm:{}", host(rpc)),
            Self::Authority(url) => format!("rfc3161:{}", host(url)),
        }
    }

    /// Records a checkpoint, and returns only once the record exists.
    pub fn anchor(&self, checkpoint: &Checkpoint) -> Result<Value> {
        let digest = Digest::of(checkpoint.text());
        let anchor = match self {
            Self::Evm { rpc, key, max_gas_price } => evm::anchor(rpc, key, *max_gas_price, digest)?,
            Self::Authority(url) => rfc3161::anchor(url, digest)?,
        };
        Ok(serde_json::to_value(anchor)?)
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
        anyhow::ensure!(!roots.is_empty(), "it has no PEM certificate");
        self.roots.extend(roots);
        Ok(())
    }

    /// Checks that `anchor` records the checkpoint in `note`.
    pub fn check(&self, note: &str, anchor: &Value) -> Check {
        let checked = Checkpoint::read_unsigned(note).map_err(Into::into).and_then(|checkpoint| {
            let digest = Digest::of(checkpoint.text());
            match serde_json::from_str(&anchor.to_string()).context("the anchor is of no known kind")? {
                Anchor::Evm { chain_id, transaction } => evm::check(&self.nodes, &chain_id, &transaction, digest),
                Anchor::Rfc3161 { token } => rfc3161::check(&token, &self.roots, digest),
            }
        });
        let (status, detail) = checked.unwrap_or_else(|fault| (Outcome::Failed, format!("{fault:#}")));
        Check { name: "anchor", status, detail }
    }
}

fn host(url: &str) -> String {
    let authority = url.parse::<ureq::http::Uri>().ok().and_then(|uri| Some(uri.authority()?.to_string()));
    authority.unwrap_or_default().rsplit('@').next().unwrap_or_default().to_owned()
}

fn post(url: &str, content_type: &str, body: &[u8]) -> Result<Vec<u8>> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let agent = ureq::Agent::config_builder().tls_config(tls).timeout_global(Some(TIMEOUT)).build().new_agent();
    let reply = agent.post(url).content_type(content_type).send(body);
    let bytes = reply.and_then(|reply| reply.into_body().into_with_config().limit(REPLY_BYTES).read_to_vec());
    bytes.with_context(|| format!("cannot reach {}", host(url)))
}
