//! `nexus init`: puts the guard into the settings of the clients in use, and takes it out again.

mod settings;

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_guard::Repo;
use nexus_surface::Hash;
use serde::{Deserialize, Serialize};
use serde_json::json;
use settings::Setting;

use super::hook::Client;
use crate::Outcome;
use crate::terminal::{self, Output, one_line};

const CLIENTS: [Client; 5] = [Client::Claude, Client::Codex, Client::Cursor, Client::Gemini, Client::Git];

#[derive(clap::Args)]
pub struct Args {
    /// Set up this client, whether or not it is found; may be repeated
    #[arg(long, value_name = "NAME")]
    client: Vec<Client>,
    /// Take out what `nexus init` put in
    #[arg(long)]
    undo: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

/// A file as it was before, and the hash of what `init` made of it.
#[derive(Serialize, Deserialize)]
struct Original {
    before: Option<String>,
    after: Hash,
}

fn on_path(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    // What `npx` adds to the PATH is gone when it ends.
    std::env::split_paths(&folders)
        .filter(|folder| !folder.ends_with("node_modules/.bin"))
        .any(|folder| folder.join(program).with_extension(std::env::consts::EXE_EXTENSION).is_file())
}

fn is_in_use(client: Client, root: &Path) -> bool {
    let (folder, own_file) = match client {
        Client::Claude => (".claude", "CLAUDE.md"),
        Client::Codex => (".codex", ".codex"),
        Client::Cursor => (".cursor", ".cursorrules"),
        Client::Gemini => (".gemini", "GEMINI.md"),
        Client::Git => return true,
    };
    root.join(folder).exists()
        || root.join(own_file).exists()
        || std::env::home_dir().is_some_and(|home| home.join(folder).exists())
        || on_path(client.name())
}

/// Whether Cursor runs the guard through its own settings.
pub fn has_cursor_hooks(folder: &Path) -> bool {
    let places = Repo::find(folder).map(|repo| repo.root().to_owned()).into_iter().chain(std::env::home_dir());
    places
        .filter_map(|place| fs::read_to_string(place.join(".cursor/hooks.json")).ok())
        .any(|hooks| hooks.contains(" hook cursor"))
}

fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        read => Ok(Some(read?)),
    }
}

/// Replaces a file at once, through any link to it, and with its permissions. `None` removes it.
fn write(file: &Path, text: Option<&str>) -> Result<()> {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().context("it has no folder")?;
    let Some(text) = text else {
        fs::remove_file(&file)?;
        // This only removes a folder that is empty.
        _ = fs::remove_dir(folder);
        return Ok(());
    };
    fs::create_dir_all(folder)?;
    let mut new = tempfile::Builder::new();
    #[cfg(unix)]
    new.permissions(std::os::unix::fs::PermissionsExt::from_mode(if text.starts_with("#!") { 0o777 } else { 0o666 }));
    let mut new = new.tempfile_in(folder)?;
    new.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&file) {
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(new.persist(&file).map(drop)?)
}

/// A hook that cannot start would leave every write unchecked, and say nothing.
fn program() -> Result<String> {
    Ok(if on_path("nexus") { "nexus".to_owned() } else { std::env::current_exe()?.display().to_string() })
}

/// The files that `nexus init` would change.
pub fn outdated(repo: &Repo) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for setting in CLIENTS
        .into_iter()
        .filter(|client| is_in_use(*client, repo.root()))
        .flat_map(|client| Setting::of(client, repo))
    {
        let text = read(&setting.file)?.unwrap_or_default();
        if setting.install(&text, &program()?).ok() != Some(text) {
            files.push(setting.file.strip_prefix(repo.root()).unwrap_or(&setting.file).display().to_string());
        }
    }
    Ok(files)
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let repo = super::repo(Path::new("."))?;
    let is_chosen = |client: &Client| {
        if args.client.is_empty() {
            args.undo || is_in_use(*client, repo.root())
        } else {
            args.client.contains(client) || *client == Client::Git && !args.undo
        }
    };
    let clients: Vec<_> = CLIENTS.into_iter().filter(is_chosen).collect();
    let program = program()?;
    let record = repo.state_file("init.json")?;
    let mut originals: BTreeMap<PathBuf, Original> =
        read(&record)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let mut outcome = Outcome::Green;
    for (client, setting) in
        clients.iter().flat_map(|&client| Setting::of(client, &repo).into_iter().map(move |setting| (client, setting)))
    {
        let name = setting.file.strip_prefix(repo.root()).unwrap_or(&setting.file).display().to_string();
        let mut apply = || -> Result<_> {
            let before = read(&setting.file)?;
            #[cfg(unix)]
            if let (Client::Git, false, Ok(hook)) = (client, args.undo, fs::metadata(&setting.file)) {
                let is_run = std::os::unix::fs::PermissionsExt::mode(&hook.permissions()) & 0o100 != 0;
                anyhow::ensure!(is_run, "it is not executable, so git skips it. Make it executable, or remove it");
            }
            let is_untouched =
                |original: &Original| before.as_ref().is_some_and(|text| Hash::of(text) == original.after);
            let original = originals.remove(&setting.file).filter(is_untouched).map(|original| original.before);
            let without_ours = |text: &String| {
                if text.contains("nexus") { setting.remove(text).map(Some) } else { Ok(Some(text.clone())) }
            };
            let after = match (&before, args.undo) {
                (_, false) => Some(setting.install(before.as_deref().unwrap_or_default(), &program)?),
                (Some(text), true) => original.clone().map_or_else(|| without_ours(text), Ok)?,
                (None, true) => None,
            };
            if let Some(after) =
                after.as_ref().filter(|after| !args.undo && (original.is_some() || Some(*after) != before.as_ref()))
            {
                let earlier = original.unwrap_or_else(|| without_ours(before.as_ref()?).ok()?);
                originals.insert(setting.file.clone(), Original { before: earlier, after: Hash::of(after) });
            }
            if after != before && !args.dry_run {
                write(&setting.file, after.as_deref())?;
            }
            Ok(match (before, after) {
                (before, after) if before == after => "unchanged",
                (None, _) => "created",
                (_, None) => "removed",
                _ => "changed",
            })
        };
        match apply() {
            Ok("unchanged") if args.undo => {}
            Ok(action) => {
                let line = format!(
                    "{}{action:<9}  {}  ({})",
                    if args.dry_run { "would be " } else { "" },
                    one_line(&name),
                    setting.purpose()
                );
                out.result(&json!({ "client": client.name(), "file": name, "action": action }), line)?;
            }
            Err(cause) => {
                terminal::error(&format!("{name} was left as it is: {cause:#}"));
                outcome = Outcome::BadInput;
            }
        }
    }
    if args.dry_run {
        return Ok(outcome);
    }
    write(&record, Some(&serde_json::to_string(&originals)?))?;
    let remarks = [
        (clients == [Client::Git] && args.client.is_empty(), "No agent's client was found. Name one with --client."),
        (
            program != "nexus",
            "`nexus` is not on the PATH, so these settings have its full path. Run this again once it is.",
        ),
        (clients.contains(&Client::Codex), "Codex skips new hooks until you trust them with /hooks."),
        (
            true,
            "Restart open agent sessions. `nexus status` shows what is guarded, and `nexus init --undo` takes this out.",
        ),
    ];
    remarks.iter().filter(|(applies, _)| *applies && !args.undo).try_for_each(|(_, remark)| out.remark(remark))?;
    Ok(outcome)
}
