//! A git worktree. Its folders are found without starting git, which would cost a hook most of its time.

use std::fs::{self, DirBuilder};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// One worktree of a repository.
#[derive(Clone, Debug, PartialEq)]
pub struct Repo {
    root: PathBuf,
    git_dir: PathBuf,
    common: PathBuf,
}

/// The folder that a one-line file of git's points to.
fn pointed_to(file: &Path, prefix: &str) -> Option<PathBuf> {
    let line = fs::read_to_string(file).ok()?;
    canonical(&file.parent()?.join(line.strip_prefix(prefix)?.trim()))
}

/// On Windows `canonicalize` writes `C:\src` as `\\?\C:\src`, a form in which `/` and `..` have no meaning.
fn canonical(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    match path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(plain) if plain.chars().nth(1) == Some(':') => Some(plain.into()),
        _ => Some(path),
    }
}

/// The path with its links followed, though its last parts need not exist.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let (known, mut real) = path.ancestors().find_map(|known| Some((known, canonical(known)?)))?;
    for part in path.strip_prefix(known).ok()?.components() {
        if part == Component::ParentDir { _ = real.pop() } else { real.push(part) }
    }
    Some(real)
}

/// Whether a revision is a commit's whole id, and so never changes its meaning.
pub(crate) fn is_commit_id(revision: &str) -> bool {
    matches!(revision.len(), 40 | 64) && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Repo {
    /// The worktree that has this file or folder.
    pub fn find(path: &Path) -> Option<Self> {
        real(path)?.ancestors().find_map(Self::at)
    }

    /// The worktree whose top is `root`.
    pub(crate) fn at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let git_dir = if dot_git.is_dir() { dot_git } else { pointed_to(&dot_git, "gitdir:")? };
        let common = pointed_to(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        git_dir.join("HEAD").exists().then(|| Self { root: root.to_owned(), git_dir, common })
    }

    /// Its top folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The path from the top, with forward slashes. `None` if it is outside the worktree.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let path = real(path)?;
        let parts: Option<Vec<_>> = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        parts.filter(|parts| parts.first() != Some(&".git")).map(|parts| parts.join("/"))
    }

    /// The folder of the guard's state, which need not exist yet.
    pub fn state_folder(&self) -> PathBuf {
        self.common.join("nexus")
    }

    /// Git's own folder, which all worktrees share.
    pub fn common_folder(&self) -> &Path {
        &self.common
    }

    /// A file of the guard's, which all worktrees share. Only its owner can look into the folder.
    pub fn state_file(&self, name: &str) -> Result<PathBuf> {
        let (folder, mut builder) = (self.state_folder(), DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// What the user has yet to be told of the guard's own state. Each notice is given out once.
    pub fn take_notices(&self) -> Vec<String> {
        crate::state::notices::take(&self.state_folder())
    }

    /// The full name of the branch that is checked out, or else the commit's id.
    fn head_target(&self) -> String {
        let head = fs::read_to_string(self.git_dir.join("HEAD")).unwrap_or_default();
        match head.trim().trim_start_matches("ref: ") {
            // With a reftable, the file only stands in for what git keeps there.
            "refs/heads/.invalid" => {
                let branch = self.git_line(&["symbolic-ref", "--quiet", "HEAD"]);
                branch.or_else(|| self.git_line(&["rev-parse", "HEAD"])).unwrap_or_default()
            }
            target => target.to_owned(),
        }
    }

    /// The branch that is checked out, or else the commit.
    pub fn head(&self) -> String {
        let target = self.head_target();
        target.strip_prefix("refs/heads/").map_or_else(|| target.chars().take(12).collect(), str::to_owned)
    }

    /// The id of the commit that is checked out. `None` before the first.
    pub(crate) fn commit(&self) -> Option<String> {
        let target = self.head_target();
        let loose = || Some(fs::read_to_string(self.common.join(&target)).ok()?.trim().to_owned());
        let packed = || {
            let all = fs::read_to_string(self.common.join("packed-refs")).ok()?;
            Some(all.lines().find_map(|line| line.strip_suffix(&target)?.strip_suffix(' '))?.to_owned())
        };
        let known = if is_commit_id(&target) { Some(target.clone()) } else { loose().or_else(packed) };
        known.filter(|id| is_commit_id(id)).or_else(|| self.git_line(&["rev-parse", "--quiet", "--verify", "HEAD"]))
    }

    /// The repository's other worktrees.
    pub fn others(&self) -> Vec<Self> {
        let linked = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let dot_gits = linked.filter_map(|entry| pointed_to(&entry.path().join("gitdir"), ""));
        let all = dot_gits.chain([self.common.clone()]).filter_map(|dot_git| Self::at(dot_git.parent()?));
        all.filter(|other| other.common == self.common && other.root != self.root).collect()
    }

    pub(crate) fn git_command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        // Inside a git hook these name the worktree that is committing, which need not be this one.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").current_dir(&self.root);
        git.arg("--no-optional-locks").args(args).stdin(Stdio::null()).stderr(Stdio::null());
        git
    }

    /// What git prints, if it succeeds.
    pub fn git(&self, args: &[&str]) -> Option<Vec<u8>> {
        let output = self.git_command(args).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// The one line that git prints.
    pub fn git_line(&self, args: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.git(args)?).trim().to_owned()).filter(|line| !line.is_empty())
    }
}
