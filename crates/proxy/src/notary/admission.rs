//! The tool's side: whether a call may reach the tool.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::body::{Acknowledgement, Execution, Intent, Kind};
use nexus_evidence::{Digest, Envelope, Invalid, Role, Version};
use nexus_store::{Logged, Result, Tx, random};

use super::ruling::{Application, Ruling};
use super::{Admission, Call, Committed, Held, Notary, Presented, Receipt, Request, rounds, unrecorded};
use crate::message::{self, Code};
use crate::policy::Refusal;
use crate::{Amount, Policy};

const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(5);
const LONGEST_LIFE: SignedDuration = SignedDuration::from_mins(5);

/// A call whose intent is in the log, and that is yet to be accepted or refused.
pub(crate) struct Pending {
    pub(super) logged: Logged,
    pub(super) intent: Intent,
    pub(super) request: Request,
    pub(super) credential: Option<String>,
    pub(super) subject: Digest,
    pub(super) is_later_round: bool,
}

impl Pending {
    pub(super) fn application(&self) -> Application<'_> {
        Application {
            logged: &self.logged,
            intent: &self.intent,
            request: &self.request,
            credential: self.credential.as_deref(),
            stated_cost: Amount(0),
            is_later_round: self.is_later_round,
            is_ours_to_run: true,
            wait: None,
        }
    }
}

impl Notary {
    /// As one sidecar: the intent is our own, so only the policy is left to check.
    pub(super) async fn ask_and_admit(self: &Arc<Self>, request: Request) -> Result<Admission, String> {
        let committed = Committed::new(&request, random(), None)?;
        self.log_policy(request.policy.as_deref()).await.map_err(unrecorded)?;
        let subject = rounds::subject(request.bearer.agent.as_deref().unwrap_or_default(), &request);
        let (earlier, notary) = (self.rounds.take(subject, &request), self.clone());
        let draft = self.draft_intent(&request, &committed, self.did.clone(), earlier.as_ref()).map_err(unrecorded)?;
        let ruled = self.writer.quick_write(move |tx| {
            let logged = tx.file(&draft, earlier.as_ref().as_slice())?;
            committed.keep(tx, &logged)?;
            let credential = notary.caller_of(&request.bearer).credential.clone();
            let is_later_round = earlier.is_some();
            let call = Pending { logged, intent: draft.body, request, credential, subject, is_later_round };
            let ruling = notary.rule(tx, &call.application(), None)?;
            notary.open(tx, call, ruling)
        });
        ruled.await.map_err(unrecorded)?
    }

    /// What the caller's side sent with a request, once trusted keys are found to have signed its intent.
    pub(super) fn presented(&self, request: &Request) -> Result<(Presented, Intent), Invalid> {
        let Some(json) = &request.presented else {
            return Err(Invalid("this server takes only calls with a signed intent".to_owned()));
        };
        let presented: Presented = serde_json::from_str(json)?;
        let intent = self.authenticate(&presented.intent, Version::Nexus)?;
        Ok((presented, intent))
    }

    /// As the tool's sidecar.
    pub(super) async fn admit(self: &Arc<Self>, request: Request) -> Result<Admission, String> {
        let untrusted = |fault: Invalid| message::error(Code::Untrusted, fault, None);
        let (Presented { intent: envelope, salt, inputs_salt, credential }, intent) =
            self.presented(&request).map_err(untrusted)?;
        let committed = Committed::new(&request, salt, inputs_salt)?;
        self.log_policy(request.policy.as_deref()).await.map_err(unrecorded)?;
        let subject = rounds::subject(&intent.initiator.did, &request);
        let earlier = intent
            .continues
            .and_then(|hash| self.rounds.take(subject, &request).filter(|round| round.envelope.hash == hash));
        let earlier = earlier.filter(|round| round.envelope.header.trace_id == envelope.header.trace_id);
        let notary = self.clone();
        let ruled = self.writer.quick_write(move |tx| {
            if let Err(fault) = may_log(tx, &envelope)? {
                return Ok(Err(untrusted(fault)));
            }
            let fault = notary.check_intent(tx, &envelope, &intent, request.policy.as_deref())?.err();
            let fault = fault.or_else(|| mismatch(&intent, &request, &committed));
            let logged = tx.append(envelope, earlier.as_ref().as_slice())?;
            if is_committed_to(&intent, &committed) {
                committed.keep(tx, &logged)?;
            }
            let call = Pending { logged, intent, request, credential, subject, is_later_round: earlier.is_some() };
            let ruling = notary.rule(tx, &call.application(), fault)?;
            notary.open(tx, call, ruling)
        });
        ruled.await.map_err(unrecorded)?
    }

