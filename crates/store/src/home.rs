//! The files of a home, other than its database.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use nexus_evidence::Digest;
use tempfile::NamedTempFile;

use crate::{Error, Place, Result};

/// The folder of one project's files.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    project: Option<String>,
    /// A home may be used with several databases, each of which has published its own checkpoint.
    published: String,
}

impl Home {
    pub(crate) fn create(Place { folder, database_url, project }: &Place) -> Result<Self> {
        let is_plain = |name: &str| {
            (1..=40).contains(&name.len()) && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        };
        let folder = match project {
            Some(name) if !is_plain(name) => {
                return Err(Error::Refused(
                    "a project's name is 1 to 40 lower-case letters, digits and hyphens".to_owned(),
                ));
            }
            Some(name) => folder.join("projects").join(name),
            None => folder.clone(),
        };
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        for name in ["keys", "running"] {
            builder.recursive(true).create(folder.join(name)).map_err(Error::io(&folder))?;
        }
        let database = database_url
            .as_ref()
            .map(|url| format!("-{:.12}", Digest::of(url.rsplit('@').next().unwrap_or(url)).to_string()));
        Ok(Self {
            folder,
            project: project.clone(),
            published: format!("published{}.checkpoint", database.unwrap_or_default()),
        })
    }

    /// A file in the home.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(crate) fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    pub(crate) fn key_path(&self, name: &str) -> PathBuf {
        self.path("keys").join(name).with_extension("key")
    }

    /// The checkpoint that was last shown to anyone. It is outside the database, so that a rollback of that shows.
    pub(crate) fn published(&self) -> Result<Option<String>> {
        match fs::read_to_string(self.path(&self.published)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(Error::io(self.path(&self.published))),
        }
    }

    pub(crate) fn set_published(&self, checkpoint: &str) -> Result<()> {
        let path = self.path(&self.published);
        synced(&self.folder, checkpoint).and_then(|file| Ok(file.persist(&path)?)).map(drop).map_err(Error::io(path))
    }

    pub(crate) fn forget_published(&self) {
        _ = fs::remove_file(self.path(&self.published));
    }
}

/// A file of mode 0600 that is on the disk, but has no name of its own yet.
fn synced(folder: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Writes a secret as hex to a new file that only its owner can read.
pub fn write_secret(path: &Path, secret: Digest) -> Result<()> {
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        synced(folder, &format!("{secret}\n"))?.persist_noclobber(&path)?;
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    };
    write().map_err(Error::io(path))
}

/// Reads 32 bytes that are written as hex.
pub fn read_secret(path: &Path) -> Result<Digest> {
    let text = fs::read_to_string(path).map_err(Error::io(path))?;
    let digits = text.trim_start_matches('\u{feff}').trim().trim_start_matches("0x").to_ascii_lowercase();
    digits.parse().map_err(|_| Error::Refused(format!("{} does not hold a key as 64 hex digits", path.display())))
}
