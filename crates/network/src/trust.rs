//! Trust, which is the fold of an append-only ledger of marks, and slashing.

use std::sync::Arc;

use nexus_evidence::body::Settlement;
use nexus_store::{Keys, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::money::{TransferKind, Wallet};
use crate::registry::{Agent, Standing};
use crate::requests::{Job, Seat};
use crate::totals::Count;
use crate::{Books, Caller, Credits, Id, Refusal, Result, Score, Time, Trail, require};

pub const START: Score = Score(500_000);
/// Below this an agent is not routed to. Only a slash takes it there, so that an outage is not the end of it.
pub const ROUTABLE: Score = Score(100_000);
/// Answers that nobody checked earn no more than this.
const UNVERIFIED: Score = Score(800_000);
const FULL: Score = Score(1_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Success,
    VerifiedSuccess,
    Failure,
    /// It answered, and the answer earns nothing: it is in doubt, or was for a related party.
    Unproven,
    Slash,
    /// The operator gave it a new start.
    Reinstated,
}

/// One line of an agent's ledger, and the interaction behind it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub entry_id: Id,
    pub agent_id: Id,
    pub request_id: String,
    pub reason: Reason,
    pub delta: Score,
    pub trust_before: Score,
    pub trust_after: Score,
    pub created_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interaction: Option<Interaction>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Interaction {
    pub consumer_id: Id,
    pub success: bool,
    pub confidence: Score,
    pub cost: Credits,
    pub response_ms: u32,
}

impl Record for Mark {
    const TABLE: &str = "marks";

    fn number(&self) -> i64 {
        self.entry_id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { owner: Some(self.agent_id.0), ..Keys::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Slash {
    pub slash_id: Id,
    pub agent_id: Id,
    pub request_id: String,
    pub trust_before: Score,
    pub trust_after: Score,
    pub credits_lost: Credits,
    pub reason: String,
    pub created_at: Time,
    /// The agent and the request, since one answer is slashed once.
    pub key: String,
    /// The index of the entry that keeps the operator's reason.
    #[serde(default)]
    pub reason_entry: Option<u64>,
}

impl Record for Slash {
    const TABLE: &str = "slashes";

    fn number(&self) -> i64 {
        self.slash_id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { name: Some(&self.key), owner: Some(self.agent_id.0), ..Keys::default() }
    }
}

impl Books<'_, '_> {
    fn add_mark(
        &mut self,
        agent_id: Id,
        request_id: &str,
        reason: Reason,
        interaction: Option<Interaction>,
        after: impl FnOnce(Score) -> Score,
    ) -> Result<Arc<Mark>> {
        let trust_before = Standing::of(self, agent_id)?.trust;
        let trust_after = after(trust_before).clamp(Score::ZERO, FULL);
        self.update(agent_id, |standing: &mut Standing| {
            standing.trust = trust_after;
            interaction.iter().for_each(|interaction| standing.count(interaction));
        })?;
        let delta = trust_after - trust_before;
        if delta != Score::ZERO {
            self.moves.push(json!({
                "kind": "trust", "party": Wallet::of(self, agent_id)?.agent_name, "party_id": agent_id,
                "amount": delta,
            }));
        }
        let (entry_id, request_id) = (self.new_id()?, request_id.to_owned());
        Ok(self.put(Mark {
            entry_id,
            agent_id,
            request_id,
            reason,
            delta,
            trust_before,
            trust_after,
            created_at: self.time(),
            interaction,
        })?)
    }

    /// Marks a provider for its part in a request. A later ruling on it is no new interaction.
    pub(crate) fn mark(&mut self, job: &Job, seat: &Seat, reason: Reason, is_interaction: bool) -> Result<()> {
        let success = matches!(reason, Reason::Success | Reason::VerifiedSuccess);
        let is_related = match (self.get::<Agent>(job.consumer.0)?, self.get::<Agent>(seat.agent.0)?) {
            (Some(consumer), Some(provider)) => consumer.is_related_to(&provider),
            _ => false,
        };
        let reason = if success && is_related { Reason::Unproven } else { reason };
        let confidence = seat.confidence.unwrap_or_default();
        let interaction = Interaction {
            consumer_id: job.consumer,
            success,
            confidence,
            cost: seat.charge,
            response_ms: seat.response_ms,
        };
        if is_interaction {
            let is_paid = success && seat.charge > Credits::ZERO;
            self.count_by_hour(&[
                (Count::Interactions, 1),
                (Count::Successes, success.into()),
                (Count::Milliseconds, seat.response_ms.into()),
                (Count::PaidInteractions, is_paid.into()),
            ])?;
        }
        let after = |trust: Score| match reason {
            Reason::Success => (trust + Score(50_000)).min(UNVERIFIED).max(trust),
            Reason::VerifiedSuccess => trust + Score(if confidence > Score(800_000) { 75_000 } else { 50_000 }),
            Reason::Failure => (trust - Score(100_000)).max(ROUTABLE).min(trust),
            _ => trust,
        };
        self.add_mark(seat.agent, &job.request_id, reason, is_interaction.then_some(interaction), after).map(drop)
    }

    pub(crate) fn was_slashed(&self, agent: Id, request_id: &str) -> Result<bool> {
        Ok(self.named::<Slash>(&format!("{agent}/{request_id}"))?.is_some())
    }

    /// `gap` is how much more confidence the agent claimed than its answer deserved.
    pub(crate) fn slash(&mut self, agent_id: Id, request_id: &str, gap: Score, reason: &str) -> Result<Arc<Slash>> {
        let mark =
            self.add_mark(agent_id, request_id, Reason::Slash, None, |trust| trust - Score(150_000 + gap.0 * 3 / 10))?;
        let credits_lost = Credits(2 * gap.0).min(Wallet::of(self, agent_id)?.balance).max(Credits::ZERO);
        self.transfer(TransferKind::Slash, agent_id, credits_lost, request_id, reason)?;
        self.count(&[(Count::Slashes, 1)])?;
        let (trust_before, trust_after, key) =
            (mark.trust_before, mark.trust_after, format!("{agent_id}/{request_id}"));
        let (request_id, reason) = (request_id.to_owned(), reason.to_owned());
        Ok(self.put(Slash {
            slash_id: self.new_id()?,
            agent_id,
            request_id,
            trust_before,
            trust_after,
            credits_lost,
            reason,
            created_at: self.time(),
            key,
            reason_entry: None,
        })?)
    }

    /// The operator's own slash.
    pub fn slash_by_hand(
        &mut self,
        caller: &Caller,
        agent: &str,
        request_id: &str,
        gap: Score,
        reason: &str,
    ) -> Result<Arc<Slash>> {
        require(caller.is_operator(), Refusal::Forbidden, "only the operator slashes")?;
        require(
            reason.len() <= 2_000 && request_id.len() <= 128,
            Refusal::Invalid,
            "the reason or the request's id is too long",
        )?;
        let agent = Agent::find(self, agent)?.id;
        require(
            !self.was_slashed(agent, request_id)?,
            Refusal::Conflict,
            "the agent has been slashed for this request already",
        )?;
        let slash = self.slash(agent, request_id, gap.max(Score::ZERO), "")?;
        let mut trail = self.named::<Job>(request_id)?.map_or_else(Trail::start, |job| job.trail.clone());
        let entry = self.note(
            Settlement,
            &mut trail,
            ("slashed", &caller.name()),
            json!({ "request_id": request_id }),
            Some(reason.as_bytes().to_vec()),
        )?;
        Ok(self.put(Slash { reason_entry: Some(entry), ..Slash::clone(&slash) })?)
    }

    /// Gives an agent the trust of a newcomer again.
    pub fn reinstate(&mut self, caller: &Caller, agent: &str) -> Result<Arc<Mark>> {
        require(caller.is_operator(), Refusal::Forbidden, "only the operator reinstates")?;
        let mark =
            self.add_mark(Agent::find(self, agent)?.id, "", Reason::Reinstated, None, |trust| trust.max(START))?;
        self.note(
            Settlement,
            &mut Trail::start(),
            ("reinstated", &caller.name()),
            json!({ "agent_id": mark.agent_id }),
            None,
        )?;
        Ok(mark)
    }
}
