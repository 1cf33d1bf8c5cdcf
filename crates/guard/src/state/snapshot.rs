//! The guard's state as one operation sees it. Each thing is loaded when it is first needed, and no lock is held between.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::Result;
use nexus_surface::index::Index;
use nexus_surface::{Hash, Surface};
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::database::{Database, is_damage};
use super::{blobs, hash, shared_database};
use crate::Repo;
use crate::plan::{IDLE_LIMIT, Plan};
use crate::text::Text;

/// A text shorter than this is parsed faster than its cached result is stored.
const CACHED_BYTES: usize = 1_500;
/// How many of the latest edits are searched for a name that they add.
const RECENT_EDITS: i64 = 64;

/// A source file's text with its symbols.
pub struct Source {
    pub text: Text,
    pub surface: Result<Surface, String>,
}

/// One write of one file that has happened.
pub struct Edit {
    pub plan: String,
    pub path: String,
    pub time: i64,
    pub before: Hash,
    pub after: Hash,
}

/// Why an operation's results cannot be trusted.
pub struct Failure {
    pub cause: anyhow::Error,
    database: Database,
}

impl Failure {
    /// Replaces the database if it is damaged, after which the operation can be tried again.
    pub fn repair(&self) -> Result<bool> {
        if is_damage(&self.cause) {
            self.database.start_afresh(&self.cause)?;
        }
        Ok(is_damage(&self.cause))
    }
}

/// A read that fails gives nothing, and the failure is kept until the operation ends, which then fails as a whole.
pub struct Snapshot {
    pub(super) folder: PathBuf,
    /// The time of everything in it, in milliseconds since 1970.
    pub now: i64,
    shared: OnceCell<Option<Connection>>,
    failure: RefCell<Option<Failure>>,
    texts: RefCell<HashMap<Hash, Text>>,
    sources: RefCell<HashMap<Hash, Rc<Source>>>,
    outlines: RefCell<HashMap<Hash, Result<Rc<Index>, String>>>,
    plans: RefCell<HashMap<String, Option<Rc<Plan>>>>,
}

impl Snapshot {
    pub fn new(repo: &Repo) -> Result<Self> {
        Ok(Self {
            folder: repo.state_file("")?,
            now: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64,
            shared: OnceCell::new(),
            failure: RefCell::default(),
            texts: RefCell::default(),
            sources: RefCell::default(),
            outlines: RefCell::default(),
            plans: RefCell::default(),
        })
    }

    pub fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    pub fn into_failure(self) -> Option<Failure> {
        self.failure.into_inner()
    }

