//! The files as one plan believes them to be.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use nexus_surface::Hash;
use rusqlite::{Connection, Params, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::database::Database;
use super::{int, pins_database};
use crate::code::{Disk, View, folder_of, with_files};
use crate::plan::Claim;
use crate::text::Text;
use crate::{Repo, lines};

/// How many superseded texts of a file are kept, and how many of the lines that the actor wrote in it.
const EARLIER: usize = 3;
const OWN_LINES: usize = 2_000;
/// The most files that are looked at for having had one name.
const FILES_WITH_NAME: usize = 12;

/// What a plan believes of one file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// The text that its claims are pinned to.
    pub pinned: Hash,
    /// The text that its actor has read, against which a rewrite may erase something.
    pub base: Option<Hash>,
    /// The same without what changed while the actor's scripts ran, if anything did. A person may have made that change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unswept_base: Option<Hash>,
    /// What was pinned before the actor saw others' changes, newest first. Code that fits only these is still stale.
    pub earlier: Vec<Hash>,
    /// The lines that the actor has written, by [`lines::key`].
    pub own_lines: Vec<Hash>,
    /// The file's stamp at a time when it had the pinned text.
    pub stamp: Option<Hash>,
    /// The branch and the time of the pin.
    pub head: String,
    pub time: i64,
}

/// A write that was announced, and has not been seen to happen.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub path: String,
    /// The tool call that makes it.
    pub action: Hash,
    pub time: i64,
    pub before: Hash,
    /// `None` if that will only show on the disk.
    pub after: Option<Hash>,
    /// The top-level names that it adds, and what its new code relies on.
    pub added: Vec<String>,
    pub claims: Vec<Claim>,
}

impl Pending {
    /// Its texts, if the disk shows that it has happened.
    pub fn shown_on(&self, disk: &Disk) -> Option<(Text, Text)> {
        let after = self.after?;
        let current = disk.text(&self.path);
        if current.hash == self.before {
            return None;
        }
        let (before, after) = (disk.snapshot.text(self.before)?, disk.snapshot.text(after)?);
        lines::shows(&current, &before, &after).then_some((before, after))
    }
}

/// Where a name was met.
#[derive(Clone, Copy, Hash)]
pub enum NameKind {
    /// Declared in code.
    Declared,
    /// A segment of a route's path.
    Route,
    /// A word of a file that is not code.
    Word,
}

/// Reading it changes nothing. What its other methods change is only stored through [`Updates`](super::Updates).
pub struct Pins<'a> {
    disk: &'a Disk<'a>,
    /// Those asked for so far. A long session has thousands, and most calls need a few.
    loaded: RefCell<HashMap<String, Option<Belief>>>,
    pub pending: Vec<Pending>,
    stored_pending: Vec<Pending>,
    changes: PinChanges,
}

/// What is to be stored of one plan's pins.
pub struct PinChanges {
    pub(super) database: Database,
    connection: Connection,
    beliefs: BTreeMap<String, Belief>,
    names: Vec<(Hash, Hash)>,
    notes: BTreeMap<&'static str, String>,
    pub(super) texts: Vec<Text>,
    /// The files whose pinned text could not be found.
    pub(super) lost: RefCell<BTreeSet<String>>,
}

impl<'a> Pins<'a> {
    /// For an operation that may change them. It waits for any other on the same plan, and for none on another.
    pub fn lock(plan: &str, disk: &'a Disk<'a>) -> Result<Self> {
        Self::new(plan, disk, "BEGIN IMMEDIATE")
    }

    /// For an operation that only looks.
    pub fn open(plan: &str, disk: &'a Disk<'a>) -> Result<Self> {
        Self::new(plan, disk, "")
    }

    pub fn exist(plan: &str, repo: &Repo) -> bool {
        pins_database(&repo.state_folder(), plan).path.exists()
    }

