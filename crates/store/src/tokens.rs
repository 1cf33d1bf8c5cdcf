//! Bearer tokens. Only their hashes are stored.

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::Digest;

use crate::db::Row;
use crate::{Error, Log, Result, Tx, random};

const PREFIX: &str = "nxs_";
const COLUMNS: &str = "SELECT substr(hash, 1, 12), role, created, scope FROM tokens";

/// What is known of a token.
#[derive(Clone, Debug)]
pub struct Token {
    /// The start of its hash.
    pub id: String,
    /// What it may do.
    pub role: String,
    /// When it was made.
    pub created: Timestamp,
    /// What narrows or widens its role: an agent's id, say, or the id of the token that it was signed in with.
    pub scope: String,
}

/// How the tokens of a project start, so that a server knows where to look one up.
pub fn token_prefix(project: &str) -> String {
    format!("{PREFIX}{:.8}", Digest::of(project).to_string())
}

fn token(row: &Row) -> Result<Token> {
    let (id, role, created, scope) = row.try_into()?;
    Ok(Token { id, role, created: Timestamp::from_second(created).map_err(Error::damaged)?, scope })
}

impl Tx<'_> {
    /// Makes a token, which cannot be shown again.
    pub fn create_token(&self, role: &str, scope: &str, lifetime: Option<SignedDuration>) -> Result<String> {
        let start = self.home.project().map_or(PREFIX.to_owned(), token_prefix);
        let token = format!("{:.68}", start + &random().to_string());
        let (now, expires) =
            (self.now().as_second(), lifetime.map(|lifetime| self.now().as_second() + lifetime.as_secs()));
        if expires.is_some() {
            self.send("DELETE FROM tokens WHERE expires < ?", [now])?;
        }
        self.send(
            "INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
            (Digest::of(&token).to_string(), role, now, scope, expires),
        )?;
        Ok(token)
    }

    /// Revokes the token with this id, and every token that has `id` as its scope. Returns whether there was any.
    pub fn revoke_token(&self, id: &str) -> Result<bool> {
        Ok(!id.is_empty() && self.execute("DELETE FROM tokens WHERE substr(hash, 1, 12) = ?1 OR scope = ?1", [id])? > 0)
    }
}

impl Log<'_> {
    /// What is known of a token, if it is valid.
    pub fn token(&self, secret: &str) -> Result<Option<Token>> {
        let sql = format!("{COLUMNS} WHERE hash = ? AND (expires IS NULL OR expires > ?)");
        Ok(self.rows(&sql, (Digest::of(secret).to_string(), Timestamp::now().as_second()), token)?.pop())
    }

    /// Every token that does not expire, oldest first.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.rows(&format!("{COLUMNS} WHERE expires IS NULL ORDER BY created"), (), token)
    }
}