    /// Notes that this process waits for the call's outcome, or for a person. A refusal becomes its `error` member.
    pub(super) fn open(&self, tx: &Tx, call: Pending, ruling: Ruling) -> Result<Result<Admission, String>> {
        match ruling {
            Ruling::Refused { acceptance, .. } => Ok(Err(Receipt::new(&call.logged, &acceptance, None).refusal())),
            Ruling::Held { hold } => {
                tx.open_call(&hold, &self.owner)?;
                Ok(Ok(Admission::Held(Box::new(Held { call, hold }))))
            }
            Ruling::Accepted { acceptance, reservation } => {
                tx.open_call(&acceptance, &self.owner)?;
                Ok(Ok(Admission::Accepted(Box::new(Call {
                    intent: call.logged,
                    acceptance: Some(acceptance),
                    reservation,
                    subject: call.subject,
                    is_read: call.request.is_read,
                }))))
            }
        }
    }

    /// The body of an envelope that trusted keys signed. Nothing is logged or used up before this holds.
    pub(super) fn authenticate<B: nexus_evidence::body::Body>(
        &self,
        envelope: &Envelope,
        version: Version,
    ) -> Result<B, Invalid> {
        let trust = self.settings.trust.keys();
        envelope.verify(|kid| trust.key(kid))?;
        match envelope.header.version == version {
            true => envelope.body(),
            false => Err(Invalid(format!("the {} is of another version than this route takes", envelope.header.kind))),
        }
    }

    /// Key against DID, target, expiry, nonce: in that order.
    pub(super) fn check_intent(
        &self,
        tx: &Tx,
        envelope: &Envelope,
        intent: &Intent,
        policy: Option<&Policy>,
    ) -> Result<Result<(), Refusal>> {
        let refuse = |reason, message: String| Ok(Err(Refusal(reason, message)));
        let (agent, party) = (&intent.initiator.did, envelope.signer().map_or("", |kid| kid.did()));
        let grant = policy.and_then(|policy| policy.grant(agent));
        let is_delegate = grant.is_some_and(|grant| grant.via.iter().any(|did| did == party));
        // Version 0.5 does not sign roles or signers, so there anyone could add their signature to an agent's.
        let is_countersigned = envelope.header.version == Version::Nexus && envelope.is_signed_by(Role::Agent, agent);
        if party != agent && !is_delegate && !is_countersigned {
            return refuse("wrong-key", format!("{party} may not sign for {agent}"));
        }

        let (name, target) = (self.settings.name.as_ref(), &intent.target);
        let is_named = name.is_some() && target.mcp_deployment_id.as_ref() == name;
        let is_for_us = match envelope.header.version {
            Version::Nexus => target.did == self.did && target.mcp_deployment_id.as_ref() == name,
            Version::V05 => is_named || name.is_none() && target.did == self.did,
        };
        if !is_for_us {
            let named = name.map_or("with no name".to_owned(), |name| format!("named `{name}`"));
            return refuse(
                "wrong-target",
                format!("the intent is for another server than this one, {} {named}", self.did),
            );
        }

        let (Ok(signed), Ok(expires)) =
            (envelope.header.timestamp.parse::<Timestamp>(), intent.expires_at.parse::<Timestamp>())
        else {
            return refuse("expired", "the intent's times cannot be read".to_owned());
        };
        if tx.now().duration_since(expires) > CLOCK_SKEW {
            return refuse("expired", format!("the intent expired at {}", intent.expires_at));
        } else if signed.duration_since(tx.now()) > CLOCK_SKEW || expires.duration_since(signed) > LONGEST_LIFE {
            return refuse(
                "bad-lifetime",
                format!("the intent is dated in the future, or lives longer than {LONGEST_LIFE:#}"),
            );
        }

        // The log remembers an intent for good, even if the clock is set back after its nonce has lapsed.
        let is_logged =
            tx.first_of(&envelope.header.trace_id)?.is_some_and(|first| first.envelope.hash == envelope.hash);
        if !tx.use_nonce(agent, &intent.payload.nonce, expires + CLOCK_SKEW)? || is_logged {
            return refuse("replay", "the intent has been used before".to_owned());
        }
        Ok(Ok(()))
    }

