//! The files that hold a client's settings, and how the guard goes into them without touching anything else.

mod git_hook;
mod json;
mod toml;

use std::path::PathBuf;

use anyhow::Result;
use nexus_guard::Repo;

use crate::clients::{Adapter, Client};

/// A file that the guard is put into.
pub struct SettingsFile {
    /// Whose it is.
    pub client: Client,
    /// Its path from the top of the worktree, if it is inside.
    pub name: String,
    pub(crate) path: PathBuf,
    holds: Holds,
}

#[derive(Clone, Copy)]
enum Holds {
    Hooks(&'static Adapter),
    Servers(&'static Adapter),
    HooksAndServers(&'static Adapter),
    GitHook,
}

impl SettingsFile {
    /// A client's files in a repository, whether or not they exist yet.
    pub fn all_of(client: Client, repo: &Repo) -> Vec<Self> {
        let file = |name: &str, holds| {
            let path = repo.root().join(name);
            let name = path.strip_prefix(repo.root()).unwrap_or(&path).display().to_string();
            Self { client, name, path, holds }
        };
        match client.adapter() {
            Some(adapter) if adapter.hooks_file == adapter.servers_file => {
                vec![file(adapter.hooks_file, Holds::HooksAndServers(adapter))]
            }
            Some(adapter) => {
                vec![
                    file(adapter.hooks_file, Holds::Hooks(adapter)),
                    file(adapter.servers_file, Holds::Servers(adapter)),
                ]
            }
            None => match repo.git_line(&["rev-parse", "--git-path", "hooks/pre-commit"]) {
                Some(hook) => vec![file(&hook, Holds::GitHook)],
                None => Vec::new(),
            },
        }
    }

    /// What the guard adds to it, for people.
    pub fn purpose(&self) -> &'static str {
        match self.holds {
            Holds::Hooks(_) => "hooks",
            Holds::Servers(_) => "the MCP server",
            Holds::HooksAndServers(_) => "hooks and the MCP server",
            Holds::GitHook => "a check before each commit",
        }
    }

    /// The file's `text` with the guard in it, started as `program`.
    pub(crate) fn with_guard(&self, text: &str, program: &str) -> Result<String> {
        let (mark, text) = split_byte_order_mark(text);
        let edited = match self.holds {
            Holds::GitHook => git_hook::add(text, program)?,
            Holds::Servers(adapter) if self.is_toml() => toml::add_server(text, program, adapter.server_args)?,
            Holds::Servers(adapter) => json::edit(text, |top| json::add_server(top, program, adapter.server_args))?,
            Holds::Hooks(adapter) => json::edit(text, |top| json::add_hooks(top, self.client, adapter, program))?,
            Holds::HooksAndServers(adapter) => json::edit(text, |top| {
                json::add_hooks(top, self.client, adapter, program)?;
                json::add_server(top, program, adapter.server_args)
            })?,
        };
        Ok(format!("{mark}{edited}"))
    }

    /// The file's `text` with the guard taken out.
    pub(crate) fn without_guard(&self, text: &str) -> Result<String> {
        if !text.contains("nexus") {
            return Ok(text.to_owned());
        }
        let (mark, text) = split_byte_order_mark(text);
        let edited = match self.holds {
            Holds::GitHook => git_hook::remove(text),
            Holds::Servers(_) if self.is_toml() => toml::remove_server(text)?,
            Holds::Servers(adapter) => json::edit(text, |top| {
                json::remove_server(top, adapter.server_args);
                Ok(())
            })?,
            Holds::Hooks(adapter) => json::edit(text, |top| {
                json::remove_hooks(top, self.client, adapter);
                Ok(())
            })?,
            Holds::HooksAndServers(adapter) => json::edit(text, |top| {
                json::remove_hooks(top, self.client, adapter);
                json::remove_server(top, adapter.server_args);
                Ok(())
            })?,
        };
        Ok(format!("{mark}{edited}"))
    }

    fn is_toml(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "toml")
    }
}

fn split_byte_order_mark(text: &str) -> (&str, &str) {
    let body = text.trim_start_matches('\u{feff}');
    text.split_at(text.len() - body.len())
}
