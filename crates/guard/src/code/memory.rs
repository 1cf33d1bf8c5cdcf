//! The files as one plan believes them to be.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::thread::{self, JoinHandle};

use nexus_surface::Hash;
use rusqlite::Row;

use super::{Disk, View, with_files};
use crate::lines;
use crate::state::{hash, int};
use crate::text::{self, Text};

/// What a plan believes of one file.
#[derive(Clone)]
pub struct Belief {
    /// The text that its claims are pinned to.
    pub pinned: Hash,
    /// The text that its actor has read, against which a rewrite may erase something.
    pub base: Option<Hash>,
    /// The file's stamp at a time when it had the pinned text.
    stamp: Option<Hash>,
    /// The branch and the time of the pin.
    pub head: String,
    pub time: i64,
}

/// A file is pinned when it is first looked at.
pub struct Memory<'a> {
    plan: String,
    disk: &'a Disk<'a>,
    /// Those asked for so far. A long session has thousands, and most calls need a few.
    beliefs: RefCell<HashMap<String, Option<Belief>>>,
    new_pins: Cell<usize>,
    survey: Cell<Option<JoinHandle<Vec<String>>>>,
}

impl<'a> Memory<'a> {
    pub fn of(plan: &str, disk: &'a Disk<'a>) -> Self {
        Self {
            plan: plan.to_owned(),
            disk,
            beliefs: RefCell::default(),
            new_pins: Cell::new(0),
            survey: Cell::new(None),
        }
    }

    pub fn belief(&self, path: &str) -> Option<Belief> {
        let load = || {
            let sql = "SELECT pinned, base, stamp, head, time FROM beliefs WHERE plan = ? AND path = ?";
            let read = |row: &Row| {
                let (pinned, base, stamp, head, time): (_, Option<i64>, Option<i64>, _, _) = row.try_into()?;
                Ok(Belief { pinned: hash(pinned), base: base.map(hash), stamp: stamp.map(hash), head, time })
            };
            self.disk.state.rows(sql, (&self.plan, path), read).pop()
        };
        self.beliefs.borrow_mut().entry(path.to_owned()).or_insert_with(load).clone()
    }

    /// In order.
    pub fn paths(&self) -> Vec<String> {
        self.stamps().into_iter().map(|(path, _)| path).collect()
    }

    fn stamps(&self) -> Vec<(String, Option<Hash>)> {
        let sql = "SELECT path, stamp FROM beliefs WHERE plan = ? ORDER BY path";
        self.disk.state.rows(sql, [&self.plan], |row| Ok((row.get(0)?, row.get::<_, Option<i64>>(1)?.map(hash))))
    }

    /// How many files have been pinned for the first time since this was made.
    pub fn new_pins(&self) -> usize {
        self.new_pins.get()
    }

    /// The text that the actor has read, if it has.
    pub fn base(&self, path: &str) -> Option<Text> {
        Some(self.disk.state.text(self.belief(path)?.base?))
    }

    fn store(&self, path: &str, belief: Belief) {
        let Belief { pinned, base, stamp, head, time } = &belief;
        let row = (&self.plan, path, int(*pinned), base.map(int), stamp.map(int), head, time);
        self.disk.state.execute("INSERT OR REPLACE INTO beliefs VALUES (?, ?, ?, ?, ?, ?, ?)", row);
        self.beliefs.borrow_mut().insert(path.to_owned(), Some(belief));
    }

    pub fn pin(&self, path: &str, text: &Text) {
        let (old, (stamp, current), state) = (self.belief(path), self.disk.stamped(path), self.disk.state);
        self.new_pins.update(|count| count + usize::from(old.is_none()));
        let (base, is_current) = (old.as_ref().and_then(|old| old.base), *text == current);
        // While part of the file is still unseen, that part dates from the earlier pin.
        let (head, time) =
            old.filter(|_| !is_current).map_or((self.disk.head.clone(), state.now), |old| (old.head, old.time));
        self.store(
            path,
            Belief { pinned: state.hold(&self.plan, text), base, stamp: stamp.filter(|_| is_current), head, time },
        );
    }