    /// Logs the caller's acknowledgement of an outcome. One that does not hold up is dropped.
    pub async fn acknowledged(&self, envelope: Envelope) {
        let Ok(Acknowledgement { execution_hash }) = self.authenticate(&envelope, Version::Nexus) else { return };
        let logged = self.writer.write(move |tx| {
            let trace = tx.trace(&envelope.header.trace_id)?;
            let execution = trace
                .iter()
                .find(|entry| entry.envelope.hash == execution_hash && entry.envelope.body::<Execution>().is_ok());
            let is_known = trace.iter().any(|entry| entry.envelope.body() == Ok(Acknowledgement { execution_hash }));
            match execution.filter(|_| !is_known) {
                Some(execution) if may_log(tx, &envelope)?.is_ok() => {
                    tx.append(envelope, &[&execution.clone().try_into()?]).map(drop)
                }
                _ => Ok(()),
            }
        });
        logged.await.unwrap_or_else(crate::warn);
    }
}

/// Whether another party's envelope may enter the log: its keys stand, and its trace is new or that party's own.
pub(super) fn may_log(tx: &Tx, envelope: &Envelope) -> Result<Result<(), Invalid>> {
    if let Some(revoked) = envelope.signatures.iter().find(|signature| tx.history().is_revoked(&signature.kid)) {
        return Ok(Err(Invalid(format!("{} was revoked", revoked.kid))));
    }
    let (trace_id, party) =
        (&envelope.header.trace_id, |envelope: &Envelope| envelope.signer().map(|kid| kid.did().to_owned()));
    let is_theirs = |first: nexus_evidence::Entry| {
        first.envelope.header.kind == Kind::Intent && party(&first.envelope) == party(envelope)
    };
    // The log keeps its own upkeep in traces of this form.
    let is_free = !trace_id.starts_with("urn:nexus:") && tx.first_of(trace_id)?.is_none_or(is_theirs);
    Ok(is_free.then_some(()).ok_or_else(|| Invalid(format!("the trace {trace_id} is not this caller's"))))
}

fn is_committed_to(intent: &Intent, committed: &Committed) -> bool {
    (intent.payload.args_hash, intent.payload.inputs_hash) == (committed.arguments.1, committed.inputs_hash())
}

/// How the real call differs from the one that was signed.
fn mismatch(intent: &Intent, request: &Request, committed: &Committed) -> Option<Refusal> {
    let schemas = intent.target.tool_schema_hash.as_ref().zip(request.schema);
    let is_same_tool = intent.target.tool_name == request.tool && intent.target.method.is_some() == request.is_read;
    if !is_same_tool || !is_committed_to(intent, committed) {
        Some(Refusal("arguments-differ", "the tool or the arguments are not those that the intent signs".to_owned()))
    } else if schemas.is_some_and(|(signed, real)| *signed != real.to_string()) {
        Some(Refusal(
            "schema-differs",
            "the tool's definition is not the one that the caller saw: list the tools again".to_owned(),
        ))
    } else {
        None
    }
}
