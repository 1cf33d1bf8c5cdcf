//! Bearer tokens. Only their hashes are stored.

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::Digest;

use crate::db::Row;
use crate::{Error, Log, Result, Tx, random};

const PREFIX: &str = "nxs_";
const COLUMNS: &str = "SELECT substr(hash, 1, 12), role, created, scope, expires FROM tokens";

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
    /// When it ends, if it is a sign-in or the link to one.
    pub expires: Option<Timestamp>,
}

/// How the tokens of a project start, so that a server knows where to look one up.
pub fn token_prefix(project: &str) -> String {
    format!("{PREFIX}{:.8}", Digest::of(project).to_string())
}

/// The id that a token has or had. `None` if the text is not in the form of ours: it may be someone's password.
pub fn token_id(secret: &str) -> Option<String> {
    secret.starts_with(PREFIX).then(|| format!("{:.12}", Digest::of(secret)))
}

fn token(row: &Row) -> Result<Token> {
    let (id, role, created, scope, expires): (_, _, _, _, Option<i64>) = row.try_into()?;
    let time = |seconds| Timestamp::from_second(seconds).map_err(Error::damaged);
    Ok(Token { id, role, created: time(created)?, scope, expires: expires.map(time).transpose()? })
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
        if id.is_empty() || self.execute("DELETE FROM tokens WHERE substr(hash, 1, 12) = ?1 OR scope = ?1", [id])? == 0
        {
            return Ok(false);
        }
        // A change raises the database's version, by which other processes know to look again.
        let mut cache = self.cache.borrow_mut();
        cache.changes += 1;
        cache.valid_tokens.1.clear();
        Ok(true)
    }

    /// Whether the token with this hash is valid. The database is asked again only after another process has written.
    pub fn has_token(&self, hash: Digest) -> Result<bool> {
        let (version, _) = self.counters()?;
        if self.cache.borrow().valid_tokens.0 != version {
            self.cache.borrow_mut().valid_tokens = (version, Default::default());
        }
        if self.cache.borrow().valid_tokens.1.contains(&hash) {
            return Ok(true);
        }
        Ok(match self.value::<Option<i64>>("SELECT expires FROM tokens WHERE hash = ?", [hash.to_string()])? {
            Some(Some(expires)) => expires > self.now().as_second(),
            Some(None) => {
                self.cache.borrow_mut().valid_tokens.1.insert(hash);
                true
            }
            None => false,
        })
    }
}

impl Log<'_> {
    /// What is known of a token, if it is valid.
    pub fn token(&self, secret: &str) -> Result<Option<Token>> {
        let sql = format!("{COLUMNS} WHERE hash = ? AND (expires IS NULL OR expires > ?)");
        Ok(self.rows(&sql, (Digest::of(secret).to_string(), Timestamp::now().as_second()), token)?.pop())
    }

    /// Every token that is valid, oldest first.
    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.rows(
            &format!("{COLUMNS} WHERE expires IS NULL OR expires > ? ORDER BY created, expires"),
            [Timestamp::now().as_second()],
            token,
        )
    }
}