    fn new(plan: &str, disk: &'a Disk<'a>, begin: &str) -> Result<Self> {
        let database = pins_database(&disk.snapshot.folder, plan);
        if !database.path.exists() {
            // An earlier release kept them in the shared database.
            disk.snapshot.prepare();
        }
        let connection = database.open()?;
        let begun = connection.execute_batch(begin).map_err(Into::into);
        disk.snapshot.checked(|| database.clone(), begun).context("the plan cannot be locked")?;
        let changes = PinChanges::new(database, connection);
        let mut pins =
            Self { disk, loaded: RefCell::default(), pending: Vec::new(), stored_pending: Vec::new(), changes };
        pins.pending = pins.note("pending").unwrap_or_default();
        pins.stored_pending = pins.pending.clone();
        Ok(pins)
    }

    pub(super) fn into_changes(mut self) -> PinChanges {
        if self.pending != self.stored_pending {
            let pending = std::mem::take(&mut self.pending);
            self.set_note("pending", &pending);
        }
        self.changes
    }

    fn rows<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Vec<T> {
        let rows = || self.changes.connection.prepare_cached(sql)?.query_and_then(params, read)?.collect();
        self.disk.snapshot.checked(|| self.changes.database.clone(), rows()).unwrap_or_default()
    }

    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.rows("SELECT data FROM notes WHERE name = ?", [name], |row| json(row, 0)).pop()
    }

    pub fn set_note(&mut self, name: &'static str, value: &impl Serialize) {
        self.changes.notes.insert(name, serde_json::to_string(value).unwrap_or_default());
    }

    pub fn belief(&self, path: &str) -> Option<Belief> {
        let load =
            || self.rows("SELECT data FROM beliefs WHERE id = ?", [int(Hash::of(path))], |row| json(row, 0)).pop();
        self.loaded.borrow_mut().entry(path.to_owned()).or_insert_with(load).clone()
    }

    /// Every file that is pinned, in order. This takes as long as the session is, so no plain edit may need it.
    pub fn all(&self) -> BTreeMap<String, Belief> {
        let stored = self.rows("SELECT path, data FROM beliefs", [], |row| Ok((row.get(0)?, json(row, 1)?)));
        let all: BTreeMap<String, Belief> = stored.into_iter().chain(self.changes.beliefs.clone()).collect();
        self.loaded.borrow_mut().extend(all.iter().map(|(path, belief)| (path.clone(), Some(belief.clone()))));
        all
    }

    /// The files in which the actor has written lines.
    pub fn written(&self) -> BTreeSet<String> {
        let sql = "SELECT path FROM beliefs WHERE json_array_length(data, '$.own_lines') > 0";
        let new = self.changes.beliefs.iter().filter(|(_, belief)| !belief.own_lines.is_empty());
        self.rows(sql, [], |row| Ok(row.get(0)?)).into_iter().chain(new.map(|(path, _)| path.clone())).collect()
    }

    /// The files that are no longer as they were pinned. As slow as [`all`](Self::all).
    pub fn changed(&self) -> Vec<String> {
        let is_changed = |(path, belief): &(String, Belief)| self.current(path, belief).hash != belief.pinned;
        self.all().into_iter().filter(is_changed).map(|(path, _)| path).collect()
    }

    /// The files that it has read and that have had this name, the latest first.
    pub fn files_with(&self, kind: NameKind, name: &str) -> Vec<String> {
        let sql = "SELECT path FROM names JOIN beliefs ON id = file WHERE name = ? ORDER BY time DESC LIMIT ?";
        self.rows(sql, (int(Hash::value((kind, name))), FILES_WITH_NAME as i64), |row| Ok(row.get(0)?))
    }

    pub fn add_name(&mut self, kind: NameKind, name: &str, path: &str) {
        self.changes.names.push((Hash::value((kind, name)), Hash::of(path)));
    }

    /// The text that the actor has read, if it has.
    pub fn base(&self, path: &str) -> Option<Text> {
        let (belief, snapshot) = (self.belief(path)?, self.disk.snapshot);
        if belief.base == Some(belief.pinned) { Some(self.text(path)) } else { snapshot.text(belief.base?) }
    }

    /// The pinned text of a file, and then its earlier ones.
    pub fn versions(&self, path: &str) -> Vec<Text> {
        let earlier = self.belief(path).map(|belief| belief.earlier).unwrap_or_default();
        [self.text(path)]
            .into_iter()
            .chain(earlier.into_iter().filter_map(|hash| self.disk.snapshot.text(hash)))
            .collect()
    }

    /// The file on the disk, which is not read if its stamp shows that it is as it was pinned.
    fn current(&self, path: &str, belief: &Belief) -> Text {
        self.disk.expect(path, belief.stamp, belief.pinned);
        self.disk.text(path)
    }

    /// See [`Belief::unswept_base`].
    pub fn unswept_base(&self, path: &str) -> Option<Text> {
        self.disk.snapshot.text(self.belief(path)?.unswept_base?)
    }

    /// Call it after [`set_base`](Self::set_base).
    pub fn set_unswept_base(&mut self, path: &str, text: &Text) {
        if let Some(belief) = self.belief(path) {
            let unswept_base = (belief.base != Some(text.hash)).then(|| self.hold(text));
            self.store(path, Belief { unswept_base, ..belief });
        }
    }

    /// Keeps a text for as long as something names its hash.
    pub fn hold(&mut self, text: &Text) -> Hash {
        self.disk.snapshot.remember(text);
        if !self.changes.texts.contains(text) {
            self.changes.texts.push(text.clone());
        }
        text.hash
    }

    fn store(&mut self, path: &str, belief: Belief) {
        if self.belief(path).as_ref() != Some(&belief) {
            self.loaded.borrow_mut().insert(path.to_owned(), Some(belief.clone()));
            self.changes.beliefs.insert(path.to_owned(), belief);
        }
    }

    fn set_pinned(&mut self, path: &str, text: &Text, keeps_earlier: bool) {
        let (stamp, current) = self.disk.stamped(path);
        let old = self.belief(path);
        let mut belief = old.clone().unwrap_or_default();
        if let Some(old) = old.as_ref().filter(|old| keeps_earlier && old.pinned != text.hash) {
            belief.earlier.insert(0, old.pinned);
            // The oldest stays, since the actor may still go by what it read first.
            if belief.earlier.len() > EARLIER {
                belief.earlier.remove(EARLIER - 1);
            }
        }
        // While part of the file is still unseen, that part dates from the earlier pin.
        if old.is_none() || *text == current {
            (belief.head, belief.time) = (self.disk.head.clone(), self.disk.snapshot.now);
        }
        belief.stamp = stamp.filter(|_| *text == current);
        belief.pinned = self.hold(text);
        self.store(path, belief);
    }

    /// Pins a text that the actor has been shown.
    pub fn pin(&mut self, path: &str, text: &Text) {
        self.set_pinned(path, text, true);
    }

    /// Pins a file as it is now, unless it is pinned already.
    pub fn pin_if_new(&mut self, path: &str) {
        if self.belief(path).is_none() && !self.disk.text(path).is_empty() {
            self.pin(path, &self.disk.text(path));
        }
    }

    pub fn set_base(&mut self, path: &str, text: &Text) {
        if self.belief(path).is_none() {
            self.pin(path, text);
        }
        let base = Some(self.hold(text));
        if let Some(belief) = self.belief(path) {
            self.store(path, Belief { base, ..belief });
        }
    }

    /// Takes in the actor's own edit, and nothing that others changed around it. Unless it `is_certain` that the edit is the
    /// actor's, code that fits only the text before it is still stale.
    pub fn take_edit(&mut self, path: &str, before: &Text, after: &Text, is_certain: bool) {
        let belief = self.belief(path);
        let merged = |believed: Hash| {
            let differing = if believed == before.hash { None } else { self.disk.snapshot.text(believed) };
            differing.map_or(after.clone(), |believed| lines::merge(before, after, &believed))
        };
        let pinned = belief.as_ref().map_or(after.clone(), |belief| merged(belief.pinned));
        let unswept_base = belief.as_ref().and_then(|belief| belief.unswept_base).map(merged);
        let base = belief.and_then(|belief| belief.base).map(merged);
        self.set_pinned(path, &pinned, !is_certain);
        if let Some(base) = base.or(before.is_empty().then(|| after.clone())) {
            self.set_base(path, &base);
        }
        if let Some(unswept_base) = unswept_base {
            self.set_unswept_base(path, &unswept_base);
        }
        if let Some(mut belief) = self.belief(path).filter(|_| is_certain) {
            belief.own_lines.extend(lines::added(before, after).into_iter().map(lines::key));
            belief.own_lines.drain(..belief.own_lines.len().saturating_sub(OWN_LINES));
            self.store(path, belief);
        }
    }
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
}

