//! Requests that are no tool calls: who asks, and so what may be shown.
//!
//! The caller's side cannot know whether the tool's side has a policy, so it signs an intent for each such request, and
//! logs none. A tool's side with a policy needs that intent, and logs the reads.

use std::sync::Arc;

use nexus_evidence::body::Initiator;
use nexus_store::{Result, random};

use super::admission::may_log;
use super::{Committed, Notary, Request, unrecorded};
use crate::{Grant, Policy, Side};

impl Notary {
    /// As the caller's side: what to send with the request.
    pub fn introduce(&self, request: &Request, target: &str) -> Result<String, String> {
        let committed = Committed::new(request, random(), None)?;
        let draft = self.draft_intent(request, &committed, target.to_owned(), None).map_err(unrecorded)?;
        Ok(self.presentation(draft.envelope(), &committed))
    }

    /// The grant of whoever sent the request. It is empty if the policy gives them none.
    pub async fn grant_of(self: &Arc<Self>, request: Request, policy: Arc<Policy>) -> Result<Grant, String> {
        let notary = self.clone();
        let found = self.writer.write(move |tx| {
            let (initiator, credential) = match notary.presented(&request) {
                _ if notary.settings.side == Side::Both => {
                    (notary.initiator(&request.bearer), notary.caller_of(&request.bearer).credential.clone())
                }
                Ok((presented, intent))
                    if may_log(tx, &presented.intent)?.is_ok()
                        && notary.check_intent(tx, &presented.intent, &intent, Some(&policy))?.is_ok() =>
                {
                    (intent.initiator, presented.credential)
                }
                // Then only its token says who it is.
                _ => (Initiator { did: String::new(), name: None, vc_ref: None, attestation_ref: None }, None),
            };
            let granted = notary.grant(tx, &policy, &initiator, &request.bearer, credential.as_deref());
            Ok(granted.map(|granted| granted.grant).unwrap_or_default())
        });
        found.await.map_err(unrecorded)
    }
}
