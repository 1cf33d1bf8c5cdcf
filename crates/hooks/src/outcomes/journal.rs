//! A session's outcomes, one JSON line each, in the repository's state folder.
//!
//! It holds no output, argument, path or message, since any of them may have a secret. Lines are only appended, so hooks
//! that run at the same time need no lock, and a line that cannot be read costs only itself.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use nexus_actions::tasks::{Claim, Event};
use nexus_guard::Repo;
use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use crate::tool_call::ToolCall;

/// About the last 600 runs, which keeps the cost of a stop from growing with the session.
const READ_BYTES: u64 = 128 << 10;
const PREFIX: &str = "outcomes-";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    /// What a call did, in the worktree with this id.
    Did(u16, Event),
    /// The claims of the latest message, for a client that does not repeat it at the end of the turn.
    Said(Vec<Claim>),
    /// The agent was sent back.
    SentBack,
    /// It was then let go.
    Stopped,
}

pub struct Journal {
    file: PathBuf,
}

impl Journal {
    /// A subagent shares the journal of its session, since the agent reports what its subagents ran.
    pub fn of(repo: &Repo, call: &ToolCall) -> Result<Self> {
        let session = call.actor.split('/').next().unwrap_or_default();
        Ok(Self { file: repo.state_file(&format!("{PREFIX}{}.jsonl", Hash::of(session)))? })
    }

    pub fn append(&self, entries: &[Entry]) -> Result<()> {
        let mut lines = Vec::new();
        for entry in entries {
            serde_json::to_writer(&mut lines, entry)?;
            lines.push(b'\n');
        }
        if let Some(folder) = self.file.parent().filter(|_| !self.file.exists()) {
            remove_old_journals(folder);
        }
        let file = OpenOptions::new().append(true).create(true).open(&self.file);
        file.and_then(|mut file| file.write_all(&lines))
            .with_context(|| format!("cannot write {}", self.file.display()))
    }

    pub fn read(&self) -> Result<Vec<Entry>> {
        match read_end(&self.file, READ_BYTES) {
            Ok(text) => Ok(text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) => Err(cause).with_context(|| format!("cannot read {}", self.file.display())),
        }
    }
}

/// Tells the worktrees of one session apart.
pub fn worktree_id(repo: &Repo) -> u16 {
    let bytes = repo.root().as_os_str().as_encoded_bytes();
    bytes.iter().fold(0, |id: u16, byte| id.wrapping_mul(31).wrapping_add(u16::from(*byte)))
}

/// The last `bytes` of a file. Its first line may be cut.
pub fn read_end(path: &Path, bytes: u64) -> io::Result<String> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(bytes)))?;
    let mut end = Vec::with_capacity(length.min(bytes) as usize);
    file.take(bytes).read_to_end(&mut end)?;
    Ok(String::from_utf8_lossy(&end).into_owned())
}

/// A session can be resumed after its end, so only age tells that a journal is of no more use.
fn remove_old_journals(folder: &Path) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = file.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if file.file_name().to_string_lossy().starts_with(PREFIX) && age.is_some_and(|age| age > KEPT_FOR) {
            _ = fs::remove_file(file.path());
        }
    }
}