/// A file that is not pinned is as it is on the disk.
impl View for Pins<'_> {
    fn text(&self, path: &str) -> Text {
        let Some(belief) = self.belief(path) else { return self.disk.text(path) };
        let current = self.current(path, &belief);
        if current.hash == belief.pinned {
            return current;
        }
        self.disk.snapshot.text(belief.pinned).unwrap_or_else(|| {
            self.changes.lost.borrow_mut().insert(path.to_owned());
            current
        })
    }

    fn disk(&self) -> &Disk<'_> {
        self.disk
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let sql = "SELECT path FROM names JOIN beliefs ON id = file WHERE name = ?";
        let pinned: Vec<String> = self.rows(sql, [int(folder_key(folder))], |row| Ok(row.get(0)?));
        with_files(self.disk.list(folder), folder, pinned.iter())
    }
}

/// Each pinned file is listed under the name of its folder.
fn folder_key(folder: &str) -> Hash {
    Hash::value(("folder", folder))
}

impl PinChanges {
    pub(super) fn new(database: Database, connection: Connection) -> Self {
        Self {
            database,
            connection,
            beliefs: BTreeMap::new(),
            names: Vec::new(),
            notes: BTreeMap::new(),
            texts: Vec::new(),
            lost: RefCell::default(),
        }
    }

