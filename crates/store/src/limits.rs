//! Nonces and rolling budgets. Neither costs more as it grows.

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::Digest;

use crate::{Error, Result, Tx};

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// The clocks of processes that share a log may differ by this much. A row that is further ahead had a wrong clock.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(5);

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

    /// The time and the running total of the agent's last row, or zeros.
    fn last_row(&self, agent: &str) -> Result<(i64, i64)> {
        let sql = "SELECT time, total FROM spending WHERE agent = ? ORDER BY time DESC LIMIT 1";
        Ok(self.rows(sql, [agent], |row| row.try_into())?.pop().unwrap_or_default())
    }

    /// As [`last_row`](Self::last_row), after bringing back to now what a wrong clock put in the future.
    ///
    /// When that was spent is not known, so its last day counts from now. Every later call counts at its own time.
    fn last_row_by_this_clock(&self, agent: &str) -> Result<(i64, i64)> {
        let (last_time, last_total) = self.last_row(agent)?;
        let now = self.now().as_microsecond();
        if last_time <= (self.now() + CLOCK_SKEW).as_microsecond() {
            return Ok((last_time, last_total));
        }
        let start_of_last_day = (last_time - DAY.as_micros() as i64).max(now - 1);
        let spent_in_last_day = last_total - self.total_at(agent, start_of_last_day)?;
        let total = self.total_at(agent, now - 1)? + spent_in_last_day;
        self.execute("DELETE FROM spending WHERE agent = ? AND time >= ?", (agent, now))?;
        self.execute("INSERT INTO spending VALUES (?, ?, ?)", (agent, now, total))?;
        Ok((now, total))
    }

    /// What the agent has reserved in the last 24 hours.
    pub fn spent(&self, agent: &str) -> Result<i64> {
        let (_, total) = self.last_row_by_this_clock(agent)?;
        Ok(total - self.total_at(agent, (self.now() - DAY).as_microsecond())?)
    }

    /// Counts `amount` against the agent's day.
    pub fn reserve(&self, agent: &str, amount: i64) -> Result<Reservation> {
        let (last_time, last_total) = self.last_row_by_this_clock(agent)?;
        // Each row comes after the last, even if the clock has stepped back a little.
        let time = self.now().as_microsecond().max(last_time + 1);
        let total = last_total.checked_add(amount);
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
        at(10).reserve("a", 300).unwrap();
        at(10).reserve("b", 1).unwrap();
        assert_eq!([23, 25, 35].map(|hours| at(hours).spent("a").unwrap()), [375, 370, 0]);
        at(11).release(&undelivered).unwrap();
        assert_eq!([23, 25, 35].map(|hours| at(hours).spent("a").unwrap()), [305, 300, 0]);

        let is_new = |hours, did| at(hours).use_nonce(did, "n", hour(hours + 1)).unwrap();
        assert_eq!([is_new(0, "a"), is_new(1, "a"), is_new(1, "b"), is_new(2, "a")], [true, false, true, true]);
    }

    #[test]
    fn a_wrong_clock_costs_at_most_one_day() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let hour = |hours: i64| Timestamp::UNIX_EPOCH + SignedDuration::from_hours(1000 + hours);
        let at = |hours| Tx::begin(store.log(), None, None, || hour(hours)).unwrap();
        let year = 365 * 24;

        at(0).reserve("a", 1).unwrap();
        at(year).reserve("a", 20).unwrap();
        at(2).reserve("a", 300).unwrap();
        at(20).reserve("a", 4_000).unwrap();
        assert_eq!([20, 25, 27, 45].map(|hours| at(hours).spent("a").unwrap()), [4_321, 4_320, 4_000, 0]);

        // The clock was ahead for days, and the agent is refused before it can reserve anything.
        for day in 0..5 {
            at(year + 24 * day).reserve("b", 10).unwrap();
        }
        assert_eq!([0, 23, 25].map(|hours| at(hours).spent("b").unwrap()), [10, 10, 0]);
    }
}
