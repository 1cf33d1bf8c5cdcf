//! The code of a worktree as it is, as a plan believes it to be, or as a write would leave it.

mod links;
mod memory;
mod modules;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

pub use links::{Definition, Lookup, closure, find, imports_of};
pub use memory::Memory;
pub use modules::resolve;
use nexus_surface::Hash;

use crate::Repo;
use crate::state::{Source, State};
use crate::text::{self, Text};

/// One version of every file.
pub trait View {
    fn text(&self, path: &str) -> Text;

    fn disk(&self) -> &Disk<'_>;

    /// The files in a folder.
    fn list(&self, folder: &str) -> Vec<String>;

    fn source(&self, path: &str) -> Rc<Source> {
        self.disk().state.source(path, &self.text(path))
    }
}

/// The folder of a path, which is empty at the top.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `relative`, seen from `folder`. `None` if that leaves the worktree.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." { _ = parts.pop()? } else { parts.push(part) }
    }
    Some(parts.join("/"))
}

/// The files as they are now. Each is read once, so that one check sees one version of it.
pub struct Disk<'a> {
    pub state: &'a State<'a>,
    pub repo: Repo,
    pub head: String,
    files: RefCell<HashMap<String, (Option<Hash>, Text)>>,
    folders: RefCell<HashMap<String, Vec<String>>>,
    printed: RefCell<HashMap<Hash, Option<Text>>>,
    packages: OnceCell<oxc_resolver::Resolver>,
}

impl<'a> Disk<'a> {
    pub fn new(state: &'a State<'a>, repo: Repo) -> Self {
        Self {
            state,
            head: repo.head(),
            repo,
            files: RefCell::default(),
            folders: RefCell::default(),
            printed: RefCell::default(),
            packages: OnceCell::new(),
        }
    }

    fn stamped(&self, path: &str) -> (Option<Hash>, Text) {
        let file = self.repo.root().join(path);
        self.files
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| (text::stamp(&file), Text::read(&file)))
            .clone()
    }

    /// Spares reading a file if it still has the stamp that it had with this text.
    fn expect(&self, path: &str, stamp: Option<Hash>, hash: Hash) {
        let file = self.repo.root().join(path);
        if !self.files.borrow().contains_key(path) && stamp.is_some() && stamp == text::stamp(&file) {
            self.files.borrow_mut().insert(path.to_owned(), (stamp, Text::unread(file, hash)));
        }
    }

    /// What git prints, asked once.
    pub fn git(&self, args: &[&str]) -> Option<Text> {
        let run = || self.repo.git(args).map(|bytes| Text::decode(&bytes));
        self.printed.borrow_mut().entry(Hash::value(args)).or_insert_with(run).clone()
    }

    /// A file as a commit has it.
    pub fn committed(&self, commit: &str, path: &str) -> Text {
        self.git(&["cat-file", "blob", &format!("{commit}:{path}")]).unwrap_or_else(|| Text::new(""))
    }
}

impl View for Disk<'_> {
    fn text(&self, path: &str) -> Text {
        self.stamped(path).1
    }

    fn disk(&self) -> &Disk<'_> {
        self
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let read = || {
            let entries = std::fs::read_dir(self.repo.root().join(folder)).into_iter().flatten().flatten();
            let mut paths: Vec<_> = entries.filter_map(|entry| join(folder, entry.file_name().to_str()?)).collect();
            paths.sort_unstable();
            paths
        };
        self.folders.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()
    }
}

/// A view with some files replaced.
pub struct Overlay<'a> {
    pub under: &'a dyn View,
    pub files: BTreeMap<String, Text>,
}

fn with_files<'a>(mut listed: Vec<String>, folder: &str, more: impl Iterator<Item = &'a String>) -> Vec<String> {
    listed.extend(more.filter(|path| folder_of(path) == folder).cloned());
    listed.sort_unstable();
    listed.dedup();
    listed
}

impl View for Overlay<'_> {
    fn text(&self, path: &str) -> Text {
        self.files.get(path).cloned().unwrap_or_else(|| self.under.text(path))
    }

    fn disk(&self) -> &Disk<'_> {
        self.under.disk()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        with_files(self.under.list(folder), folder, self.files.keys())
    }
}