    pub(super) fn with_beliefs(self, beliefs: BTreeMap<String, Belief>) -> Self {
        Self { beliefs, ..self }
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        if self.connection.is_autocommit() {
            self.connection.execute_batch("BEGIN")?;
        }
        for path in self.lost.borrow().iter() {
            self.connection.execute("DELETE FROM beliefs WHERE id = ?", [int(Hash::of(path))])?;
        }
        for (path, belief) in &self.beliefs {
            let row = (int(Hash::of(path)), path, belief.time, serde_json::to_string(belief)?);
            self.connection.prepare_cached("INSERT OR REPLACE INTO beliefs VALUES (?, ?, ?, ?)")?.execute(row)?;
            self.names.push((folder_key(folder_of(path)), Hash::of(path)));
        }
        for (name, file) in &self.names {
            self.connection
                .prepare_cached("INSERT OR IGNORE INTO names VALUES (?, ?)")?
                .execute((int(*name), int(*file)))?;
        }
        for note in &self.notes {
            self.connection.prepare_cached("INSERT OR REPLACE INTO notes VALUES (?, ?)")?.execute(note)?;
        }
        Ok(self.connection.execute_batch("COMMIT")?)
    }
}

/// The hashes of all texts that one plan's pins name.
pub(super) fn texts_in_use(connection: &Connection) -> Result<Vec<Hash>> {
    let mut hashes = Vec::new();
    for belief in connection.prepare("SELECT data FROM beliefs")?.query_and_then([], |row| json::<Belief>(row, 0))? {
        let Belief { pinned, base, unswept_base, earlier, .. } = belief?;
        hashes.extend(earlier.into_iter().chain(base).chain(unswept_base).chain([pinned]));
    }
    Ok(hashes)
}
