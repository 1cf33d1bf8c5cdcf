//! The files that hold a client's settings, and how the guard goes into them without touching anything else.

pub(crate) mod git_hook;
mod json;
mod toml;

use std::path::PathBuf;

use anyhow::Result;
use git_hook::GitHook;
use nexus_guard::Repo;

use crate::clients::{Adapter, Client, Elsewhere};

/// The option of a hook in the user's own settings, which the client runs in every repository.
pub const IF_SET_UP: &str = "--if-set-up";
const CHECKS: &[GitHook] = &[GitHook::PreCommit, GitHook::PostMerge, GitHook::PostRewrite];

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
    /// Hooks in a file that is not committed, which the client also loads in subfolders and other worktrees.
    PersonalHooks(&'static Adapter),
    /// Hooks in the user's own settings.
    UserHooks(&'static Adapter),
    GitHook(GitHook),
    Lefthook,
    /// Git's own list of ignored files, with the name to add.
    Exclusion(&'static str),
}

impl SettingsFile {
    /// A client's files for a repository, whether or not they exist yet.
    pub fn all_of(client: Client, repo: &Repo) -> Vec<Self> {
        let file = |path: PathBuf, holds| {
            let name = path.strip_prefix(repo.root()).unwrap_or(&path).display().to_string();
            Self { client, name, path, holds }
        };
        let script = |hook: GitHook| file(hook.script(repo), Holds::GitHook(hook));
        let Some(adapter) = client.adapter() else {
            return match git_hook::lefthook_file(repo) {
                // Until `lefthook install` has run, only git's own script does.
                Some(settings) if !is_lefthooks(repo) => {
                    vec![file(settings, Holds::Lefthook), script(GitHook::PreCommit)]
                }
                Some(settings) => vec![file(settings, Holds::Lefthook)],
                None => CHECKS.iter().copied().map(script).collect(),
            };
        };
        let (hooks, servers) = (repo.root().join(adapter.hooks_file), repo.root().join(adapter.servers_file));
        let mut files = match hooks == servers {
            true => vec![file(hooks, Holds::HooksAndServers(adapter))],
            false => vec![file(hooks, Holds::Hooks(adapter)), file(servers, Holds::Servers(adapter))],
        };
        let main_root =
            repo.common_folder().parent().filter(|_| repo.common_folder().ends_with(".git")).unwrap_or(repo.root());
        match client.elsewhere() {
            Elsewhere::PersonalFile(name) => {
                files.push(file(main_root.join(name), Holds::PersonalHooks(adapter)));
                files.push(file(repo.common_folder().join("info/exclude"), Holds::Exclusion(name)));
            }
            Elsewhere::UserSettings => {
                files.extend(
                    std::env::home_dir().map(|home| file(home.join(adapter.hooks_file), Holds::UserHooks(adapter))),
                );
            }
            Elsewhere::EmptyFolder => {
                if main_root != repo.root() {
                    files.push(file(main_root.join(adapter.hooks_file), Holds::PersonalHooks(adapter)));
                }
                files.push(script(GitHook::PostCheckout));
            }
            Elsewhere::Nothing => {}
        }
        files
    }

    /// What the guard adds to it, for people.
    pub fn purpose(&self) -> &'static str {
        match self.holds {
            Holds::Hooks(_) => "hooks",
            Holds::Servers(_) => "the MCP server",
            Holds::HooksAndServers(_) => "hooks and the MCP server",
            Holds::PersonalHooks(_) | Holds::UserHooks(_) => "hooks for subfolders and worktrees",
            Holds::GitHook(hook) => hook.purpose(),
            Holds::Lefthook => "checks at commits and merges",
            Holds::Exclusion(_) => "keeps personal settings out of git",
        }
    }

    /// Whether git runs it, and so needs it to be executable. Husky runs its scripts through the shell.
    pub(crate) fn must_be_executable(&self) -> bool {
        matches!(self.holds, Holds::GitHook(_)) && !self.path.parent().is_some_and(|folder| folder.ends_with(".husky"))
    }

    /// Whether other repositories may need the guard in it too.
    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.holds, Holds::UserHooks(_))
    }

    /// The file's `text` with the guard in it, started as `program`.
    pub(crate) fn with_guard(&self, text: &str, program: &str) -> Result<String> {
        let (mark, text) = split_byte_order_mark(text);
        let command = format!("{} hook {}", shlex::try_quote(program)?, self.client.name());
        let edited = match self.holds {
            Holds::GitHook(hook) => git_hook::add(text, hook, program)?,
            Holds::Lefthook => git_hook::add_to_lefthook(text, CHECKS, program)?,
            Holds::Exclusion(name) => git_hook::exclude(text, name),
            Holds::Servers(adapter) if self.is_toml() => toml::add_server(text, program, adapter.server_args)?,
            Holds::Servers(adapter) => json::edit(text, |top| json::add_server(top, program, adapter.server_args))?,
            Holds::Hooks(adapter) | Holds::PersonalHooks(adapter) => {
                json::edit(text, |top| json::add_hooks(top, self.client, adapter, &command))?
            }
            Holds::UserHooks(adapter) => {
                json::edit(text, |top| json::add_hooks(top, self.client, adapter, &format!("{command} {IF_SET_UP}")))?
            }
            Holds::HooksAndServers(adapter) => json::edit(text, |top| {
                json::add_hooks(top, self.client, adapter, &command)?;
                json::add_server(top, program, adapter.server_args)
            })?,
        };
        Ok(format!("{mark}{edited}"))
    }

    /// The file's `text` with the guard taken out.
    pub(crate) fn without_guard(&self, text: &str) -> Result<String> {
        if !text.to_lowercase().contains("nexus") {
            return Ok(text.to_owned());
        }
        let (mark, text) = split_byte_order_mark(text);
        let edited = match self.holds {
            Holds::GitHook(_) | Holds::Lefthook => git_hook::remove(text),
            Holds::Exclusion(_) => text.to_owned(),
            Holds::Servers(_) if self.is_toml() => toml::remove_server(text)?,
            Holds::Servers(adapter) => json::edit(text, |top| {
                json::remove_server(top, adapter.server_args);
                Ok(())
            })?,
            Holds::Hooks(adapter) | Holds::PersonalHooks(adapter) | Holds::UserHooks(adapter) => {
                json::edit(text, |top| {
                    json::remove_hooks(top, self.client, adapter);
                    Ok(())
                })?
            }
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

fn is_lefthooks(repo: &Repo) -> bool {
    std::fs::read_to_string(GitHook::PreCommit.script(repo)).is_ok_and(|script| script.contains("lefthook"))
}

fn split_byte_order_mark(text: &str) -> (&str, &str) {
    let body = text.trim_start_matches('\u{feff}');
    text.split_at(text.len() - body.len())
}
