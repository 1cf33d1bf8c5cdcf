//! Calls that have no outcome yet. If the process that waits for one dies, another ends it as unknown.

use jiff::Timestamp;
use nexus_evidence::body::{Acceptance, Execution, Kind, Status};
use nexus_evidence::{Envelope, Role};

use crate::{Error, Logged, Owner, Result, Store, Tx};

impl Tx<'_> {
    /// Notes that `owner` waits for the outcome of the call that has this intent or acceptance.
    pub fn open_call(&self, opening: &Logged, owner: &Owner) -> Result<()> {
        self.execute("INSERT INTO open_calls VALUES (?, ?, NULL)", (opening.index.cast_signed(), &owner.name)).map(drop)
    }

    /// Notes that another party has until `deadline` to report the outcome.
    pub fn open_call_until(&self, opening: &Logged, deadline: Timestamp) -> Result<()> {
        let row = (opening.index.cast_signed(), deadline.as_millisecond());
        self.execute("INSERT INTO open_calls VALUES (?, NULL, ?)", row).map(drop)
    }

    /// Notes that the call has its outcome. Returns whether it was open.
    pub fn close_call(&self, opening: &Logged) -> Result<bool> {
        Ok(self.execute("DELETE FROM open_calls WHERE position = ?", [opening.index.cast_signed()])? > 0)
    }

    /// Ends a call that has no output, unless it has ended. `opening` is its intent, hold or acceptance.
    pub fn end_call(&mut self, opening: &Logged, status: Status, note: &str) -> Result<Option<Logged>> {
        if !self.close_call(opening)? {
            return Ok(None);
        }
        let Envelope { header, hash, .. } = &opening.envelope;
        if header.kind == Kind::Hold {
            return self.refuse_held(opening, note).map(Some);
        }
        let (intent_hash, acceptance_hash) = match header.kind {
            Kind::Intent => (*hash, None),
            _ => (opening.envelope.body::<Acceptance>()?.intent_hash, Some(*hash)),
        };
        let execution = Execution { intent_hash, acceptance_hash, status, result: None, note: Some(note.to_owned()) };
        let envelope =
            Envelope::sign(header.version, &header.trace_id, self.now(), &execution, &[(Role::Proxy, self.signer())])?;
        self.append(envelope, &[opening]).map(Some)
    }
}

impl Store {
    /// Ends as unknown every call that nobody waits for any more.
    pub fn recover(&mut self) -> Result<()> {
        let open = self.read(|log| {
            log.sweep_owners()?;
            let sql = "SELECT position, owner FROM open_calls WHERE deadline IS NULL OR deadline < ?";
            let mut abandoned = Vec::new();
            for (position, owner) in
                log.rows::<(i64, Option<String>)>(sql, [Timestamp::now().as_millisecond()], |row| row.try_into())?
            {
                if !owner.as_deref().map_or(Ok(false), |owner| log.is_alive(owner))? {
                    abandoned.push((position, owner));
                }
            }
            Ok::<_, Error>(abandoned)
        })?;
        if open.is_empty() {
            return Ok(());
        }
        self.write(|tx| {
            for (position, owner) in open {
                let note = if owner.is_some() {
                    "the proxy stopped before the outcome came"
                } else {
                    "the caller reported no outcome"
                };
                if let Some(opening) = tx.entry(position.cast_unsigned())? {
                    tx.end_call(&opening.try_into()?, Status::Unknown, note)?;
                }
            }
            Ok(())
        })
    }
}
