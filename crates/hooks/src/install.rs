//! Puts the guard into the settings of the clients in use, and takes it out again.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nexus_guard::Repo;
use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use crate::clients::{Client, Elsewhere};
use crate::settings::{SettingsFile, git_hook};

/// Beside a client's settings in the user's home, this lists the repositories that its hooks there are for.
const USERS_FILE: &str = "nexus-repositories.txt";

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
    repo: Repo,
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
        Ok(Self { repo: repo.clone(), program: program()?, is_dry_run, originals, originals_file })
    }

    /// Whether settings get the full path of `nexus`, since it is not on the PATH.
    pub fn uses_full_path(&self) -> bool {
        self.program != "nexus"
    }

    /// Puts the guard into a file.
    pub fn install(&mut self, file: &SettingsFile) -> Result<FileChange> {
        let before = read(&file.path)?;
        ensure!(
            !file.must_be_executable() || !lacks_execute_permission(&file.path),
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
        if file.is_shared() {
            self.list_as_user(file, true)?;
        }
        if !self.is_dry_run {
            for folder in missing_folders(file.client, &self.repo) {
                fs::create_dir_all(folder)?;
            }
        }
        self.replace(file, before, Some(after))
    }

    /// Takes the guard out of a file.
    pub fn uninstall(&mut self, file: &SettingsFile) -> Result<FileChange> {
        if file.is_shared() && self.list_as_user(file, false)? {
            self.originals.remove(&file.path);
            return Ok(FileChange::Unchanged);
        }
        let before = read(&file.path)?;
        let after = match self.take_original(file, before.as_deref()) {
            Some(original) => original.before,
            None => before.as_ref().map(|text| file.without_guard(text)).transpose()?,
        };
        self.replace(file, before, after)
    }

    /// Adds this repository to those that use the hooks in a file of the user's, or takes it off. Returns whether any is left.
    fn list_as_user(&self, file: &SettingsFile, is_user: bool) -> Result<bool> {
        let (list, own) = (file.path.with_file_name(USERS_FILE), self.repo.common_folder().to_string_lossy());
        let before = read(&list)?.unwrap_or_default();
        let mut users: Vec<_> = before.lines().filter(|user| *user != own && Path::new(user).exists()).collect();
        if is_user {
            users.push(&own);
        }
        if !self.is_dry_run && !users.is_empty() {
            write(&list, &(users.join("\n") + "\n"))?;
        } else if !self.is_dry_run && list.exists() {
            remove(&list)?;
        }
        Ok(!users.is_empty())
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

fn runs_guard(file: &Path, client: Client) -> bool {
    fs::read_to_string(file).is_ok_and(|settings| settings.contains(&format!(" hook {}", client.name())))
}

/// Whether any settings of this repository start the client's hook.
pub fn is_set_up(client: Client, repo: &Repo) -> bool {
    SettingsFile::all_of(client, repo).iter().any(|file| !file.is_shared() && runs_guard(&file.path, client))
}

/// Whether a client that was started in `folder` is meant to be guarded, and has loaded no project's hooks that do it.
pub(crate) fn relies_on_user_settings(client: Client, folder: &Path) -> bool {
    let (Some(adapter), Some(repo), Some(home)) = (client.adapter(), Repo::find(folder), std::env::home_dir()) else {
        return false;
    };
    let users = fs::read_to_string(home.join(adapter.folder).join(USERS_FILE)).unwrap_or_default();
    users.lines().any(|user| Path::new(user) == repo.common_folder())
        && (folder == home || !runs_guard(&folder.join(adapter.hooks_file), client))
}

/// The empty folders that a client needs in the other worktrees, and does not have.
fn missing_folders(client: Client, repo: &Repo) -> Vec<PathBuf> {
    let Some(adapter) = client.adapter().filter(|_| client.elsewhere() == Elsewhere::EmptyFolder) else {
        return Vec::new();
    };
    repo.others().iter().map(|other| other.root().join(adapter.folder)).filter(|folder| !folder.exists()).collect()
}

/// Why git does not run this repository's hooks, if it does not.
pub fn skipped_git_hooks(repo: &Repo) -> Option<String> {
    let folder = git_hook::shared_hooks_folder(repo)?;
    let script = fs::read_to_string(folder.join("pre-commit")).unwrap_or_default();
    if script.contains(" hook git") || script.contains("hooks/pre-commit") {
        return None;
    }
    Some(format!(
        "git takes its hooks from {}, which all your repositories share and Nexus does not edit, so commits are not checked. \
         Have `pre-commit` there run `nexus hook git`",
        folder.display()
    ))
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
        names.extend(missing_folders(client, repo).iter().map(|folder| folder.display().to_string()));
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