    /// The result, or `None` once its failure is noted.
    pub(super) fn checked<T>(&self, database: impl FnOnce() -> Database, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(cause) => {
                self.failure.borrow_mut().get_or_insert(Failure { cause, database: database() });
                None
            }
        }
    }

    pub(super) fn shared(&self) -> Option<&Connection> {
        let database = || shared_database(&self.folder);
        self.shared.get_or_init(|| self.checked(database, database().open())).as_ref()
    }

    /// Opens the shared database, and migrates it if it is an earlier release's.
    pub fn prepare(&self) {
        self.shared();
    }

    pub(super) fn rows<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Vec<T> {
        let Some(connection) = self.shared() else { return Vec::new() };
        let rows = || connection.prepare_cached(sql)?.query_and_then(params, read)?.collect();
        self.checked(|| shared_database(&self.folder), rows()).unwrap_or_default()
    }

    fn plans(&self, condition: &str, params: impl Params) -> Vec<Plan> {
        let mut plans =
            self.rows(&format!("SELECT is_open, touched, data FROM plans WHERE {condition}"), params, |row| {
                Ok(Plan {
                    is_open: row.get(0)?,
                    touched: row.get(1)?,
                    ..serde_json::from_str(row.get_ref(2)?.as_str()?)?
                })
            });
        plans.sort_by_key(|plan| plan.declared);
        plans
    }

    pub fn plan(&self, id: &str) -> Option<Rc<Plan>> {
        let load = || self.plans("id = ?", [id]).pop().map(Rc::new);
        self.plans.borrow_mut().entry(id.to_owned()).or_insert_with(load).clone()
    }

    /// A plan as it is by now. Call this once the plan is locked.
    pub fn current_plan(&self, id: &str) -> Option<Rc<Plan>> {
        self.plans.borrow_mut().remove(id);
        self.plan(id)
    }

    /// Oldest first.
    pub fn in_flight(&self) -> Vec<Plan> {
        self.plans("touched > ? AND is_open", [self.now - IDLE_LIMIT])
    }

    /// Those in flight that are declared, or hold something critical.
    pub fn plans_of_concern(&self) -> Vec<Plan> {
        self.plans("touched > ? AND concerns_others AND is_open", [self.now - IDLE_LIMIT])
    }

    /// The plans in flight, and the sessions of the last day, whose work is often committed after they end.
    pub fn recent(&self) -> Vec<Plan> {
        let mut plans = self.plans("touched > ?", [self.now - 24 * 3_600_000]);
        plans.retain(|plan| plan.is_session || plan.is_in_flight(self.now));
        plans
    }

    pub(super) fn all_plans(&self) -> Vec<Plan> {
        self.plans("TRUE", [])
    }

    /// What the other clones of the team last shared, as JSON.
    pub fn team(&self) -> Option<String> {
        self.rows("SELECT data FROM team", [], |row| Ok(row.get(0)?)).pop()
    }

    fn edits(&self, condition: &str, params: impl Params) -> Vec<Edit> {
        let sql = format!("SELECT plan, path, time, before, after FROM edits WHERE {condition} ORDER BY id DESC");
        self.rows(&sql, params, |row| {
            let (plan, path, time, before, after) = row.try_into()?;
            Ok(Edit { plan, path, time, before: hash(before), after: hash(after) })
        })
    }

    /// The latest edits of a file in any worktree, newest first.
    pub fn edits_of(&self, path: &str) -> Vec<Edit> {
        self.edits("path = ?", [path])
    }

    /// Newest first.
    pub fn edits_since(&self, time: i64) -> Vec<Edit> {
        self.edits("time >= ?", [time])
    }

    /// The latest edits that add this top-level name to a file.
    pub fn edits_adding(&self, name: &str) -> Vec<Edit> {
        self.edits("id > (SELECT max(id) FROM edits) - ? AND instr(added, ?)", (RECENT_EDITS, format!("\n{name}\n")))
    }

    /// A file as it once was. `None` if that is lost.
    pub fn text(&self, hash: Hash) -> Option<Text> {
        if let Some(known) = self.texts.borrow().get(&hash) {
            return Some(known.clone());
        }
        let text = blobs::text(&self.folder, hash)?;
        self.remember(&text);
        Some(text)
    }

    /// Lets a text be found by its hash before it is stored.
    pub fn remember(&self, text: &Text) {
        self.texts.borrow_mut().insert(text.hash, text.clone());
    }

    /// The value that `work` gave for this key before, or else gives now.
    pub fn cached<T: Serialize + DeserializeOwned>(&self, key: Hash, work: impl FnOnce() -> T) -> T {
        self.cached_if(key, work, || true)
    }

    fn cached_if<T: Serialize + DeserializeOwned>(
        &self,
        key: Hash,
        work: impl FnOnce() -> T,
        is_worth_keeping: impl FnOnce() -> bool,
    ) -> T {
        blobs::cached(&self.folder, key).unwrap_or_else(|| {
            let value = work();
            if is_worth_keeping() {
                blobs::cache(&self.folder, key, &value);
            }
            value
        })
    }

    pub fn source(&self, path: &str, text: &Text) -> Rc<Source> {
        let key = parse_key("symbols", path, text);
        let parse = || self.cached_if(key, || text.parse(path), || is_worth_keeping(text));
        let load = || Rc::new(Source { text: text.clone(), surface: parse() });
        self.sources.borrow_mut().entry(key).or_insert_with(load).clone()
    }

    /// A file's index, without its uses.
    pub fn outline(&self, path: &str, text: &Text) -> Result<Rc<Index>, String> {
        let key = parse_key("outline", path, text);
        let load = || self.cached_if(key, || text.index(path, &[]), || is_worth_keeping(text)).map(Rc::new);
        self.outlines.borrow_mut().entry(key).or_insert_with(load).clone()
    }
}

fn parse_key(kind: &str, path: &str, text: &Text) -> Hash {
    Hash::value((kind, nexus_surface::VERSION, path.rsplit('/').next(), text.hash))
}

/// A file that is read late may have changed since its hash was taken.
fn is_worth_keeping(text: &Text) -> bool {
    text.len() > CACHED_BYTES && text.is_true_to_hash()
}
