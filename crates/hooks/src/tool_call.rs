//! What one tool call reads and writes, in no client's words.

use std::ops::Range;
use std::path::PathBuf;

use nexus_guard::{Edit, GitStep};
use nexus_surface::Hash;

pub const ALL_LINES: Range<usize> = 0..usize::MAX;

/// When a hook runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Moment {
    /// Before the call, which can still be stopped.
    Before,
    /// After the call.
    After,
    /// After the call, at an event whose reply the client ignores.
    AfterWithoutReply,
    /// The agent has written a message, in a client whose [`Stop`](Self::Stop) does not repeat it.
    Message,
    /// The agent wants to end its turn, and can still be sent back.
    Stop,
    /// The session has ended.
    SessionEnd,
    /// An event that the guard has no use for.
    #[default]
    Other,
}

/// A command that prints changes.
#[derive(Debug)]
pub struct Diff {
    /// Where it runs.
    pub folder: PathBuf,
    /// Its new side is the files as they are now.
    pub shows_disk: bool,
}

/// An agent's call of a tool.
#[derive(Debug, Default)]
pub struct ToolCall {
    /// The client and its session, such as `claude:1234`.
    pub actor: String,
    /// When the hook was told of it.
    pub moment: Moment,
    /// The same before and after the call.
    pub id: Hash,
    /// Where relative paths start.
    pub folder: PathBuf,
    /// The files that it shows the agent, with the lines, from 0.
    pub reads: Vec<(PathBuf, Range<usize>)>,
    /// Files that it reads, though it may show only a part. That counts as a read only if it is the first.
    pub first_reads: Vec<PathBuf>,
    /// Files of which it shows unknown parts, as a search does.
    pub partial_reads: Vec<PathBuf>,
    /// What it writes.
    pub changes: Vec<(PathBuf, Edit)>,
    /// Files that it may write, as a formatter may.
    pub possible_writes: Vec<PathBuf>,
    /// It may write files that it does not name.
    pub writes_unnamed_files: bool,
    /// It runs a program that is not known to rewrite files, so what changes meanwhile may be a person's work.
    pub runs_script: bool,
    /// Its git commands, each with the folder that it runs in and that its paths start at.
    pub git: Vec<(PathBuf, GitStep)>,
    /// The diffs that it prints.
    pub diffs: Vec<Diff>,
    /// It runs a search, whose output names files.
    pub searches: bool,
    /// It declares a plan, whose id is in its output.
    pub declares_plan: bool,
    /// It runs `nexus plan resolve`, which is for a person.
    pub resolves_plan: bool,
    /// The ids of the plans that it declared.
    pub plans: Vec<String>,
}
