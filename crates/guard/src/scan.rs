//! The symbols of a whole folder.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::{DirEntry, WalkBuilder};
use nexus_surface::{Hash, Language, STACK_BYTES, Surface};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Repo;
use crate::text::{self, Text};

/// One source file.
#[derive(Serialize, Deserialize)]
pub struct Scanned {
    /// Its path from the scanned folder.
    pub path: String,
    /// Its symbols, or why they are unknown.
    pub surface: Result<Surface, String>,
    stamp: Option<Hash>,
}

/// The source files below `root` that git would not ignore, and the folders that could not be read.
pub(crate) fn source_files(root: &Path) -> impl Iterator<Item = Result<DirEntry, ignore::Error>> {
    // A folder with a `.git` of its own is another worktree or repository.
    let is_ours = |entry: &DirEntry| {
        !entry.file_type().is_some_and(|kind| kind.is_dir())
            || entry.file_name() != ".git" && entry.file_name() != "node_modules" && !entry.path().join(".git").exists()
    };
    let is_source = |entry: &DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_file())
            && Language::of(&entry.file_name().to_string_lossy()).is_some()
    };
    let is_in_git = Repo::find(root).is_some();
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).ignore(false).require_git(is_in_git).parents(is_in_git).filter_entry(is_ours);
    walk.build().filter(move |entry| entry.as_ref().map_or_else(ignore::Error::is_io, is_source))
}

pub(crate) fn name(root: &Path, file: &Path) -> String {
    let inner = file.strip_prefix(root).ok().filter(|inner| !inner.as_os_str().is_empty());
    let parts: Vec<_> =
        inner.or(file.file_name().map(Path::new)).unwrap_or(file).iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Reads every source file below `root`, in the order of their paths. In a repository, a file that has not changed since
/// the last scan is not read again.
pub fn scan(root: &Path) -> Result<Vec<Scanned>> {
    let root = &root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
    let cache_name = format!("scan-{}", Hash::value((root, nexus_surface::VERSION)));
    let cache = Repo::find(root).and_then(|repo| repo.state_file(&cache_name).ok());
    let kept = cache.as_ref().and_then(|cache| postcard::from_bytes::<Vec<Scanned>>(&fs::read(cache).ok()?).ok());
    let mut kept: HashMap<_, _> = kept.into_iter().flatten().map(|file| (file.path.clone(), file)).collect();

    let (mut scanned, mut unread) = (Vec::new(), Vec::<(u64, PathBuf)>::new());
    for entry in source_files(root) {
        match entry {
            Ok(entry) => match kept.remove(&name(root, entry.path())) {
                Some(file) if file.stamp.is_some() && file.stamp == text::stamp(entry.path()) => scanned.push(file),
                _ => unread.push((entry.metadata().map_or(0, |metadata| metadata.len()), entry.into_path())),
            },
            Err(cause) => scanned.push(Scanned { path: ".".to_owned(), surface: Err(cause.to_string()), stamp: None }),
        }
    }
    // The largest go first, so that no core is left alone with one at the end.
    unread.sort_unstable_by(|a, b| b.cmp(a));
    let read = |(_, file): &(u64, PathBuf)| {
        let (path, stamp) = (name(root, file), text::stamp(file));
        Scanned { surface: Text::read(file).parse(&path), path, stamp }
    };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    pool.install(|| scanned.par_extend(unread.iter().par_bridge().map(read)));
    scanned.sort_unstable_by(|a, b| a.path.cmp(&b.path));

    if let Some(cache) = cache.filter(|_| !unread.is_empty() || !kept.is_empty()) {
        // The scan is right without it.
        _ = save(&cache, &scanned);
    }
    Ok(scanned)
}

fn save(cache: &Path, scanned: &[Scanned]) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(cache.parent().unwrap_or(cache))?;
    file.write_all(&postcard::to_stdvec(scanned)?)?;
    Ok(file.persist(cache).map(drop)?)
}
