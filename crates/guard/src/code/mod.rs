//! The code of a worktree as it is, as a commit has it, or as a write would leave it.

mod links;
mod modules;
mod packages;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

pub use links::{Definition, Lookup, closure, find, may_declare};
pub use modules::{files_named_for, is_installed, resolve};
use nexus_surface::Hash;
use packages::Packages;
pub use tree::Tree;

use crate::Repo;
use crate::state::{Edit, Snapshot, Source};
use crate::text::{self, Text};

/// How long the list of a worktree's files is trusted while it stays on one commit, in milliseconds.
const LISTING_AGE: i64 = 600_000;

/// One version of every file.
pub trait View {
    fn text(&self, path: &str) -> Text;

    fn disk(&self) -> &Disk<'_>;

    /// The files in a folder.
    fn list(&self, folder: &str) -> Vec<String>;

    fn source(&self, path: &str) -> Rc<Source> {
        self.disk().snapshot.source(path, &self.text(path))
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
    pub snapshot: &'a Snapshot,
    pub repo: Repo,
    /// The branch that is checked out.
    pub head: String,
    commit: OnceCell<Option<String>>,
    files: RefCell<HashMap<String, (Option<Hash>, Text)>>,
    folders: RefCell<HashMap<String, Vec<String>>>,
    printed: RefCell<HashMap<Hash, Option<Text>>>,
    edits: RefCell<HashMap<String, Rc<Vec<Edit>>>>,
    listing: OnceCell<String>,
    packages: OnceCell<Packages>,
    node_resolver: OnceCell<oxc_resolver::Resolver>,
}

impl<'a> Disk<'a> {
    pub fn new(snapshot: &'a Snapshot, repo: Repo) -> Self {
        Self {
            snapshot,
            head: repo.head(),
            repo,
            commit: OnceCell::new(),
            files: RefCell::default(),
            folders: RefCell::default(),
            printed: RefCell::default(),
            edits: RefCell::default(),
            listing: OnceCell::new(),
            packages: OnceCell::new(),
            node_resolver: OnceCell::new(),
        }
    }

