//! Nonces and rolling budgets. Neither costs more as it grows.

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::Digest;

use crate::{Error, Result, Tx};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// An amount that counts against an agent's day.
#[derive(Clone, Debug)]
pub struct Reservation {
    agent: String,
    time: i64,
    amount: i64,
}

impl Tx<'_> {
    /// Uses up a nonce. Returns whether it was new.
    pub fn use_nonce(&self, did: &str, nonce: &str, kept_until: Timestamp) -> Result<bool> {
        self.execute("DELETE FROM nonces WHERE kept_until < ?", [self.now().as_millisecond()])?;
        let id = Digest::of_parts(&[&Digest::of(did).0, nonce.as_bytes()]);
        Ok(self
            .execute("INSERT INTO nonces VALUES (?, ?) ON CONFLICT DO NOTHING", (id.0, kept_until.as_millisecond()))?
            > 0)
    }

    /// The agent's running total at `time`, in microseconds.
    fn total_at(&self, agent: &str, time: i64) -> Result<i64> {
        let sql = "SELECT total FROM spending WHERE agent = ? AND time <= ? ORDER BY time DESC LIMIT 1";
        Ok(self.value(sql, (agent, time))?.unwrap_or(0))
    }

    /// What the agent has reserved in the last 24 hours.
    pub fn spent(&self, agent: &str) -> Result<i64> {
        Ok(self.total_at(agent, i64::MAX)? - self.total_at(agent, (self.now() - DAY).as_microsecond())?)
    }

    /// Counts `amount` against the agent's day.
    pub fn reserve(&self, agent: &str, amount: i64) -> Result<Reservation> {
        let last =
            self.value::<i64>("SELECT time FROM spending WHERE agent = ? ORDER BY time DESC LIMIT 1", [agent])?;
        // Each row comes after the last, whatever the clock does.
        let time = self.now().as_microsecond().max(last.map_or(0, |last| last + 1));
        let total = self.total_at(agent, time)?.checked_add(amount);
        let total = total.ok_or_else(|| Error::Refused(format!("the lifetime spending of {agent} is too large")))?;
        self.execute("INSERT INTO spending VALUES (?, ?, ?)", (agent, time, total))?;
        Ok(Reservation { agent: agent.to_owned(), time, amount })
    }

    /// Takes a reservation back.
    pub fn release(&self, Reservation { agent, time, amount }: &Reservation) -> Result<()> {
        self.execute("UPDATE spending SET total = total - ? WHERE agent = ? AND time >= ?", (amount, agent, time))
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;

    #[test]
    fn a_budget_rolls_and_a_nonce_lapses() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let hour = |hours: i64| Timestamp::UNIX_EPOCH + SignedDuration::from_hours(1000 + hours);
        let at = |hours| Tx::begin(store.log(), None, None, || hour(hours)).unwrap();

        at(0).reserve("a", 5).unwrap();
        let undelivered = at(10).reserve("a", 70).unwrap();
        // The clock steps back.
        at(9).reserve("a", 300).unwrap();
        at(10).reserve("b", 1).unwrap();
        assert_eq!([23, 25, 35].map(|hours| at(hours).spent("a").unwrap()), [375, 370, 0]);
        at(11).release(&undelivered).unwrap();
        assert_eq!([23, 25, 35].map(|hours| at(hours).spent("a").unwrap()), [305, 300, 0]);

        let is_new = |hours, did| at(hours).use_nonce(did, "n", hour(hours + 1)).unwrap();
        assert_eq!([is_new(0, "a"), is_new(1, "a"), is_new(1, "b"), is_new(2, "a")], [true, false, true, true]);
    }
}
