//! What the guard keeps in `.git/nexus/`, which all worktrees of a repository share.
//!
//! | Place | Holds |
//! |---|---|
//! | `guard.db` | The plans, who edited what, and the team's news |
//! | `pins/PLAN.db` | What one plan believes of each file |
//! | `texts/` | The files as they were, each under its hash |
//! | `cache/` | Results that can be worked out again |
//!
//! An operation reads all this through a [`Snapshot`], which changes nothing, and returns [`Updates`].

mod blobs;
mod database;
pub mod notices;
mod pins;
mod snapshot;
mod tidy;
mod updates;
mod upgrade;

use std::path::Path;

use database::{Database, Schema};
use nexus_surface::Hash;
pub use pins::{NameKind, Pending, Pins};
pub use snapshot::{Edit, Snapshot, Source};
pub use updates::Updates;

static SHARED: Schema = Schema {
    migrations: &[
        |connection, _| Ok(connection.execute_batch(include_str!("../../migrations/1.sql"))?),
        upgrade::to_version_2,
    ],
    loss: "Declared plans are gone, and so is the record of who edited what.",
};

static PINS: Schema = Schema {
    migrations: &[|connection, _| Ok(connection.execute_batch(include_str!("../../migrations/pins-1.sql"))?)],
    loss: "What one agent read before now is not guarded until it reads that again.",
};

fn shared_database(folder: &Path) -> Database {
    Database { schema: &SHARED, folder: folder.to_owned(), path: folder.join("guard.db") }
}

fn pins_database(folder: &Path, plan: &str) -> Database {
    Database { schema: &PINS, folder: folder.to_owned(), path: folder.join("pins").join(format!("{plan}.db")) }
}

/// SQLite's integers have a sign.
fn int(hash: Hash) -> i64 {
    hash.0.cast_signed()
}

fn hash(int: i64) -> Hash {
    Hash(int.cast_unsigned())
}
