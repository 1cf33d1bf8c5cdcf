//! Where this user's keys and log are.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use nexus_network::requests::Job;
use nexus_network::{Caller, Refusal};
use nexus_store::{Error, Log, Place, Store};

static PROJECT: OnceLock<String> = OnceLock::new();

/// Overrides `NEXUS_PROJECT`.
pub fn choose_project(name: String) {
    _ = PROJECT.set(name);
}

/// An environment variable that is set, and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The default project: in `NEXUS_DATABASE_URL`, or else in `NEXUS_HOME`, or else in the platform's data folder.
pub fn root() -> Result<Place> {
    let chosen = std::env::var_os("NEXUS_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::BaseDirs::new()?.data_local_dir().join("nexus"));
    let folder = chosen.or_else(usual).context("there is no data folder: set NEXUS_HOME")?;
    Ok(Place { folder, database_url: variable("NEXUS_DATABASE_URL"), project: None })
}

/// The chosen project, which must exist, so that a slip of the pen makes no new one.
pub fn place() -> Result<Place> {
    let root = root()?;
    let project = PROJECT.get().cloned().or_else(|| variable("NEXUS_PROJECT")).filter(|name| name != "default");
    if let Some(name) = &project {
        let projects = match Store::unchecked(&root) {
            Err(Error::NoLog(_)) => Vec::new(),
            opened => explained(&root, opened)?.read(|log| log.projects())?,
        };
        ensure!(projects.contains(name), "there is no project `{name}` (see `nexus project list`)");
    }
    Ok(root.of_project(project))
}

/// For a folder that is to become a home.
pub fn expect_unused(folder: &Path) -> Result<()> {
    let is_unused = !folder.exists() || folder.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(is_unused, "{} is not a new or empty folder", folder.display());
    Ok(())
}

/// Adds where it was to an error from opening a project.
pub fn explained(place: &Place, opened: nexus_store::Result<Store>) -> Result<Store> {
    match opened {
        Ok(store) => Ok(store),
        Err(cause @ Error::NoLog(_)) => bail!("{cause} (see NEXUS_HOME). `nexus key export` starts a new one"),
        Err(cause) if place.database_url.is_some() => Err(cause).context("cannot open NEXUS_DATABASE_URL"),
        Err(cause) => Err(cause).context(format!("cannot open {}", place.folder.display())),
    }
}

/// Opens the project for a command that adds to it. The default project is made on first use.
pub fn open() -> Result<Store> {
    let place = place()?;
    let mut store = explained(&place, Store::connect(&place))?;
    // One home may serve several databases, but more often NEXUS_DATABASE_URL was forgotten or mistyped.
    if store.home().has_other_database() && store.read(|log| log.size())? == 0 {
        crate::terminal::warning(&format!(
            "{} has a new log with a new identity, and this home has also been used with another. If that one is \
             meant, check NEXUS_DATABASE_URL",
            place.database_name()
        ));
    }
    Ok(store)
}

/// Opens the project for a command that makes no sense without a log. Nothing is created.
pub fn open_existing() -> Result<Store> {
    let place = place()?;
    explained(&place, Store::existing(&place))
}

/// As [`open_existing`], even if the log has lost entries.
pub fn open_unchecked() -> Result<Store> {
    let place = place()?;
    explained(&place, Store::unchecked(&place))
}

/// Ends the calls that a dead proxy left open, so that a reader sees their outcome.
pub fn recover(store: &mut Store) {
    if !store.is_read_only()
        && let Err(cause) = store.recover()
    {
        crate::terminal::warning(&format!("some calls are still open: {cause}"));
    }
}

/// The id of the trace that a person means: in full, without its `urn:uuid:`, by its request, or `last`.
pub fn trace_id(log: &Log, given: &str) -> Result<String> {
    let last = if given == "last" { log.last_trace()? } else { None };
    for candidate in last.into_iter().chain([given.to_owned(), format!("urn:uuid:{given}")]) {
        ensure!(!log.is_archived(&candidate)?, "entries of {candidate} have moved to an archive pack");
        if log.first_of(&candidate)?.is_some() {
            return Ok(candidate);
        }
    }
    match Job::find(log, given, &Caller::operator()) {
        Err(nexus_network::Error::Refused(Refusal::NotFound, _)) => {
            anyhow::bail!("there is no trace `{given}` (see `nexus log list`)")
        }
        found => Ok(found?.trace_id.clone()),
    }
}
