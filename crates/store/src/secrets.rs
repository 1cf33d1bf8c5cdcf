//! Private keys. With SQLite they are files in the home. With PostgreSQL they are rows, which all nodes share.

use std::fs;

use nexus_evidence::{Digest, PublicKey, SecretKey};

use crate::db::Engine;
use crate::{Error, Log, Result, random, read_secret, write_secret};

pub(crate) const CONTENT_KEY: &str = "content";

impl Log<'_> {
    pub(crate) fn secret(&self, name: &str) -> Result<Digest> {
        match self.db.engine {
            Engine::Sqlite(_) => read_secret(&self.home.key_path(name)),
            Engine::Postgres(_) => {
                let secret = self.value("SELECT secret FROM secrets WHERE name = ?", [name])?;
                secret.map(Digest).ok_or_else(|| Error::Refused(format!("{} is missing", self.secret_name(name))))
            }
        }
    }

    pub(crate) fn has_secret(&self, name: &str) -> Result<bool> {
        match self.db.engine {
            Engine::Sqlite(_) => Ok(self.home.key_path(name).exists()),
            Engine::Postgres(_) => Ok(self.value::<i64>("SELECT 1 FROM secrets WHERE name = ?", [name])?.is_some()),
        }
    }

    pub(crate) fn add_secret(&self, name: &str, secret: Digest) -> Result<()> {
        match self.db.engine {
            Engine::Sqlite(_) => write_secret(&self.home.key_path(name), secret),
            Engine::Postgres(_) => self.execute("INSERT INTO secrets VALUES (?, ?)", (name, secret.0)).map(drop),
        }
    }

    pub(crate) fn forget_secret(&self, name: &str) -> Result<()> {
        match self.db.engine {
            Engine::Sqlite(_) => fs::remove_file(self.home.key_path(name)).map_err(Error::io(self.home.key_path(name))),
            Engine::Postgres(_) => self.execute("DELETE FROM secrets WHERE name = ?", [name]).map(drop),
        }
    }

    /// The file or row of a key, for a message.
    pub(crate) fn secret_name(&self, name: &str) -> String {
        match self.db.engine {
            Engine::Sqlite(_) => self.home.key_path(name).display().to_string(),
            Engine::Postgres(_) => format!("the row `{name}` of the table `secrets`"),
        }
    }

    /// Fails, and names the file, unless the key that signs and the key of the content are both there and right.
    pub fn check_keys(&self) -> Result<()> {
        let (history, _) = self.signed_state()?;
        self.key(history.current().1)?;
        self.checked_content_key()?;
        Ok(())
    }

    /// Whether the key that signs is here, as it is in a home, and is not in a database that an auditor was given.
    pub fn has_signing_key(&self) -> Result<bool> {
        let (history, _) = self.signed_state()?;
        self.has_secret(&String::from(history.current().1))
    }

    /// A signing key is filed under its public half. The log says which one is current.
    pub(crate) fn new_key(&self) -> Result<SecretKey> {
        let seed = random();
        let key = SecretKey::from_seed(seed.0);
        self.add_secret(&String::from(key.public()), seed).map(|()| key)
    }

    pub(crate) fn key(&self, public: PublicKey) -> Result<SecretKey> {
        let name = String::from(public);
        let key = Some(SecretKey::from_seed(self.secret(&name)?.0)).filter(|key| key.public() == public);
        key.ok_or_else(|| Error::Refused(format!("{} holds another key", self.secret_name(&name))))
    }
}
