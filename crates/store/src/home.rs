//! The files of a home, other than its database.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use nexus_evidence::{Digest, PublicKey, SecretKey};
use tempfile::NamedTempFile;

use crate::{Error, Result, random};

/// The folder that holds one identity and its log.
#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    pub(crate) fn create(folder: &Path) -> Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        for name in ["keys", "running"] {
            builder.recursive(true).create(folder.join(name)).map_err(Error::io(folder))?;
        }
        Ok(Self(folder.to_owned()))
    }

    /// A file in the home.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// A secret key is filed under its public half. The log says which one is current.
    fn key_path(&self, key: PublicKey) -> PathBuf {
        self.path("keys").join(String::from(key)).with_extension("key")
    }

    pub(crate) fn new_key(&self) -> Result<SecretKey> {
        let seed = random();
        let key = SecretKey::from_seed(seed.0);
        write_secret(&self.key_path(key.public()), seed)?;
        Ok(key)
    }

    pub(crate) fn key(&self, public: PublicKey) -> Result<SecretKey> {
        let path = self.key_path(public);
        let key = Some(SecretKey::from_seed(read_secret(&path)?.0)).filter(|key| key.public() == public);
        key.ok_or_else(|| Error::Refused(format!("{} holds another key", path.display())))
    }

    pub(crate) fn forget_key(&self, public: PublicKey) -> Result<()> {
        fs::remove_file(self.key_path(public)).map_err(Error::io(self.key_path(public)))
    }

    /// The key that content is encrypted with.
    pub(crate) fn content_key(&self) -> Result<Digest> {
        read_secret(&self.path("keys/content.key"))
    }

    /// Only call this while holding the database's write lock.
    pub(crate) fn ensure_content_key(&self) -> Result<Digest> {
        let path = self.path("keys/content.key");
        if !path.exists() {
            write_secret(&path, random())?;
        }
        self.content_key()
    }

    /// The checkpoint that was last shown to anyone. It is outside the database, so that a rollback of that shows.
    pub(crate) fn published(&self) -> Result<Option<String>> {
        match fs::read_to_string(self.path("published.checkpoint")) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(Error::io(self.path("published.checkpoint"))),
        }
    }

    pub(crate) fn set_published(&self, checkpoint: &str) -> Result<()> {
        let path = self.path("published.checkpoint");
        synced(&self.0, checkpoint).and_then(|file| Ok(file.persist(&path)?)).map(drop).map_err(Error::io(path))
    }

    /// Takes the lock of this name, unless a process holds it. It is released when the file is dropped.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>> {
        let path = self.path("running").join(name);
        let file = File::options().create(true).append(true).open(&path).map_err(Error::io(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => Err(Error::io(path)(cause)),
        }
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