    pub fn set_base(&self, path: &str, text: &Text) {
        if self.belief(path).is_none() {
            self.pin(path, text);
        }
        if let Some(belief) = self.belief(path) {
            self.store(path, Belief { base: Some(self.disk.state.hold(&self.plan, text)), ..belief });
        }
    }

    /// Takes in the actor's own edit, and nothing that others changed around it.
    pub fn take_edit(&self, path: &str, before: &Text, after: &Text) {
        let merged =
            |believed: Option<Text>| believed.map_or(after.clone(), |believed| lines::merge(before, after, &believed));
        let pinned = self.belief(path).map(|belief| self.disk.state.text(belief.pinned));
        let base = merged(self.base(path));
        self.pin(path, &merged(pinned));
        self.set_base(path, &base);
    }

    /// Takes in the plan's announced edits that show on the disk, and returns each with the text before and after.
    pub fn settle(&self) -> Vec<(String, Text, Text)> {
        let (state, mut settled) = (self.disk.state, Vec::new());
        for edit in state.edits("plan = ? AND NOT is_settled AND after NOT NULL", [&self.plan]).into_iter().rev() {
            let (before, after) = (state.text(edit.before), edit.after.map(|after| state.text(after)));
            if let Some(after) = after.filter(|after| lines::shows(&self.disk.text(&edit.path), &before, after)) {
                state.execute("UPDATE edits SET is_settled = TRUE, time = ? WHERE id = ?", (state.now, edit.id));
                self.take_edit(&edit.path, &before, &after);
                settled.push((edit.path, before, after));
            }
        }
        settled
    }

    /// Starts looking for the files that may have changed, which a long session has hundreds of to look at.
    pub fn survey(&self) {
        let (root, stamps) = (self.disk.repo.root().to_owned(), self.stamps());
        let is_suspect =
            move |(path, stamp): &(String, Option<Hash>)| stamp.is_none() || *stamp != text::stamp(&root.join(path));
        let look = || stamps.into_iter().filter(is_suspect).map(|(path, _)| path).collect();
        self.survey.set(thread::Builder::new().spawn(look).ok());
    }

    /// The files that are no longer as they were pinned.
    pub fn changed(&self) -> Vec<String> {
        let mut suspects = self.survey.take().and_then(|survey| survey.join().ok()).unwrap_or_else(|| self.paths());
        suspects.retain(|path| match (self.belief(path), self.disk.stamped(path)) {
            (Some(belief), (stamp, text)) if text.hash == belief.pinned => {
                if stamp != belief.stamp {
                    self.store(path, Belief { stamp, ..belief });
                }
                false
            }
            _ => true,
        });
        suspects
    }
}

impl View for Memory<'_> {
    fn text(&self, path: &str) -> Text {
        if let Some(belief) = self.belief(path) {
            // A check looks at the disk anyway, and most files are unchanged.
            self.disk.expect(path, belief.stamp, belief.pinned);
            return Some(self.disk.text(path))
                .filter(|text| text.hash == belief.pinned)
                .unwrap_or_else(|| self.disk.state.text(belief.pinned));
        }
        let text = self.disk.text(path);
        if !text.is_empty() {
            self.pin(path, &text);
        }
        text
    }

    fn disk(&self) -> &Disk<'_> {
        self.disk
    }

    fn list(&self, folder: &str) -> Vec<String> {
        // `0` is the character after `/`.
        let (first, end) = if folder.is_empty() {
            (String::new(), char::MAX.into())
        } else {
            (format!("{folder}/"), format!("{folder}0"))
        };
        let sql = "SELECT path FROM beliefs WHERE plan = ? AND path >= ? AND path < ?";
        let below: Vec<String> = self.disk.state.rows(sql, (&self.plan, first, end), |row| Ok(row.get(0)?));
        with_files(self.disk.list(folder), folder, below.iter())
    }
}
