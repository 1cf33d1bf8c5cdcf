//! What an actor relies on, and what it means to write.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use crate::{Decision, Replan};

/// How long a plan stays in flight with no word from its actor, in milliseconds.
pub(crate) const IDLE_LIMIT: i64 = 4 * 3_600_000;
/// How many of its latest claims and written files a session shows.
const SHOWN: usize = 24;

/// How much a plan depends on a claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    /// A little.
    Low,
    /// As usual.
    #[default]
    Medium,
    /// Much.
    High,
    /// So much that a person decides if anyone else means to change it.
    Critical,
}

/// A file or folder, or one symbol in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Reference {
    /// The path from the top of the worktree.
    pub path: String,
    /// The symbol.
    pub symbol: Option<String>,
}

impl Reference {
    pub(crate) fn to(path: &str, symbol: &str) -> Self {
        Self { path: path.to_owned(), symbol: Some(symbol.to_owned()) }
    }

    /// Reads `PATH` or `PATH#SYMBOL`, with a path from the top of the worktree.
    pub(crate) fn parse(text: &str) -> Self {
        text.split_once('#')
            .map_or(Self { path: text.to_owned(), symbol: None }, |(path, symbol)| Self::to(path, symbol))
    }

    pub(crate) fn covers_file(&self, path: &str) -> bool {
        self.path.is_empty()
            || path.strip_prefix(&self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether it names this symbol, or the class that has it.
    pub(crate) fn names(&self, path: &str, symbol: &str) -> bool {
        let is_within =
            |own: &String| symbol.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.path == path && self.symbol.as_ref().is_some_and(is_within)
    }

    pub(crate) fn covers(&self, path: &str, symbol: &str) -> bool {
        self.names(path, symbol) || self.symbol.is_none() && self.covers_file(path)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.path.is_empty() && self.symbol.is_none() { "." } else { &self.path })?;
        self.symbol.iter().try_for_each(|symbol| write!(f, "#{symbol}"))
    }
}

/// How much of the code around a symbol a claim takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reach {
    /// The symbol alone.
    Own,
    /// Also the types that its contract names.
    Types,
    /// Also a class's public methods.
    Members,
}

/// A symbol that a plan relies on. It is pinned to the text that the plan believes its file to have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub path: String,
    pub symbol: String,
    pub weight: Weight,
    pub reach: Reach,
    pub pinned: i64,
}

/// What a plan was last told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub decision: Decision,
    pub replan: Replan,
    /// The keys of the findings that were shown.
    pub keys: Vec<Hash>,
    /// The files as they were then.
    pub files: BTreeMap<String, Hash>,
    /// Those of them whose unseen changes were shown.
    pub bases: Vec<String>,
    /// The claims that were gone, each with its likely successor.
    pub gone: Vec<(Reference, Option<Reference>)>,
    /// The text that has the call which was stopped.
    #[serde(default)]
    pub call: Option<Hash>,
}

/// What all actors see of a declared plan, or of the one that the hooks keep for an agent's session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub id: String,
    pub actor: String,
    /// Whose edits are its own. A session that declares a plan becomes its owner.
    pub owner: String,
    pub worktree: PathBuf,
    pub description: String,
    pub is_session: bool,
    /// When it began, and on which commit.
    pub declared: i64,
    pub commit: Option<String>,
    pub claims: Vec<Claim>,
    pub writes: Vec<Reference>,
    pub standing: Option<Standing>,
    /// The findings that no longer count: a person allowed them, or a session has been told.
    pub settled: BTreeSet<Hash>,
    /// How often each block has been given.
    pub blocks: Vec<(Hash, u32)>,
    #[serde(skip)]
    pub is_open: bool,
    #[serde(skip)]
    pub touched: i64,
}

impl Plan {
    pub fn is_in_flight(&self, now: i64) -> bool {
        self.is_open && now - self.touched < IDLE_LIMIT
    }

    /// A session's writes are past, and say nothing of what it will change.
    pub fn planned_writes(&self) -> &[Reference] {
        if self.is_session { &[] } else { &self.writes }
    }

    pub fn means_to_write(&self, path: &str, symbol: &str) -> bool {
        self.planned_writes().iter().any(|write| write.covers(path, symbol))
    }

    /// Whether it can make another actor's check find anything.
    pub fn concerns_others(&self) -> bool {
        !self.is_session || self.claims.iter().any(|claim| claim.weight == Weight::Critical)
    }

    /// Puts a session's latest writes, and what they rely on, before its earlier ones.
    pub fn note_writes<'p>(&mut self, paths: impl Iterator<Item = &'p str>, claims: &[Claim]) {
        self.claims.retain(|old| !claims.iter().any(|new| (&new.path, &new.symbol) == (&old.path, &old.symbol)));
        self.claims.splice(0..0, claims.iter().cloned());
        self.claims.truncate(SHOWN);
        for path in paths {
            self.writes.retain(|old| old.path != path);
            self.writes.insert(0, Reference { path: path.to_owned(), symbol: None });
        }
        self.writes.truncate(SHOWN);
    }
}
