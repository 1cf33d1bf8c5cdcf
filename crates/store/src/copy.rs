//! Copies a home from one database to another: a backup, a restore, or a move to PostgreSQL.

use std::fs;

use nexus_evidence::Checkpoint;
use rusqlite::types::Value;

use crate::db::{self, Access, Db};
use crate::home::{sync_folder, write_new};
use crate::secrets::CONTENT_KEY;
use crate::{Error, Home, Log, Place, Result, Store};

/// Rows are sent on in batches of this many, so that memory does not grow with the log.
const BATCH: usize = 500;

fn copy_table(from: &Log, to: &Log, table: &str) -> Result<()> {
    to.execute(&format!("DELETE FROM {table}"), ())?;
    let mut count = 0;
    from.db.each(&format!("SELECT * FROM {table}"), &(), &mut |row| {
        let values =
            (0..).map_while(|column| row.at(column).ok()).map(|value| Value::try_from(value).map_err(Error::damaged));
        let values: Vec<_> = values.collect::<Result<_>>()?;
        let sql = format!("INSERT INTO {table} VALUES ({})", vec!["?"; values.len()].join(", "));
        count += 1;
        if count % BATCH == 0 { to.execute(&sql, values).map(drop) } else { to.send(&sql, values) }
    })
}

/// What became of one project.
pub struct Copied {
    /// The project's name.
    pub project: String,
    /// How many entries the target has now.
    pub entries: u64,
    /// The target had this log already, with all that the source has, and was left as it is.
    pub was_kept: bool,
    /// Why the target signs nothing yet: it once had entries that the source lacks.
    pub loss: Option<String>,
}

/// What is copied from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The home in use.
    Home,
    /// A backup. One that an earlier release made is left as it is.
    Backup,
}

/// Checks a project's copy before it is committed.
type Audit<'a> = &'a dyn Fn(&Log) -> Result<()>;

/// Copies every project with its keys, each as it is at one moment.
///
/// A project of the target must be unused, or have lost its database, or be the same log and not behind. Until all is
/// copied and audited, no command opens the target, and a copy that was cut short can be run again.
pub fn copy_home(source: Source, from: &Place, to: &Place, audit: Audit) -> Result<Vec<Copied>> {
    let open = |place: &Place| {
        let mut store = Store::find(place, if source == Source::Backup { Access::Untouched } else { Access::Any })?;
        store.check()?;
        store.read(|log| log.check_keys())?;
        Ok::<_, Error>(store)
    };
    let mut default = open(from)?;
    let others = default.all_projects()?.into_iter().skip(1).map(|place| open(&place));
    let mut projects = Vec::new();
    for store in std::iter::once(Ok(default)).chain(others) {
        let mut store = store?;
        let target = to.of_project(store.place.project.clone());
        let is_kept = has_log_of(&target, &mut store)?;
        projects.push((store, target, is_kept));
    }
    let root = to.home()?;
    let marker = root.unfinished_copy();
    if !marker.exists() {
        if projects.iter().all(|(_, _, is_kept)| *is_kept) {
            return Err(Error::Refused("the target is in use: it has this log already".to_owned()));
        }
        root.make_folders()?;
        write_new(&marker, "A backup or restore into this folder has not finished.\n").map_err(Error::io(&marker))?;
    }

    // The default project lists the others, so it goes last. Other machines that share a database see no marker.
    for (store, target, is_kept) in projects.iter_mut().rev() {
        if !*is_kept {
            copy_project(store, target, audit)?;
        }
    }
    // A run that was cut short may have committed a project, and not set its mark.
    for (_, target, _) in &projects {
        set_first_mark(target)?;
    }
    fs::remove_file(&marker).and_then(|()| sync_folder(&root.path(""))).map_err(Error::io(&marker))?;

    let mut copied = Vec::new();
    for (_, target, was_kept) in projects {
        let mut store = Store::unchecked(&target)?;
        let loss = match store.check() {
            Ok(()) => None,
            Err(Error::Damaged(fault)) => Some(fault),
            Err(other) => return Err(other),
        };
        let entries = store.read(|log| log.size())?;
        copied.push(Copied { project: target.project_name().to_owned(), entries, was_kept, loss });
    }
    Ok(copied)
}

/// The first table that has a row, other than the one that every log has.
fn table_in_use(log: &Log) -> Result<Option<String>> {
    for table in db::tables() {
        if table != "head" && log.value::<i64>(&format!("SELECT 1 FROM {table} LIMIT 1"), ())?.is_some() {
            return Ok(Some(table));
        }
    }
    Ok(None)
}

