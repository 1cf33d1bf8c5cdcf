use std::path::PathBuf;
use std::sync::Arc;

use rusqlite::ErrorCode;

/// Why the store could not do something.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// SQLite failed: the disk is full, say.
    #[error("the log's database failed: {0}")]
    Database(String),
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Arc<std::io::Error>,
    },
    /// A later release wrote the database.
    #[error("the database has schema version {found}, and this Nexus knows only up to {known}: upgrade Nexus")]
    Newer {
        /// The database's version.
        found: u32,
        /// The latest that this release knows.
        known: u32,
    },
    /// A log was asked for where there never was one.
    #[error("there is no log in {0}")]
    NoLog(String),
    /// What is stored is not what was signed.
    #[error("the log is damaged: {0}")]
    Damaged(String),
    /// The request makes no sense.
    #[error("{0}")]
    Refused(String),
}

/// A result that fails as [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause: Arc::new(cause) }
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::damaged(cause),
            _ => Self::Database(cause.to_string()),
        }
    }
}

impl From<nexus_evidence::Invalid> for Error {
    fn from(cause: nexus_evidence::Invalid) -> Self {
        Self::Refused(cause.0)
    }
}
