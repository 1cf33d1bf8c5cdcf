//! How a proxy is set up.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use nexus_evidence::{Signer, Trust};

use crate::{Amount, PolicyFile, locked, warn};

/// Everything that a proxy is told.
pub struct Settings {
    /// What it stands in front of.
    pub server: Server,
    /// Where it takes HTTP, if it does not use standard input and output.
    pub listen: Option<Listen>,
    /// Which part it plays.
    pub side: Side,
    /// The server's name, if the operator gave it one.
    pub name: Option<String>,
    /// What it admits. Without one, everything.
    pub policy: Option<PolicyFile>,
    /// The other parties' keys.
    pub trust: TrustFile,
    /// What it says of the agent, unless it is the tool's side.
    pub caller: Caller,
}

/// An MCP server.
pub enum Server {
    /// A program and its arguments, spoken to on standard input and output.
    Command(Vec<std::ffi::OsString>),
    /// A Streamable HTTP endpoint, with headers to add to each request.
    Url(String, Vec<(String, String)>),
}

/// An HTTP endpoint.
pub struct Listen {
    /// Its address.
    pub address: SocketAddr,
    /// Whether it is open to every local process.
    pub is_open: bool,
    /// Web origins that may call it, besides those on loopback.
    pub origins: Vec<String>,
    /// How long a session with no open stream keeps its server process.
    pub session_timeout: Duration,
}

/// The part that a proxy plays.
#[derive(Clone, PartialEq)]
pub enum Side {
    /// One sidecar, which both asks and admits.
    Both,
    /// It signs intents for the tool's side with this DID, and checks its receipts.
    Caller(String),
    /// It admits signed intents.
    Tool,
}

/// The agent that a proxy speaks for.
#[derive(Default)]
pub struct Caller {
    /// Its name.
    pub name: Option<String>,
    /// Its own key, which countersigns.
    pub key: Option<Signer>,
    /// A credential that grants it a budget.
    pub credential: Option<String>,
    /// A reference to an attestation of it.
    pub attestation: Option<String>,
    /// The highest price that it agrees to for one call.
    pub max_cost: Option<Amount>,
}

/// A trust file, read again whenever it changes, so that removing a key needs no restart.
#[derive(Default)]
pub struct TrustFile {
    source: Option<(PathBuf, Decode)>,
    read: Mutex<(Option<Stamp>, Arc<Trust>)>,
}

type Decode = fn(&Path) -> Result<Trust>;
/// A file's time of change and its length.
pub(crate) type Stamp = (SystemTime, u64);

impl TrustFile {
    /// Follows the file at `path`, which `decode` reads.
    pub fn new(path: PathBuf, decode: Decode) -> Result<Self> {
        let read = Mutex::new((stamp(&path), Arc::new(decode(&path)?)));
        Ok(Self { source: Some((path, decode)), read })
    }

    /// The keys that are trusted now. While the file cannot be read, none are.
    pub fn keys(&self) -> Arc<Trust> {
        let mut read = locked(&self.read);
        if let Some((path, decode)) = &self.source
            && let now = stamp(path)
            && now != read.0
        {
            *read = (now, Arc::new(decode(path).inspect_err(|cause| warn(format!("{cause:#}"))).unwrap_or_default()));
        }
        read.1.clone()
    }
}

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