fn in_use(what: &str) -> Error {
    Error::Refused(format!("the target is in use: it has {what}"))
}

/// Whether the target has the source's log already. Fails if it has, or had, anything that a copy would overwrite.
fn has_log_of(target: &Place, source: &mut Store) -> Result<bool> {
    let home = target.home()?;
    let (_, checkpoint) = source.read(|log| log.signed_state())?;
    wait_for_earlier_copy(target, &home)?;
    if let Some(db) = Db::find(target, &home, Access::Write)? {
        let mut store = Store::new(db, target, home.clone());
        if let Some(table) = store.read(table_in_use)? {
            let extends = store.read(|log| log.extends(&log.signed_state()?.1, &checkpoint));
            return extends.map(|()| true).map_err(|_| in_use(&table));
        }
    }
    if let Some(mark) = mark_of(&home)?
        && mark.origin != checkpoint.origin
    {
        return Err(in_use(&format!("what is left of another log, {}. Choose another NEXUS_HOME", mark.origin)));
    }
    Ok(false)
}

/// PostgreSQL goes on with a commit whose client was killed, and until that ends the target would look unused.
fn wait_for_earlier_copy(target: &Place, home: &Home) -> Result<()> {
    if target.database_url.is_none() {
        return Ok(());
    }
    let db = Db::blank(target, home)?;
    let turn = db.begin(true);
    db.end(turn)
}

/// The home's high-water mark, if it has one above an empty log.
fn mark_of(home: &Home) -> Result<Option<Checkpoint>> {
    let mark = home.high_water_mark().read()?.and_then(|note| Checkpoint::read_unsigned(&note).ok());
    Ok(mark.filter(|mark| mark.size > 0))
}

/// The tables and their rows come in one transaction, so the target never holds an empty log or part of one.
fn copy_project(source: &mut Store, target: &Place, audit: Audit) -> Result<()> {
    let home = target.home()?;
    home.make_folders()?;
    let db = Db::blank(target, &home)?;
    let cache = Default::default();
    // A loss that the target's own mark shows is no fault of the copy.
    let no_marks = Ok(Vec::new());
    let to = Log { marks: Some(&no_marks), ..Log::new(&db, &home, &cache) };

    let unused_key = db.with_latest_tables(&home, |old_version| {
        let mut old_key = None;
        if old_version > 0 {
            if let Some(table) = table_in_use(&to)? {
                return Err(in_use(&table));
            }
            old_key = Some(String::from(to.signed_state()?.0.current().1));
        }
        source.read(|from| {
            from.check_high_water(&from.note()?)?;
            let key = String::from(from.signed_state()?.0.current().1);
            copy_secret(from, &to, &key)?;
            if from.has_secret(CONTENT_KEY)? {
                copy_secret(from, &to, CONTENT_KEY)?;
            }
            for table in db::tables() {
                copy_table(from, &to, &table)?;
            }
            to.check_keys()?;
            audit(&to)?;
            Ok(old_key.filter(|old_key| *old_key != key))
        })
    })?;

    if let Some(key) = unused_key {
        to.forget_secret(&key)?;
    }
    // A backup is often copied on as `nexus.db` alone.
    db.sweep()?;
    db.mark_sound()
}

/// Sets the high-water mark of a project that the target has. One above an empty log stays, since it may show a loss.
fn set_first_mark(target: &Place) -> Result<()> {
    let home = target.home()?;
    let mark = home.high_water_mark();
    let is_of_empty_log = |note: String| Checkpoint::read_unsigned(&note).is_ok_and(|mark| mark.size == 0);
    if mark.read()?.is_none_or(is_of_empty_log) {
        home.make_folders()?;
        let mut store = Store::new(Db::blank(target, &home)?, target, home);
        mark.reset(&store.read(|log| log.note())?)?;
    }
    Ok(())
}

/// Never overwrites a key, since that may be all that is left of another log.
fn copy_secret(from: &Log, to: &Log, name: &str) -> Result<()> {
    let secret = from.secret(name)?;
    if !to.has_secret(name)? {
        return to.add_secret(name, secret);
    }
    match to.secret(name) {
        Ok(present) if present == secret => Ok(()),
        _ => Err(Error::Refused(format!("{} is not the key that the copy needs. Move it away", to.secret_name(name)))),
    }
}
