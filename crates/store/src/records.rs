//! Typed records that change in the same transaction as the log.
//!
//! They are cached for as long as no other process writes, and a record that changes many times in one transaction is
//! stored once.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use nexus_evidence::Digest;
use rusqlite::types::{Value, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bulk::KEYS;
use crate::db::{Insert, Params, Row};
use crate::queue::Queued;
use crate::{Error, Log, Result, Tx};

/// The most rows of a table that is not resident that stay cached, and that one page may search.
const CACHED: usize = 2_048;
const SEARCHED: usize = 5_000;

/// What a record can be found by. Only `state` and `due` may change.
#[derive(Default)]
pub struct Keys<'a> {
    /// Unique in its table.
    pub name: Option<&'a str>,
    /// The number of the record that it belongs to.
    pub owner: Option<i64>,
    /// A state that is worth listing.
    pub state: Option<&'a str>,
    /// When something is to be done about it, in milliseconds since 1970.
    pub due: Option<i64>,
}

/// One row of a table.
pub trait Record: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {
    /// The table.
    const TABLE: &'static str;
    /// The table is small, and is kept in memory whole. Its records have no keys, and are never deleted.
    const IS_RESIDENT: bool = false;
    /// The table is large, and its records are stored as MessagePack, by position. So a member can only be added at the
    /// end, with a default.
    const IS_PACKED: bool = false;

    /// Its identity in the table.
    fn number(&self) -> i64;

    /// What it can be found by.
    fn keys(&self) -> Keys<'_> {
        Keys::default()
    }

    /// Reads a row that is not packed, which an earlier version may have written.
    fn from_json(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }
}

/// Which records to list.
#[derive(Clone, Copy)]
pub enum By<'a> {
    /// All.
    Nothing,
    /// Those of this owner.
    Owner(i64),
    /// Those in this state.
    State(&'a str),
}

/// The last is only in packed tables.
const COLUMNS: [(&str, &str); 7] = [
    ("number", "bigint"),
    ("name", "text"),
    ("owner", "bigint"),
    ("state", "text"),
    ("due", "bigint"),
    ("data", "text"),
    ("packed", "bytea"),
];
const REPLACE: &str =
    "ON CONFLICT (number) DO UPDATE SET state = excluded.state, due = excluded.due, data = excluded.data";

fn query<T: Record>(rest: &str) -> String {
    let columns = if T::IS_PACKED { "data, packed" } else { "data" };
    format!("SELECT {columns} FROM {} WHERE {rest}", T::TABLE)
}

fn read<T: Record>(row: &Row) -> Result<Arc<T>> {
    let record = match if T::IS_PACKED { row.at(1)? } else { ValueRef::Null } {
        ValueRef::Blob(packed) => rmp_serde::from_slice(packed).map_err(|cause| cause.to_string()),
        _ => T::from_json(row.text(0)?).map_err(|cause| cause.to_string()),
    };
    record.map(Arc::new).map_err(|cause| Error::Damaged(format!("a row of {} cannot be read: {cause}", T::TABLE)))
}

trait Stored: Any + Send + Sync {
    /// The values of its [`COLUMNS`].
    fn row(&self, version: i64) -> Result<Vec<Value>>;
    fn name(&self) -> Option<&str>;
}

impl<T: Record> Stored for T {
    fn row(&self, version: i64) -> Result<Vec<Value>> {
        let Keys { name, owner, state, due } = self.keys();
        // A resident table's `due` says which of its rows another process has yet to load.
        let due = if T::IS_RESIDENT { Some(version) } else { due };
        let mut row = Vec::with_capacity(COLUMNS.len());
        row.extend([
            self.number().into(),
            name.map(str::to_owned).into(),
            owner.into(),
            state.map(str::to_owned).into(),
            Value::from(due),
        ]);
        if T::IS_PACKED {
            let mut packed = Vec::with_capacity(256);
            rmp_serde::encode::write(&mut packed, self).map_err(Error::damaged)?;
            row.extend([String::new().into(), packed.into()]);
        } else {
            row.push(serde_json::to_string(self).map_err(Error::damaged)?.into());
        }
        Ok(row)
    }

