//! The commands for the evidence log and what goes into it.

pub mod anchor;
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
    Trust::parse(&input::text(path)?)
        .with_context(|| format!("{} is not a trust file, as `nexus key export` writes", input::name(path)))
}
