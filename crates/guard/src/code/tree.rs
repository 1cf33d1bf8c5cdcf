//! The files as a commit or git's index has them.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};
use nexus_surface::FILE_BYTES;

use super::{Disk, View, folder_of};
use crate::text::Text;

pub struct Tree<'a> {
    disk: &'a Disk<'a>,
    /// The id of each file's object.
    objects: BTreeMap<String, String>,
    texts: RefCell<HashMap<String, Text>>,
    /// One `git cat-file`, which is started at the first read.
    reader: RefCell<Option<(Child, BufReader<ChildStdout>)>>,
}

impl<'a> Tree<'a> {
    /// Of a commit or a tree.
    pub fn of(disk: &'a Disk<'a>, revision: &str) -> Result<Self> {
        let listed = disk.repo.git(&["ls-tree", "-r", "-z", "--full-tree", revision]);
        Ok(Self::new(disk, &listed.with_context(|| format!("git does not list the files of {revision}"))?, 2))
    }

    pub fn staged(disk: &'a Disk<'a>) -> Result<Self> {
        Ok(Self::new(
            disk,
            &disk.repo.git(&["ls-files", "--stage", "-z"]).context("git does not list the staged files")?,
            1,
        ))
    }

    pub fn empty(disk: &'a Disk<'a>) -> Self {
        Self::new(disk, &[], 0)
    }

    /// Each entry of `listed` has the object's id in this `column`, and its path after a tab.
    fn new(disk: &'a Disk<'a>, listed: &[u8], column: usize) -> Self {
        let listed = String::from_utf8_lossy(listed);
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t').filter(|(facts, _)| facts.starts_with("100"))?;
            Some((path.to_owned(), facts.split(' ').nth(column)?.to_owned()))
        };
        let objects = listed.split('\0').filter_map(entry).collect();
        Self { disk, objects, texts: RefCell::default(), reader: RefCell::default() }
    }

    /// The files that it has otherwise than `earlier`, or that only it has.
    pub fn changed_since(&self, earlier: &Self) -> Vec<String> {
        let changed = self.objects.iter().filter(|(path, object)| earlier.objects.get(*path) != Some(object));
        changed.map(|(path, _)| path.clone()).collect()
    }

    pub fn has(&self, path: &str) -> bool {
        self.objects.contains_key(path)
    }

    fn read(&self, object: &str) -> Option<Text> {
        let mut reader = self.reader.borrow_mut();
        if reader.is_none() {
            let mut git = self.disk.repo.git_command(&["cat-file", "--batch"]);
            let mut child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
            let output = BufReader::new(child.stdout.take()?);
            *reader = Some((child, output));
        }
        let (child, output) = reader.as_mut()?;
        child.stdin.as_mut()?.write_all(format!("{object}\n").as_bytes()).ok()?;
        let mut header = String::new();
        output.read_line(&mut header).ok()?;
        let size: u64 = header.trim().rsplit(' ').next()?.parse().ok()?;
        // A line break follows the object.
        let mut content = output.take(size + 1);
        let mut bytes = Vec::new();
        content.by_ref().take(size.min(FILE_BYTES as u64 + 1)).read_to_end(&mut bytes).ok()?;
        std::io::copy(&mut content, &mut std::io::sink()).ok()?;
        Some(Text::decode(&bytes))
    }
}

impl View for Tree<'_> {
    fn text(&self, path: &str) -> Text {
        let Some(object) = self.objects.get(path) else { return Text::new("") };
        let read = || self.read(object).unwrap_or_else(|| Text::unreadable("git does not show it"));
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn disk(&self) -> &Disk<'_> {
        self.disk
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let below =
            self.objects.range(folder.to_owned()..).map(|(path, _)| path).take_while(|it| it.starts_with(folder));
        below.filter(|path| folder_of(path) == folder).cloned().collect()
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        if let Some((mut child, _)) = self.reader.take() {
            _ = child.wait();
        }
    }
}