    fn name(&self) -> Option<&str> {
        self.keys().name
    }
}

#[derive(Default)]
struct Table {
    rows: BTreeMap<i64, Arc<dyn Stored>>,
    changed: BTreeSet<i64>,
    /// The version of the database that the rows are true of.
    version: Option<i64>,
    is_resident: bool,
    is_packed: bool,
}

#[derive(Default)]
pub(crate) struct Cache {
    tables: BTreeMap<&'static str, Table>,
    /// The database's version and last number, once this transaction has read them.
    pub head: Option<(i64, i64)>,
    /// How many changes this transaction has made.
    pub changes: usize,
    /// The entries that this transaction has yet to append.
    pub queue: Vec<Queued>,
    undo: Option<Undo>,
    /// The hashes of tokens that never expire, and the version of the database in which they were valid.
    pub valid_tokens: (i64, HashSet<Digest>),
}

/// What puts the cache back as it was before one write of a batch.
#[derive(Default)]
struct Undo {
    /// Oldest first.
    rows: Vec<EarlierRow>,
    queue_length: usize,
    /// What was in the queue, if the write has emptied it.
    queue: Option<Vec<Queued>>,
}

struct EarlierRow {
    table: &'static str,
    number: i64,
    row: Option<Arc<dyn Stored>>,
    was_changed: bool,
}

impl Cache {
    pub fn begin_attempt(&mut self) {
        self.undo = Some(Undo { queue_length: self.queue.len(), ..Undo::default() });
    }

    pub fn keep_attempt(&mut self) {
        self.undo = None;
    }

    pub fn undo_attempt(&mut self) {
        let Some(undo) = self.undo.take() else { return };
        for EarlierRow { table, number, row, was_changed } in undo.rows.into_iter().rev() {
            let table = self.tables.entry(table).or_default();
            match row {
                Some(row) => table.rows.insert(number, row),
                None => table.rows.remove(&number),
            };
            if was_changed {
                table.changed.insert(number);
            } else {
                table.changed.remove(&number);
            }
        }
        match undo.queue {
            Some(queue) => self.queue = queue,
            None => self.queue.truncate(undo.queue_length),
        }
    }

    /// To be called before a row is changed, deleted or saved.
    fn remember(&mut self, name: &'static str, number: i64) {
        let Some(undo) = &mut self.undo else { return };
        let table = self.tables.get(name);
        undo.rows.push(EarlierRow {
            table: name,
            number,
            row: table.and_then(|table| table.rows.get(&number)).cloned(),
            was_changed: table.is_some_and(|table| table.changed.contains(&number)),
        });
    }

    pub fn take_queue(&mut self) -> Vec<Queued> {
        if let Some(undo) = &mut self.undo
            && undo.queue.is_none()
        {
            undo.queue = Some(self.queue[..undo.queue_length].to_vec());
        }
        std::mem::take(&mut self.queue)
    }
}

