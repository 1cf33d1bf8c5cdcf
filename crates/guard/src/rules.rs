//! What a repository asks of the guard, in `.nexus.toml`.

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use crate::code::{Disk, View};

const FILE: &str = ".nexus.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    protected: Vec<String>,
    critical: Vec<String>,
}

/// Paths are matched as `.gitignore` matches them.
pub struct Rules {
    protected: Gitignore,
    critical: Gitignore,
}

impl Rules {
    pub fn of(disk: &Disk) -> Result<Self> {
        let build = |patterns: &[String]| -> Result<_> {
            let mut builder = GitignoreBuilder::new("");
            for pattern in patterns {
                builder.add_line(None, pattern.trim_start_matches("./"))?;
            }
            Ok(builder.build()?)
        };
        let read = || -> Result<_> {
            let Written { protected, critical } = toml::from_str(&disk.text(FILE))?;
            Ok(Self { protected: build(&protected)?, critical: build(&critical)? })
        };
        read().with_context(|| format!("{FILE} is not valid"))
    }

    /// The rules protect themselves, or an agent could lift them.
    pub fn protects(&self, path: &str, is_folder: bool) -> bool {
        let has_rules = !self.protected.is_empty() || !self.critical.is_empty();
        path == FILE && has_rules || self.protected.matched_path_or_any_parents(path, is_folder).is_ignore()
    }

    pub fn is_critical(&self, path: &str) -> bool {
        self.critical.matched_path_or_any_parents(path, false).is_ignore()
    }
}
