//! A call that waits for a person. The decision comes through the log, so any process can make it.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use nexus_evidence::body::{Consent, Decision, Hold, Status};
use nexus_store::{Logged, hold_id};

use super::admission::Pending;
use super::ruling::Application;
use super::{Admission, Call, Notary, unrecorded};
use crate::message::{self, Code};
use crate::policy::Refusal;
use crate::warn;

const POLL: Duration = Duration::from_millis(100);

/// A call that waits for a person.
pub(crate) struct Held {
    pub(super) call: Pending,
    pub hold: Logged,
}

impl Held {
    /// What to tell the client and the operator.
    pub fn notice(&self) -> String {
        format!("`{}` waits for a person's approval, as {}", self.call.request.tool, hold_id(&self.hold))
    }
}

impl Notary {
    /// Returns once a person has decided, or the time is up.
    pub async fn wait_for_decision(&self, hold: &Logged) {
        let expiry = hold.envelope.body::<Hold>().ok().and_then(|hold| hold.expires_at.parse().ok());
        while Timestamp::now() < expiry.unwrap_or(Timestamp::MIN) {
            tokio::time::sleep(POLL).await;
            let hold = hold.clone();
            if let Ok(Some(_)) = self.writer.quick_read(move |log| log.consent_to(&hold)).await {
                return;
            }
        }
    }

    /// Accepts or refuses a held call. The policy, its rules and the budget are checked again as they are now.
    pub async fn conclude(self: &Arc<Self>, Held { mut call, hold }: Held) -> Result<Call, String> {
        call.request.policy = self.policy();
        self.log_policy(call.request.policy.as_deref()).await.map_err(unrecorded)?;
        let notary = self.clone();
        let ruled = self.writer.write(move |tx| {
            // An approval is good once: whoever closes the hold has the call.
            if !tx.close_call(&hold)? {
                return Ok(Err(message::error(Code::NoOutcome, "the call no longer waits for approval", None)));
            }
            let consent = tx.consent_to(&hold)?;
            let is_revoked = match &call.request.bearer.token_id {
                Some(id) => !tx.tokens()?.iter().any(|token| token.id == *id),
                None => false,
            };
            let fault = match consent.as_ref().map(|consent| consent.envelope.body()).transpose()? {
                Some(Consent { decision: Decision::Accepted, .. }) if is_revoked => {
                    Some(Refusal("approval-stale", "the caller's token was revoked while the call waited".to_owned()))
                }
                Some(Consent { decision: Decision::Accepted, .. }) => None,
                Some(Consent { person, .. }) => Some(Refusal("approval-denied", format!("{person} denied the call"))),
                None => Some(Refusal("approval-timeout", "nobody approved the call in time".to_owned())),
            };
            let application = Application { wait: Some((&hold, consent.as_ref())), ..call.application() };
            let ruling = notary.rule(tx, &application, fault)?;
            notary.open(tx, call, ruling)
        });
        match ruled.await.map_err(unrecorded)?? {
            Admission::Accepted(call) => Ok(*call),
            Admission::Held(_) => Err(message::error(Code::NoOutcome, "the call was held twice", None)),
        }
    }

    /// Refuses a held call that nobody waits for any more.
    pub async fn abandon_hold(&self, hold: Logged, note: String) {
        let ended = self.writer.write(move |tx| tx.end_call(&hold, Status::NotDelivered, &note).map(drop));
        ended.await.unwrap_or_else(warn);
    }
}
