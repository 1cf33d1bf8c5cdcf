//! Puts the guard into the settings of the clients in use, and takes it out again.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nexus_guard::Repo;
use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use crate::clients::Client;
use crate::settings::SettingsFile;

/// What became of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileChange {
    /// It was as it should be.
    Unchanged,
    /// It is new.
    Created,
    /// Its text is another.
    Changed,
    /// It is gone, since it had only been made for the guard.
    Removed,
}

impl FileChange {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Created => "created",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

/// A file as it was before, and the hash of what was made of it. While that hash holds, undoing restores every byte.
#[derive(Serialize, Deserialize)]
struct Original {
    before: Option<String>,
    after: Hash,
}

/// Changes settings files, and remembers what they were.
pub struct Installer {
    program: String,
    is_dry_run: bool,
    originals: BTreeMap<PathBuf, Original>,
    originals_file: PathBuf,
}

impl Installer {
    /// In a dry run, it writes nothing.
    pub fn new(repo: &Repo, is_dry_run: bool) -> Result<Self> {
        let originals_file = repo.state_file("init.json")?;
        let originals = read(&originals_file)?.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
        Ok(Self { program: program()?, is_dry_run, originals, originals_file })
    }

    /// Whether settings get the full path of `nexus`, since it is not on the PATH.
    pub fn uses_full_path(&self) -> bool {
        self.program != "nexus"
    }

    /// Puts the guard into a file.
    pub fn install(&mut self, file: &SettingsFile) -> Result<FileChange> {
        let before = read(&file.path)?;
        ensure!(
            file.client != Client::Git || !lacks_execute_permission(&file.path),
            "it is not executable, so git skips it. Make it executable, or remove it"
        );
        let original = self.take_original(file, before.as_deref());
        let after = file.with_guard(before.as_deref().unwrap_or_default(), &self.program)?;
        if original.is_some() || before.as_ref() != Some(&after) {
            let without_guard = match original {
                Some(original) => original.before,
                None => before.as_ref().and_then(|text| file.without_guard(text).ok()),
            };
            self.originals.insert(file.path.clone(), Original { before: without_guard, after: Hash::of(&after) });
        }
        self.replace(file, before, Some(after))
    }

    /// Takes the guard out of a file.
    pub fn uninstall(&mut self, file: &SettingsFile) -> Result<FileChange> {
        let before = read(&file.path)?;
        let after = match self.take_original(file, before.as_deref()) {
            Some(original) => original.before,
            None => before.as_ref().map(|text| file.without_guard(text)).transpose()?,
        };
        self.replace(file, before, after)
    }

    /// Keeps the originals for a later [`uninstall`](Self::uninstall).
    pub fn save_originals(&self) -> Result<()> {
        if self.is_dry_run {
            return Ok(());
        }
        write(&self.originals_file, &serde_json::to_string(&self.originals)?)
    }

    /// `None` if the user has changed the file since.
    fn take_original(&mut self, file: &SettingsFile, text: Option<&str>) -> Option<Original> {
        let original = self.originals.remove(&file.path)?;
        (Hash::of(text?) == original.after).then_some(original)
    }

    fn replace(&self, file: &SettingsFile, before: Option<String>, after: Option<String>) -> Result<FileChange> {
        if before == after {
            return Ok(FileChange::Unchanged);
        }
        if !self.is_dry_run {
            match &after {
                Some(text) => write(&file.path, text)?,
                None => remove(&file.path)?,
            }
        }
        Ok(match (before, after) {
            (None, _) => FileChange::Created,
            (_, None) => FileChange::Removed,
            _ => FileChange::Changed,
        })
    }
}

/// Whether the repository, the user's home or the PATH shows signs of this client.
pub fn is_in_use(client: Client, repo: &Repo) -> bool {
    let Some(adapter) = client.adapter() else { return true };
    repo.root().join(adapter.folder).exists()
        || adapter.instructions_file.is_some_and(|name| repo.root().join(name).exists())
        || std::env::home_dir().is_some_and(|home| home.join(adapter.folder).exists())
        || is_on_path(client.name(), std::env::consts::EXE_EXTENSION)
        // On Windows, npm installs a program as a batch file.
        || cfg!(windows) && is_on_path(client.name(), "cmd")
}

/// The names of the files that installing would change.
pub fn outdated(repo: &Repo) -> Result<Vec<String>> {
    let program = program()?;
    let mut names = Vec::new();
    for client in Client::ALL.into_iter().filter(|client| is_in_use(*client, repo)) {
        for file in SettingsFile::all_of(client, repo) {
            let text = read(&file.path)?.unwrap_or_default();
            if !file.with_guard(&text, &program).is_ok_and(|wanted| wanted == text) {
                names.push(file.name);
            }
        }
    }
    Ok(names)
}

/// How settings start `nexus`. A hook that cannot start would leave every write unchecked, and say nothing.
fn program() -> Result<String> {
    if is_on_path("nexus", std::env::consts::EXE_EXTENSION) {
        return Ok("nexus".to_owned());
    }
    let path = std::env::current_exe()?.display().to_string();
    // Backslashes would need quotes, on which the shells of Windows do not agree.
    Ok(if cfg!(windows) { path.replace('\\', "/") } else { path })
}

fn is_on_path(program: &str, extension: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    // What `npx` adds to the PATH is gone when it ends.
    std::env::split_paths(&folders)
        .filter(|folder| !folder.ends_with("node_modules/.bin"))
        .any(|folder| folder.join(program).with_extension(extension).is_file())
}

#[cfg(unix)]
fn lacks_execute_permission(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(file).is_ok_and(|metadata| metadata.permissions().mode() & 0o100 == 0)
}

#[cfg(not(unix))]
fn lacks_execute_permission(_: &Path) -> bool {
    false
}

fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause.into()),
    }
}

/// Replaces a file at once, through any link to it, and with its permissions.
fn write(file: &Path, text: &str) -> Result<()> {
    let file = follow_links(file);
    let folder = file.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        builder.permissions(fs::Permissions::from_mode(if text.starts_with("#!") { 0o777 } else { 0o666 }));
    }
    let mut new = builder.tempfile_in(folder)?;
    new.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&file) {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(&file)?;
    Ok(())
}

/// Removes a file, and its folder if that is then empty.
fn remove(file: &Path) -> Result<()> {
    let file = follow_links(file);
    fs::remove_file(&file)?;
    if let Some(folder) = file.parent() {
        _ = fs::remove_dir(folder);
    }
    Ok(())
}

fn follow_links(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}
