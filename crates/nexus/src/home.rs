//! Where this user's keys and log are.

use std::path::PathBuf;

use anyhow::{Context, Result};
use nexus_store::{Log, Store};

/// Opens `NEXUS_HOME`, or else the platform's data folder.
pub fn open() -> Result<Store> {
    let chosen = std::env::var_os("NEXUS_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::BaseDirs::new()?.data_local_dir().join("nexus"));
    let folder = chosen.or_else(usual).context("there is no data folder: set NEXUS_HOME")?;
    Store::open(&folder).with_context(|| format!("cannot open {}", folder.display()))
}

/// Opens the home to read its log, after ending the calls that a dead proxy left open.
pub fn open_recovered() -> Result<Store> {
    let mut store = open()?;
    if let Err(cause) = store.recover() {
        crate::terminal::warning(&format!("some calls are still open: {cause}"));
    }
    Ok(store)
}

/// The id of the trace that a person means: in full, without its `urn:uuid:`, or `last`.
pub fn trace_id(log: &Log, given: &str) -> Result<String> {
    let last = if given == "last" { log.last_trace()? } else { None };
    for candidate in last.into_iter().chain([given.to_owned(), format!("urn:uuid:{given}")]) {
        if log.first_of(&candidate)?.is_some() {
            return Ok(candidate);
        }
    }
    anyhow::bail!("there is no trace `{given}` (see `nexus log list`)")
}
