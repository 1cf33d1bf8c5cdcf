//! The commands for the evidence log and what goes into it.

pub mod anchor;
pub mod audit;
pub mod backup;
pub mod credential;
pub mod key;
pub mod log;
pub mod pack;
pub mod projects;
pub mod provenance;
pub mod proxy;
pub mod token;
pub mod tool;

use std::path::Path;

use anyhow::{Context, Result};
use nexus_evidence::{Trust, summary};

use crate::input;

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