fn typed<T: Record>(row: &Arc<dyn Stored>) -> Option<Arc<T>> {
    (row.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
}

impl Log<'_> {
    pub(crate) fn counters(&self) -> Result<(i64, i64)> {
        if let Some(head) = self.cache.borrow().head {
            return Ok(head);
        }
        let head = self.rows("SELECT version, serial FROM head", (), |row| row.try_into())?.pop();
        Ok(*self.cache.borrow_mut().head.insert(head.ok_or_else(|| Error::damaged("it has no checkpoint"))?))
    }

    /// No record that database version 1 made has a higher number. 0 for a log that began later.
    pub fn last_number_of_version_1(&self) -> Result<i64> {
        Ok(self.value("SELECT serial_of_version_1 FROM head", ())?.unwrap_or(0))
    }

    fn select<T: Record>(&self, rest: &str, params: impl Params) -> Result<Vec<Arc<T>>> {
        self.rows(&query::<T>(rest), params, read)
    }

    /// Works on a table, once that is up to date.
    fn table<T: Record, R>(&self, work: impl FnOnce(&mut Table) -> R) -> Result<R> {
        let (version, _) = self.counters()?;
        let mut cache = self.cache.borrow_mut();
        let table = cache.tables.entry(T::TABLE).or_insert_with(|| Table {
            is_resident: T::IS_RESIDENT,
            is_packed: T::IS_PACKED,
            ..Table::default()
        });
        if table.version != Some(version) {
            let known = table.version.filter(|known| T::IS_RESIDENT && *known < version);
            if known.is_none() {
                table.rows.clear();
            }
            if T::IS_RESIDENT {
                let newer = self.select::<T>("due > ?", [known.unwrap_or(-1)])?;
                table.rows.extend(newer.into_iter().map(|row| (row.number(), row as _)));
            }
            table.version = Some(version);
        }
        Ok(work(table))
    }

    /// The record with this number.
    pub fn get<T: Record>(&self, number: i64) -> Result<Option<Arc<T>>> {
        match self.table::<T, _>(|table| table.rows.get(&number).and_then(typed))? {
            None if !T::IS_RESIDENT => Ok(self.select("number = ?", [number])?.pop()),
            cached => Ok(cached),
        }
    }

    /// The record with this name.
    pub fn named<T: Record>(&self, name: &str) -> Result<Option<Arc<T>>> {
        let unsaved = |table: &mut Table| {
            table
                .changed
                .iter()
                .filter_map(|number| table.rows.get(number))
                .find(|row| row.name() == Some(name))
                .and_then(typed)
        };
        self.table::<T, _>(unsaved)?.map_or_else(|| Ok(self.select("name = ?", [name])?.pop()), |found| Ok(Some(found)))
    }

    /// Every record of a resident table, by number.
    pub fn all<T: Record>(&self) -> Result<Vec<Arc<T>>> {
        self.table::<T, _>(|table| table.rows.values().filter_map(typed).collect())
    }

    fn save_table(&self, name: &'static str) -> Result<()> {
        let (version, _) = self.counters()?;
        let mut cache = self.cache.borrow_mut();
        for number in cache.tables.get(name).map(|table| table.changed.clone()).unwrap_or_default() {
            cache.remember(name, number);
        }
        let Some(table) = cache.tables.get_mut(name).filter(|table| !table.changed.is_empty()) else { return Ok(()) };
        let changed = std::mem::take(&mut table.changed);
        let records = changed.iter().filter_map(|number| table.rows.get(number));
        let rows = records.map(|record| record.row(version + 1)).collect::<Result<_>>()?;
        let (columns, on_conflict) = if table.is_packed {
            (&COLUMNS[..], format!("{REPLACE}, packed = excluded.packed"))
        } else {
            (&COLUMNS[..COLUMNS.len() - 1], REPLACE.to_owned())
        };
        self.db.insert(&Insert { table: name, columns, on_conflict: &on_conflict }, rows)
    }

    /// Up to `limit` records that `keep` likes, newest first, from those before the number `before`. With them comes the
    /// number to go on from, unless the table has been searched to its start.
    pub fn page<T: Record>(
        &self,
        by: By,
        before: Option<i64>,
        limit: usize,
        keep: impl Fn(&T) -> bool,
    ) -> Result<(Vec<Arc<T>>, Option<i64>)> {
        self.save_table(T::TABLE)?;
        let (mut found, mut before, mut searched) = (Vec::new(), before.unwrap_or(i64::MAX), 0);
        loop {
            let step = if searched == 0 { limit + 1 } else { 500 };
            let rows: Vec<Arc<T>> =
                match by {
                    By::Nothing => self.select("number < ? ORDER BY number DESC LIMIT ?", (before, step as i64)),
                    By::Owner(owner) => self
                        .select("owner = ? AND number < ? ORDER BY number DESC LIMIT ?", (owner, before, step as i64)),
                    By::State(state) => self
                        .select("state = ? AND number < ? ORDER BY number DESC LIMIT ?", (state, before, step as i64)),
                }?;
            let is_last = rows.len() < step;
            for row in rows {
                if found.len() == limit || searched >= SEARCHED.max(limit) {
                    return Ok((found, Some(before)));
                }
                (before, searched) = (row.number(), searched + 1);
                found.extend(keep(&row).then_some(row));
            }
            if is_last {
                return Ok((found, None));
            }
        }
    }

    /// Up to `limit` records of each of these owners, newest first, by owner.
    pub fn newest_of_each<T: Record>(&self, owners: &[i64], limit: usize) -> Result<HashMap<i64, Vec<Arc<T>>>> {
        self.save_table(T::TABLE)?;
        let of_one = query::<T>(&format!("owner = ? ORDER BY number DESC LIMIT {limit}"));
        let sql = vec![format!("SELECT * FROM ({of_one}) AS newest"); KEYS].join(" UNION ALL ");
        let mut records = self.rows_of_keys(&sql, owners, read::<T>)?;
        records.sort_by_key(|record| Reverse(record.number()));
        let mut by_owner: HashMap<i64, Vec<Arc<T>>> = HashMap::new();
        for record in records {
            by_owner.entry(record.keys().owner.unwrap_or_default()).or_default().push(record);
        }
        Ok(by_owner)
    }

    /// Up to `limit` records after this number, oldest first.
    pub fn after<T: Record>(&self, number: i64, limit: usize) -> Result<Vec<Arc<T>>> {
        self.save_table(T::TABLE)?;
        self.select("number > ? ORDER BY number LIMIT ?", (number, limit as i64))
    }

    /// Up to `limit` records that are due at this time, the longest due first.
    pub fn due<T: Record>(&self, time: i64, limit: usize) -> Result<Vec<Arc<T>>> {
        self.save_table(T::TABLE)?;
        self.select("due <= ? ORDER BY due LIMIT ?", (time, limit as i64))
    }

    /// Up to `limit` records that are due only after this time, the latest first.
    pub fn due_after<T: Record>(&self, time: i64, limit: usize) -> Result<Vec<Arc<T>>> {
        self.save_table(T::TABLE)?;
        self.select("due > ? ORDER BY due DESC LIMIT ?", (time, limit as i64))
    }
}

