//! Calls that wait for a person. The proxy that holds one learns of the decision from the log.

use jiff::Timestamp;
use nexus_evidence::body::{Acceptance, Consent, Decision, Hold, Intent, Kind};
use nexus_evidence::calls::Call;
use nexus_evidence::{Content, Digest, Entry, Part};
use serde::Serialize;

use crate::log::parse;
use crate::{Error, Log, Logged, Result, Tx, random};

/// A call that waits for a person.
#[derive(Clone, Debug, Serialize)]
pub struct HeldCall {
    /// What a person names it by. It follows from the call's signed arguments, so it cannot come to mean other ones.
    pub id: String,
    /// When it came.
    pub time: String,
    /// Who calls.
    pub agent: String,
    /// Which tool.
    pub tool: String,
    /// The server's name.
    pub server: Option<String>,
    /// The arguments as the tool would get them, in JSON. `None` if they have been erased.
    pub arguments: Option<String>,
    /// The price, as a decimal.
    pub cost: Option<String>,
    /// The rule that asks for a person.
    pub why: String,
    /// When it will be refused.
    pub expires_at: String,
    /// Its trace.
    pub trace_id: String,
    #[serde(skip)]
    hold: Logged,
    #[serde(skip)]
    intent: Logged,
}

/// A person's decision on a held call.
pub struct Answer {
    /// Whether the call may go on.
    pub allows: bool,
    /// Who decides.
    pub person: String,
    /// The id of the token that they used, if any.
    pub token: Option<String>,
    /// Why. It is kept as erasable content.
    pub reason: Option<String>,
}

/// The id of the call that this entry holds.
pub fn hold_id(hold: &Logged) -> String {
    format!("{:.12}", hold.envelope.hash)
}

impl Log<'_> {
    /// The decision on a hold, if a person has made one.
    pub fn consent_to(&self, hold: &Logged) -> Result<Option<Logged>> {
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? AND kind = 'consent' AND position > ?";
        let params = (&hold.envelope.header.trace_id, hold.index.cast_signed());
        let consents = self.rows(sql, params, |row| parse(row.text(0)?))?;
        consents.into_iter().find(|entry| entry.parents == [hold.leaf]).map(Logged::try_from).transpose()
    }

    /// The calls that a living proxy holds, and that nobody has decided on, oldest first.
    pub fn held_calls(&self, now: Timestamp) -> Result<Vec<HeldCall>> {
        // After a plain JOIN, SQLite would go through the whole log for its holds.
        let sql = "SELECT owner, leaf FROM open_calls CROSS JOIN entries
            WHERE entries.position = open_calls.position AND kind = 'hold' ORDER BY open_calls.position";
        let mut held = Vec::new();
        for (owner, leaf) in self.rows::<(String, String)>(sql, (), |row| row.try_into())? {
            let entry = parse(&leaf)?;
            let hold: Hold = entry.envelope.body()?;
            let is_in_time = hold.expires_at.parse::<Timestamp>().is_ok_and(|expiry| now < expiry);
            let logged = Logged::try_from(entry)?;
            if is_in_time && self.is_alive(&owner)? && self.consent_to(&logged)?.is_none() {
                held.push(self.describe(logged, hold)?);
            }
        }
        Ok(held)
    }

    fn describe(&self, logged: Logged, hold: Hold) -> Result<HeldCall> {
        let trace = self.trace(&logged.envelope.header.trace_id)?;
        let missing = || Error::Damaged(format!("the intent that entry {} holds is missing", logged.index));
        let intent: Entry =
            trace.into_iter().find(|entry| entry.envelope.hash == hold.intent_hash).ok_or_else(missing)?;
        let call = Call::begun_by(&intent, &self.did()?).ok_or_else(missing)?;
        let arguments = self.contents(&intent)?.into_iter().find(|content| content.part == Part::Arguments);
        Ok(HeldCall {
            id: hold_id(&logged),
            time: call.time,
            agent: call.agent,
            tool: call.tool,
            server: call.server,
            arguments: arguments.map(|content| String::from_utf8_lossy(&content.data).into_owned()),
            cost: hold.cost,
            why: hold.why,
            expires_at: hold.expires_at,
            trace_id: call.trace_id,
            hold: logged,
            intent: intent.try_into()?,
        })
    }
}

impl Tx<'_> {
    /// Signs a person's decision on the held call with this id. The inner error says why it was not taken.
    pub fn decide(&mut self, id: &str, answer: Answer) -> Result<Result<HeldCall, Undecided>> {
        let Some(held) = self.held_calls(self.now())?.into_iter().find(|held| held.id == id) else {
            return Ok(Err(Undecided::NotWaiting));
        };
        let intent: Intent = held.intent.envelope.body()?;
        let hold: Hold = held.hold.envelope.body()?;
        let is_person = |name: &str| name.trim().to_lowercase() == answer.person.trim().to_lowercase();
        let is_own_name = is_person(&held.agent) || intent.initiator.name.as_deref().is_some_and(is_person);
        let is_own_token = answer.token.is_some() && answer.token == hold.token;
        if answer.allows && (is_own_name || is_own_token) {
            return Ok(Err(Undecided::OwnCall));
        }
        if answer.allows && held.arguments.is_none() {
            return Ok(Err(Undecided::Erased));
        }
        let reason = answer.reason.map(|text| Content { part: Part::Detail, salt: random(), data: text.into_bytes() });
        let consent = Consent {
            intent_hash: hold.intent_hash,
            args_hash: intent.payload.args_hash,
            decision: if answer.allows { Decision::Accepted } else { Decision::Rejected },
            person: answer.person,
            detail_hash: reason.as_ref().map(Content::commitment),
        };
        let logged = self.record(&held.trace_id, &consent, &[&held.hold])?;
        if let Some(reason) = &reason {
            self.keep(&logged, reason)?;
        }
        Ok(Ok(held))
    }

    /// Refuses a held call that its proxy no longer waits for.
    pub(crate) fn refuse_held(&mut self, hold: &Logged, note: &str) -> Result<Logged> {
        debug_assert_eq!(hold.envelope.header.kind, Kind::Hold);
        let acceptance = Acceptance {
            intent_hash: hold.envelope.body::<Hold>()?.intent_hash,
            decision: Decision::Rejected,
            policy_eval_hash: Digest::of("{}"),
            policy_eval: Some(serde_json::json!({})),
            cost: None,
            reason: Some("approval-abandoned".to_owned()),
            message: Some(note.to_owned()),
            schema_changed: None,
        };
        self.record(&hold.envelope.header.trace_id, &acceptance, &[hold])
    }
}

/// Why a decision was not taken.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Undecided {
    /// There is nothing to decide.
    #[error("no call with that id is waiting: it may have been decided, or have run out of time")]
    NotWaiting,
    /// An agent tried to approve itself.
    #[error("a call cannot be allowed by the agent or the token that made it")]
    OwnCall,
    /// Nobody can see what they would allow.
    #[error("the call's arguments have been erased, so it can only be denied")]
    Erased,
}
