//! Private keys. With SQLite they are files in the home. With PostgreSQL they are rows, which all nodes share.

use std::fs;

use nexus_evidence::{Digest, PublicKey, SecretKey};

use crate::db::Db;
use crate::{Error, Log, Result, random, read_secret, write_secret};

pub(crate) const CONTENT_KEY: &str = "content";

impl Log<'_> {
    pub(crate) fn secret(&self, name: &str) -> Result<Digest> {
        match self.db {
            Db::Sqlite(_) => read_secret(&self.home.key_path(name)),
            Db::Postgres(_) => {
                let secret = self.value("SELECT secret FROM secrets WHERE name = ?", [name])?;
                secret.map(Digest).ok_or_else(|| Error::Refused(format!("the database lacks the key {name}")))
            }
        }
    }

    pub(crate) fn has_secret(&self, name: &str) -> Result<bool> {
        match self.db {
            Db::Sqlite(_) => Ok(self.home.key_path(name).exists()),
            Db::Postgres(_) => Ok(self.value::<i64>("SELECT 1 FROM secrets WHERE name = ?", [name])?.is_some()),
        }
    }

    pub(crate) fn add_secret(&self, name: &str, secret: Digest) -> Result<()> {
        match self.db {
            Db::Sqlite(_) => write_secret(&self.home.key_path(name), secret),
            Db::Postgres(_) => self.execute("INSERT INTO secrets VALUES (?, ?)", (name, secret.0)).map(drop),
        }
    }

    pub(crate) fn forget_secret(&self, name: &str) -> Result<()> {
        match self.db {
            Db::Sqlite(_) => fs::remove_file(self.home.key_path(name)).map_err(Error::io(self.home.key_path(name))),
            Db::Postgres(_) => self.execute("DELETE FROM secrets WHERE name = ?", [name]).map(drop),
        }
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
        key.ok_or_else(|| Error::Refused(format!("{} holds another key", self.home.key_path(&name).display())))
    }
}
