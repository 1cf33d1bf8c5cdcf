//! `nexus init`.

use std::path::Path;

use anyhow::Result;
use nexus_guard::Repo;
use nexus_hooks::install::{FileChange, Installer, is_in_use, skipped_git_hooks};
use nexus_hooks::{Client, SettingsFile};
use serde_json::json;

use super::hook::client_parser;
use crate::Outcome;
use crate::terminal::{self, Output, one_line};

#[derive(clap::Args)]
pub struct Args {
    /// Set up this client, whether or not it is found; may be repeated
    #[arg(long, value_name = "NAME", value_parser = client_parser())]
    client: Vec<Client>,
    /// Take out what `nexus init` put in
    #[arg(long)]
    undo: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    fn chooses(&self, client: Client, repo: &Repo) -> bool {
        if self.client.is_empty() {
            return self.undo || is_in_use(client, repo);
        }
        // Git's check comes with any client, and stays for the others when one goes.
        self.client.contains(&client) || client == Client::Git && !self.undo
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let repo = super::repo(Path::new("."))?;
    let clients: Vec<_> = Client::ALL.into_iter().filter(|client| args.chooses(*client, &repo)).collect();
    let mut installer = Installer::new(&repo, args.dry_run)?;
    let mut outcome = Outcome::Green;
    for file in clients.iter().flat_map(|client| SettingsFile::all_of(*client, &repo)) {
        let result = if args.undo { installer.uninstall(&file) } else { installer.install(&file) };
        match result {
            Ok(FileChange::Unchanged) if args.undo => {}
            Ok(change) => {
                let prefix = if args.dry_run { "would be " } else { "" };
                let line = format!("{prefix}{:<9}  {}  ({})", change.name(), one_line(&file.name), file.purpose());
                out.result(&json!({ "client": file.client.name(), "file": file.name, "action": change.name() }), line)?;
            }
            Err(cause) => {
                terminal::error(&format!("{} was left as it is: {cause:#}", file.name));
                outcome = Outcome::BadInput;
            }
        }
    }
    installer.save_originals()?;
    if args.dry_run || args.undo {
        return Ok(outcome);
    }

    if clients == [Client::Git] && args.client.is_empty() {
        out.remark("No agent's client was found. Name one with --client.")?;
    }
    if let Some(problem) = skipped_git_hooks(&repo) {
        terminal::warning(&problem);
    }
    if installer.uses_full_path() {
        out.remark("`nexus` is not on the PATH, so these settings have its full path. Run this again once it is.")?;
    }
    if clients.contains(&Client::Codex) {
        out.remark("Codex skips new hooks until you trust them with /hooks.")?;
    }
    out.remark(
        "Restart open agent sessions. `nexus status` shows what is guarded, and `nexus init --undo` takes this out.",
    )?;
    Ok(outcome)
}
