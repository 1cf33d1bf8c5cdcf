//! Bearer tokens. Only their hashes are stored.

use jiff::Timestamp;
use nexus_evidence::Digest;

use crate::{Error, Log, Result, Tx, random};

/// What is known of a token.
#[derive(Clone, Debug)]
pub struct Token {
    /// The start of its hash.
    pub id: String,
    /// What it may do.
    pub role: String,
    /// When it was made.
    pub created: Timestamp,
}

impl Tx<'_> {
    /// Makes a token, which cannot be shown again.
    pub fn create_token(&self, role: &str) -> Result<String> {
        let token = format!("nxs_{}", random());
        self.execute(
            "INSERT INTO tokens VALUES (?, ?, ?)",
            (Digest::of(&token).to_string(), role, self.now().as_second()),
        )?;
        Ok(token)
    }

    /// Revokes the token with this id. Returns whether there was one.
    pub fn revoke_token(&self, id: &str) -> Result<bool> {
        Ok(self.execute("DELETE FROM tokens WHERE substr(hash, 1, 12) = ?", [id])? > 0)
    }
}

impl Log<'_> {
    /// The role of a valid token.
    pub fn role_of(&self, token: &str) -> Result<Option<String>> {
        self.value("SELECT role FROM tokens WHERE hash = ?", [Digest::of(token).to_string()])
    }

    /// Every valid token, oldest first.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.rows("SELECT substr(hash, 1, 12), role, created FROM tokens ORDER BY created", [], |row| {
            let created = Timestamp::from_second(row.get(2)?).map_err(Error::damaged)?;
            Ok(Token { id: row.get(0)?, role: row.get(1)?, created })
        })
    }
}
