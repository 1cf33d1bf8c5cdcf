//! Brings the state of version 1, which was all in one database, to version 2.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use nexus_surface::Hash;
use rusqlite::Connection;
use serde::Deserialize;

use super::pins::{Belief, PinChanges};
use super::{blobs, hash, pins_database};
use crate::Reference;
use crate::text::Text;

/// The part of a plan of version 1 that is now kept with its pins.
#[derive(Deserialize)]
struct OldPlan {
    /// Names that were gone, each with the last text that had it.
    lost: Vec<(Reference, Hash)>,
}

pub fn to_version_2(connection: &Connection, folder: &Path) -> Result<()> {
    for text in connection.prepare("SELECT text FROM texts")?.query_map([], |row| row.get::<_, String>(0))? {
        blobs::keep_text(folder, &Text::stored(&text?))?;
    }
    let mut plans = connection.prepare("SELECT id, data FROM plans")?;
    for plan in plans.query_map([], |row| <(String, String)>::try_from(row))? {
        let (id, data) = plan?;
        let mut beliefs = beliefs_of(connection, &id)?;
        for (reference, text) in serde_json::from_str::<OldPlan>(&data)?.lost {
            if let Some(belief) = beliefs.get_mut(&reference.path).filter(|belief| !belief.earlier.contains(&text)) {
                belief.earlier.push(text);
            }
        }
        let database = pins_database(folder, &id);
        let pins = database.create_in_turn()?;
        PinChanges::new(database, pins).with_beliefs(beliefs).commit()?;
    }
    drop(plans);
    Ok(connection.execute_batch(include_str!("../../migrations/2.sql"))?)
}

fn beliefs_of(connection: &Connection, plan: &str) -> Result<BTreeMap<String, Belief>> {
    let mut rows = connection.prepare("SELECT path, pinned, base, head, time FROM beliefs WHERE plan = ?")?;
    let read = |row: &rusqlite::Row| {
        let (path, pinned, base, head, time): (String, i64, Option<i64>, String, i64) = row.try_into()?;
        Ok((path, Belief { pinned: hash(pinned), base: base.map(hash), head, time, ..Belief::default() }))
    };
    Ok(rows.query_map([plan], read)?.collect::<Result<_, _>>()?)
}
