//! Reads the paths and symbols that people and models give, such as `src/users.ts#getUser`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nexus_guard::{Reference, Repo};
use nexus_surface::Language;

/// A path as the guard names it. It is taken from `folder`, unless it only exists from the top of the worktree.
pub fn path(repo: &Repo, folder: &Path, given: &str) -> Result<String> {
    let from_folder = folder.join(given);
    let from_top = repo.root().join(given);
    let file = if !from_folder.exists() && from_top.exists() { from_top } else { from_folder };
    repo.relative(&file).with_context(|| format!("{given} is outside the worktree {}", repo.root().display()))
}

/// What a plan writes: `PATH` or `PATH#SYMBOL`.
pub fn written(repo: &Repo, folder: &Path, given: &str) -> Result<Reference> {
    match split_symbol(given) {
        Some((file, symbol)) if !folder.join(given).exists() => {
            ensure!(!symbol.trim().is_empty(), "`{given}` has no symbol after its #");
            let path = if file.is_empty() { String::new() } else { path(repo, folder, file)? };
            Ok(Reference { path, symbol: Some(symbol.trim().to_owned()) })
        }
        _ => Ok(Reference { path: path(repo, folder, given)?, symbol: None }),
    }
}

/// What a plan relies on, which may also be a symbol's bare name.
pub fn used(repo: &Repo, folder: &Path, given: &str) -> Result<Reference> {
    let is_name = !given.contains('#') && Language::of(given).is_none() && !folder.join(given).exists();
    if is_name {
        return Ok(Reference { path: String::new(), symbol: Some(given.to_owned()) });
    }
    written(repo, folder, given)
}

/// A folder's name may have a `#`, and so may a private method's. The one after a source file's name is preferred.
fn split_symbol(given: &str) -> Option<(&str, &str)> {
    let mut splits = given.match_indices('#').map(|(at, _)| (&given[..at], &given[at + 1..]));
    splits.find(|(file, _)| Language::of(file).is_some()).or(given.split_once('#'))
}
