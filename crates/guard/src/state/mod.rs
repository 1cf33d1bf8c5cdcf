//! The guard's database, which all worktrees of a repository share.

mod database;
pub mod notices;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Context, Result};
pub use database::is_damage;
use database::{Damaged, Database, Schema};
use nexus_surface::{Hash, Surface};
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Repo;
use crate::plan::{IDLE_LIMIT, Plan};
use crate::text::Text;

const SCHEMA: Schema = Schema {
    migrations: &[|connection, _| Ok(connection.execute_batch(include_str!("../../migrations/1.sql"))?)],
    loss: "Declared plans are gone, and what agents read before now is not guarded until they read it again.",
};
/// How long plans, edits and cached results are kept after their last use, in milliseconds.
const KEPT: i64 = 14 * 24 * 3_600_000;

pub fn database(repo: &Repo) -> Result<Database> {
    Ok(Database { schema: &SCHEMA, folder: repo.state_file("")?, path: repo.state_file("guard.db")? })
}

pub fn open(repo: &Repo) -> Result<Connection> {
    let database = database(repo)?;
    let has_existed = database.folder.join("created").exists();
    let connection = database.open(has_existed)?;
    if !has_existed {
        std::fs::write(database.folder.join("created"), "")?;
    }
    Ok(connection)
}

/// A source file's text with its symbols.
pub struct Source {
    pub text: Text,
    pub surface: Result<Surface, String>,
}

/// One write of one file.
pub struct Edit {
    pub id: i64,
    pub plan: String,
    pub path: String,
    pub time: i64,
    pub before: Hash,
    pub after: Option<Hash>,
}

pub fn int(hash: Hash) -> i64 {
    hash.0.cast_signed()
}

pub fn hash(int: i64) -> Hash {
    Hash(int.cast_unsigned())
}

/// One transaction. A failure is kept until [`finish`](Self::finish), which then fails the whole operation.
pub struct State<'a> {
    connection: &'a Connection,
    /// The time of everything in it, in milliseconds since 1970.
    pub now: i64,
    failure: RefCell<Option<anyhow::Error>>,
    texts: RefCell<HashMap<Hash, Text>>,
    sources: RefCell<HashMap<Hash, Rc<Source>>>,
    plans: RefCell<HashMap<String, Option<Rc<Plan>>>>,
}

