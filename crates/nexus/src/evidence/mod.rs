//! The commands for the evidence log and what goes into it.

pub mod anchor;
pub mod approval;
pub mod audit;
pub mod backup;
pub mod credential;
mod cursor;
pub mod key;
pub mod log;
pub mod otlp;
pub mod pack;
pub mod policy;
pub mod projects;
pub mod provenance;
pub mod proxy;
pub mod report;
pub mod retention;
mod retention_clock;
pub mod token;
pub mod tool;

use std::path::Path;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use nexus_evidence::{Trust, summary};

use crate::input;

/// Reads a time, which without an offset is in the user's time zone.
pub fn local_time(text: &str) -> Result<Timestamp> {
    Ok(nexus_report::parse_time(text, &local_zone()?)?)
}

/// UTC on a system that names no zone. A `TZ` that cannot be read is an error, since days would be cut wrongly.
pub fn local_zone() -> Result<TimeZone> {
    match (TimeZone::try_system(), std::env::var("TZ")) {
        (Err(_), Ok(name)) if !name.is_empty() => bail!("TZ is `{name}`, which is no time zone that this system knows"),
        (zone, _) => Ok(zone.unwrap_or(TimeZone::UTC)),
    }
}

pub fn read_trust(path: &Path) -> Result<Trust> {
    join_trust(&[path])
}

pub fn join_trust(paths: &[impl AsRef<Path>]) -> Result<Trust> {
    let texts: String = paths.iter().map(|path| input::text(path.as_ref())).collect::<Result<_>>()?;
    let names = || Vec::from_iter(paths.iter().map(|path| input::name(path.as_ref()))).join(" with ");
    // Files that were joined with `cat` have their byte order marks inside.
    Trust::parse(&texts.replace('\u{feff}', ""))
        .with_context(|| format!("{} is not a trust file, as `nexus key export` writes", names()))
}
