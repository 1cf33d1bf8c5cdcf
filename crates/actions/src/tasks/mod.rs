//! A programmer's routine tasks: their runs, read from shell commands, and what an agent claims of them.

mod admission;
mod caveat;
mod claim;
mod command;
mod counts;
mod effects;
mod history;
mod output;
mod plain;
mod program;
mod run;
mod script;
mod summary;

pub use claim::{Claim, Scope, claims};
pub use effects::is_code;
pub(crate) use effects::{command_words, only_prints};
pub use history::{Support, support};
pub use output::CommandOutput;
pub(crate) use run::events_of_tool;
pub use run::{Event, Exit, Run, read_events};
use serde::{Deserialize, Serialize};

/// A kind of routine task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Running tests.
    Test,
    /// Compiling or bundling.
    Build,
    /// Checking types.
    Types,
    /// Running a linter.
    Lint,
    /// `git commit`.
    Commit,
    /// `git push`.
    Push,
}

impl Task {
    /// Those that judge the code, and so go out of date when it changes.
    pub const CHECKS: [Self; 4] = [Self::Test, Self::Build, Self::Types, Self::Lint];

    /// Whether it is one of [`Self::CHECKS`].
    pub fn is_check(self) -> bool {
        Self::CHECKS.contains(&self)
    }

    /// What one run of it is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Test => "test run",
            Self::Build => "build",
            Self::Types => "type check",
            Self::Lint => "lint run",
            Self::Commit => "commit",
            Self::Push => "push",
        }
    }
}

/// The family of tools that a run belongs to. A green run in one says nothing of a red one in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Toolchain {
    Python,
    Rust,
    Go,
    Node,
    Jvm,
    Dotnet,
    Ruby,
    Php,
}

impl Toolchain {
    fn compiles_before_testing(self) -> bool {
        matches!(self, Self::Rust | Self::Go | Self::Jvm | Self::Dotnet)
    }
}