impl Tx<'_> {
    /// A number that no record has had, above all that any has.
    pub fn next_number(&self) -> Result<i64> {
        let (version, last) = self.counters()?;
        self.cache.borrow_mut().head = Some((version, last + 1));
        Ok(last + 1)
    }

    fn remember<T: Record>(&self, number: i64) -> Result<()> {
        // The table is brought up to date first, so that an undo puts back a row that is true.
        self.table::<T, _>(|_| ())?;
        self.cache.borrow_mut().remember(T::TABLE, number);
        Ok(())
    }

    /// Adds a record, or replaces the one with its number.
    pub fn put<T: Record>(&self, record: T) -> Result<Arc<T>> {
        let record = Arc::new(record);
        self.remember::<T>(record.number())?;
        self.table::<T, _>(|table| {
            table.changed.insert(record.number());
            table.rows.insert(record.number(), record.clone());
        })?;
        self.cache.borrow_mut().changes += 1;
        Ok(record)
    }

    /// Deletes a record of a table that is not resident.
    pub fn delete<T: Record>(&self, number: i64) -> Result<()> {
        self.remember::<T>(number)?;
        self.table::<T, _>(|table| table.rows.remove(&number))?;
        self.cache.borrow_mut().changes += 1;
        self.send(&format!("DELETE FROM {} WHERE number = ?", T::TABLE), [number])
    }

    pub(crate) fn save_records(&self) -> Result<()> {
        if self.cache.borrow().changes == 0 {
            return Ok(());
        }
        let (names, (version, serial)) = (Vec::from_iter(self.cache.borrow().tables.keys().copied()), self.counters()?);
        names.into_iter().try_for_each(|name| self.save_table(name))?;
        for table in self.cache.borrow_mut().tables.values_mut().filter(|table| table.version == Some(version)) {
            table.version = Some(version + 1);
            // The newest rows stay, since they are those of the requests in hand.
            if !table.is_resident
                && table.rows.len() > CACHED
                && let Some(&oldest_kept) = table.rows.keys().nth_back(CACHED / 2)
            {
                table.rows = table.rows.split_off(&oldest_kept);
            }
        }
        let (tokens_version, _) = &mut self.cache.borrow_mut().valid_tokens;
        if *tokens_version == version {
            *tokens_version += 1;
        }
        self.send("UPDATE head SET version = ?, serial = ?", (version + 1, serial))
    }
}
