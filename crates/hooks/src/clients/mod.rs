//! The clients. To add one, write its file here and give it a variant of [`Client`].

mod adapter;
mod claude;
mod codex;
pub mod cursor;
mod gemini;

use std::str::FromStr;

pub use adapter::Adapter;

/// A program that runs the guard's hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Client {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Cursor.
    Cursor,
    /// Gemini CLI.
    Gemini,
    /// git, before a commit.
    Git,
}

/// What makes a client run the hooks when it starts in a subfolder, or in a worktree that lacks the project's settings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Elsewhere {
    /// This file, in the main worktree.
    PersonalFile(&'static str),
    /// The same hooks in the user's own settings.
    UserSettings,
    /// Its folder of settings in each worktree, even if that is empty.
    EmptyFolder,
    Nothing,
}

impl Client {
    /// Every client.
    pub const ALL: [Self; 5] = [Self::Claude, Self::Codex, Self::Cursor, Self::Gemini, Self::Git];

    /// Its name after `nexus hook`, which is also that of its program.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
            Self::Gemini => "gemini",
            Self::Git => "git",
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::Git => "git, before a commit",
        }
    }

    pub(crate) fn elsewhere(self) -> Elsewhere {
        match self {
            Self::Claude => Elsewhere::PersonalFile(".claude/settings.local.json"),
            Self::Codex => Elsewhere::EmptyFolder,
            Self::Gemini => Elsewhere::UserSettings,
            Self::Cursor | Self::Git => Elsewhere::Nothing,
        }
    }

    /// Git has none, since it calls no tools.
    pub(crate) fn adapter(self) -> Option<&'static Adapter> {
        match self {
            Self::Claude => Some(&claude::ADAPTER),
            Self::Codex => Some(&codex::ADAPTER),
            Self::Cursor => Some(&cursor::ADAPTER),
            Self::Gemini => Some(&gemini::ADAPTER),
            Self::Git => None,
        }
    }
}

impl FromStr for Client {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|client| client.name() == name).ok_or("there is no such client")
    }
}