impl<'a> State<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64;
        Self {
            connection,
            now,
            failure: RefCell::default(),
            texts: RefCell::default(),
            sources: RefCell::default(),
            plans: RefCell::default(),
        }
    }

    pub fn finish(&self) -> Result<()> {
        self.failure.take().map_or(Ok(()), |cause| Err(cause.context("the guard's database failed")))
    }

    fn note<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|cause| _ = self.failure.borrow_mut().get_or_insert(cause)).ok()
    }

    pub fn execute(&self, sql: &str, params: impl Params) -> usize {
        let changed = self.connection.prepare_cached(sql).and_then(|mut statement| statement.execute(params));
        self.note(changed.map_err(Into::into)).unwrap_or(0)
    }

    pub fn rows<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Vec<T> {
        let rows = || self.connection.prepare_cached(sql)?.query_and_then(params, read)?.collect();
        self.note(rows()).unwrap_or_default()
    }

    fn plans(&self, condition: &str, params: impl Params) -> Vec<Plan> {
        self.rows(&format!("SELECT is_open, touched, data FROM plans WHERE {condition}"), params, |row| {
            Ok(Plan { is_open: row.get(0)?, touched: row.get(1)?, ..serde_json::from_str(row.get_ref(2)?.as_str()?)? })
        })
    }

    pub fn plan(&self, id: &str) -> Option<Rc<Plan>> {
        let load = || self.plans("id = ?", [id]).pop().map(Rc::new);
        self.plans.borrow_mut().entry(id.to_owned()).or_insert_with(load).clone()
    }

    /// Oldest first.
    pub fn in_flight(&self) -> Vec<Plan> {
        let mut plans = self.plans("touched > ? AND is_open", [self.now - IDLE_LIMIT]);
        plans.sort_by_key(|plan| plan.declared);
        plans
    }

    /// The plans in flight, and the sessions of the last day, whose work is often committed after they end.
    pub fn recent(&self) -> Vec<Plan> {
        let mut plans = self.plans("touched > ?", [self.now - 24 * 3_600_000]);
        plans.retain(|plan| plan.is_session || plan.is_in_flight(self.now));
        plans
    }

    pub fn save(&self, plan: &Plan) {
        let sql =
            "INSERT INTO plans VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET is_open = ?2, touched = ?3, data = ?4";
        if let Some(data) = self.note(serde_json::to_string(plan).map_err(Into::into)) {
            self.execute(sql, (&plan.id, plan.is_open, self.now, data));
            self.plans.borrow_mut().remove(&plan.id);
        }
    }

    /// Keeps a text for as long as the plan is kept.
    pub fn hold(&self, plan: &str, text: &Text) -> Hash {
        if self.execute("INSERT OR IGNORE INTO holds VALUES (?, ?)", (plan, int(text.hash))) > 0 {
            // An unread text is one that is held already, so this never stores a later version under its hash.
            self.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (int(text.hash), &**text));
        }
        self.texts.borrow_mut().insert(text.hash, text.clone());
        text.hash
    }

    pub fn text(&self, hash: Hash) -> Text {
        let load = || {
            let found = self
                .rows("SELECT text FROM texts WHERE hash = ?", [int(hash)], |row| {
                    Ok(Text::new(row.get_ref(0)?.as_str()?))
                })
                .pop();
            self.note(found.context(Damaged("a pinned text is missing"))).unwrap_or_else(|| Text::new(""))
        };
        self.texts.borrow_mut().entry(hash).or_insert_with(load).clone()
    }

    /// The value that `work` gave for this key before, or else gives now.
    pub fn cached<T: Serialize + DeserializeOwned>(&self, key: Hash, work: impl FnOnce() -> T) -> T {
        let read = |row: &Row| Ok(postcard::from_bytes(row.get_ref(0)?.as_blob()?).ok());
        self.rows("SELECT value FROM cache WHERE key = ?", [int(key)], read).pop().flatten().unwrap_or_else(|| {
            let value = work();
            if let Ok(bytes) = postcard::to_stdvec(&value) {
                self.execute("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", (int(key), self.now, bytes));
            }
            value
        })
    }

    pub fn source(&self, path: &str, text: &Text) -> Rc<Source> {
        let key = Hash::value((nexus_surface::VERSION, path.rsplit('/').next(), text.hash));
        let load = || Rc::new(Source { text: text.clone(), surface: self.cached(key, || text.parse(path)) });
        self.sources.borrow_mut().entry(key).or_insert_with(load).clone()
    }

    /// Newest first.
    pub fn edits(&self, condition: &str, params: impl Params) -> Vec<Edit> {
        let sql = format!(
            "SELECT id, plan, path, time, before, after FROM edits WHERE {condition} ORDER BY id DESC LIMIT 1000"
        );
        self.rows(&sql, params, |row| {
            let (id, plan, path, time, before, after): (_, _, _, _, _, Option<i64>) = row.try_into()?;
            Ok(Edit { id, plan, path, time, before: hash(before), after: after.map(hash) })
        })
    }

    pub fn add_edit(
        &self,
        plan: &str,
        path: &str,
        action: Hash,
        (before, after): (&Text, Option<&Text>),
        is_settled: bool,
    ) {
        let (before, after) = (int(self.hold(plan, before)), after.map(|after| int(self.hold(plan, after))));
        self.execute(
            "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (plan, path, self.now, int(action), before, after, is_settled),
        );
    }

    /// Deletes what has not been used for long.
    pub fn tidy(&self) {
        if self.execute("DELETE FROM plans WHERE touched < ?", [self.now - KEPT]) > 0 {
            self.execute("DELETE FROM texts WHERE hash NOT IN (SELECT hash FROM holds)", []);
        }
        self.execute("DELETE FROM cache WHERE time < ?", [self.now - KEPT]);
    }
}