    /// A file's text, with the stamp that it had before it was read.
    pub fn stamped(&self, path: &str) -> (Option<Hash>, Text) {
        let read = || {
            let file = self.repo.root().join(path);
            (text::stamp(&file), Text::read(&file))
        };
        self.files.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// Spares reading a file if it still has the stamp that it had with this text.
    pub fn expect(&self, path: &str, stamp: Option<Hash>, hash: Hash) {
        let file = self.repo.root().join(path);
        if !self.files.borrow().contains_key(path) && stamp.is_some() && stamp == text::stamp(&file) {
            self.files.borrow_mut().insert(path.to_owned(), (stamp, Text::unread(file, hash)));
        }
    }

    /// When a file last changed, in milliseconds since 1970.
    pub fn changed_at(&self, path: &str) -> Option<i64> {
        let metadata = std::fs::metadata(self.repo.root().join(path)).ok()?;
        Some(text::changed_at(&metadata).duration_since(std::time::UNIX_EPOCH).ok()?.as_millis() as i64)
    }

    /// The latest edits of a file, asked once. A status would otherwise ask again for each claim on the file.
    pub fn edits_of(&self, path: &str) -> Rc<Vec<Edit>> {
        let load = || Rc::new(self.snapshot.edits_of(path));
        self.edits.borrow_mut().entry(path.to_owned()).or_insert_with(load).clone()
    }

    /// What git prints, asked once.
    pub fn git(&self, args: &[&str]) -> Option<Text> {
        let run = || self.repo.git(args).map(|bytes| Text::decode(&bytes));
        self.printed.borrow_mut().entry(Hash::value(args)).or_insert_with(run).clone()
    }

    /// The paths that git prints with `-z`.
    pub fn git_paths(&self, args: &[&str]) -> Vec<String> {
        self.git(args).iter().flat_map(|listed| listed.split_terminator('\0')).map(str::to_owned).collect()
    }

    /// The files that differ from a commit, with those that git does not track yet.
    pub fn changed_since(&self, commit: &str) -> Vec<String> {
        let mut paths = self.git_paths(&["diff", "--name-only", "--no-renames", "-z", commit, "--"]);
        paths.extend(self.git_paths(&["ls-files", "--others", "--exclude-standard", "-z"]));
        paths
    }

    /// The id of the commit that is checked out.
    pub fn commit(&self) -> Option<&str> {
        self.commit.get_or_init(|| self.repo.commit()).as_deref()
    }

    /// The last commit that this worktree shares with another.
    pub fn merge_base(&self, other: &Disk) -> Option<String> {
        let (own, theirs) = (self.commit()?, other.commit()?);
        if own == theirs {
            return Some(own.to_owned());
        }
        self.snapshot
            .cached(Hash::value(("merge base", own, theirs)), || self.repo.git_line(&["merge-base", own, theirs]))
    }

    /// A file as a revision has it.
    pub fn committed(&self, revision: &str, path: &str) -> Text {
        let revision = if revision == "HEAD" { self.commit().unwrap_or(revision) } else { revision };
        let read = || self.git(&["cat-file", "blob", &format!("{revision}:{path}")]).unwrap_or_else(|| Text::new(""));
        if !crate::repo::is_commit_id(revision) {
            return read();
        }
        Text::stored(&self.snapshot.cached(Hash::value(("committed", revision, path)), || read().to_string()))
    }

    fn listing_key(&self) -> Hash {
        Hash::value((self.repo.root(), self.commit(), self.snapshot.now / LISTING_AGE))
    }

    /// The files whose last folders and name are these.
    fn files_ending(&self, ending: &str) -> Vec<String> {
        let list = || {
            let paths = self.git_paths(&["ls-files", "--cached", "--others", "--exclude-standard", "-z"]);
            paths.iter().filter(|path| !path.contains("node_modules/")).flat_map(|path| ["/", path, "\n"]).collect()
        };
        let listing =
            self.listing.get_or_init(|| self.snapshot.cached(Hash::value(("files", self.listing_key())), list));
        let line_at = |(at, found): (usize, &str)| {
            let start = listing[..at].rfind('\n').map_or(0, |end| end + 1);
            listing[start + 1..at + found.len() - 1].to_owned()
        };
        listing.match_indices(&format!("/{ending}\n")).map(line_at).collect()
    }

    fn packages(&self) -> &Packages {
        self.packages.get_or_init(|| Packages::of(self))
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

impl<'a> Overlay<'a> {
    pub fn with(under: &'a dyn View, path: &str, text: Text) -> Self {
        Self { under, files: BTreeMap::from([(path.to_owned(), text)]) }
    }
}

pub fn with_files<'a>(mut listed: Vec<String>, folder: &str, more: impl Iterator<Item = &'a String>) -> Vec<String> {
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

/// A view in which a function may give any file another text.
pub struct Altered<'a> {
    pub under: &'a dyn View,
    pub text: &'a dyn Fn(&str) -> Option<Text>,
}

impl View for Altered<'_> {
    fn text(&self, path: &str) -> Text {
        (self.text)(path).unwrap_or_else(|| self.under.text(path))
    }

    fn disk(&self) -> &Disk<'_> {
        self.under.disk()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.under.list(folder)
    }
}

/// A view that notes which files are read.
pub struct Noting<'a> {
    under: &'a dyn View,
    paths: RefCell<BTreeSet<String>>,
}

impl<'a> Noting<'a> {
    pub fn new(under: &'a dyn View) -> Self {
        Self { under, paths: RefCell::default() }
    }

    pub fn into_paths(self) -> BTreeSet<String> {
        self.paths.into_inner()
    }
}

impl View for Noting<'_> {
    fn text(&self, path: &str) -> Text {
        let text = self.under.text(path);
        if !text.is_empty() {
            self.paths.borrow_mut().insert(path.to_owned());
        }
        text
    }

    fn disk(&self) -> &Disk<'_> {
        self.under.disk()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.under.list(folder)
    }
}
