//! Admission for callers of version 0.5, which run the tool themselves and report how it went.

use std::sync::Arc;

use jiff::SignedDuration;
use nexus_evidence::body::{Acceptance, Decision, Execution, Intent, Kind};
use nexus_evidence::{Digest, Envelope, Invalid, Role, Version, json};
use nexus_store::{Error, Logged, Result};

use super::admission::may_log;
use super::ruling::{Application, Ruling};
use super::{Notary, Request};
use crate::Amount;
use crate::policy::Refusal;

/// After this, a call with no report ends as unknown. A later report is still logged.
const REPORT_WITHIN: SignedDuration = SignedDuration::from_hours(1);

/// A refusal as 0.5 gives it, with the signed one if the caller is known.
pub(crate) struct Rejection {
    pub code: i32,
    pub message: String,
    pub acceptance: Option<Envelope>,
}

impl From<Invalid> for Rejection {
    fn from(Invalid(message): Invalid) -> Self {
        Self { code: -32005, message, acceptance: None }
    }
}

impl Notary {
    /// Admits an intent. The tool is priced from `arguments`, if they are shown and are those that it signs.
    pub async fn accept_v05(
        self: &Arc<Self>,
        envelope: Envelope,
        stated_cost: Option<String>,
        arguments: Option<String>,
    ) -> Result<Result<Envelope, Rejection>> {
        let intent: Intent = match self.authenticate(&envelope, Version::V05) {
            Ok(intent) => intent,
            Err(fault) => return Ok(Err(fault.into())),
        };
        let differ = arguments
            .as_deref()
            .is_some_and(|shown| json::exact(shown).map(Digest::of) != Ok(intent.payload.args_hash));
        let is_shown = arguments.is_some();
        let stated_cost = stated_cost.map_or(Ok(Amount(0)), |cost| Amount::from_json(&cost));
        let request = Request { arguments: arguments.unwrap_or_default(), policy: self.policy(), ..Request::default() };
        self.log_policy(request.policy.as_deref()).await?;
        let notary = self.clone();
        let ruled = self.writer.write(move |tx| {
            if let Err(fault) = may_log(tx, &envelope)? {
                return Ok(Err(fault.into()));
            }
            let tool = &intent.target.tool_name;
            let policy = request.policy.as_deref();
            let pinned = policy.and_then(|policy| policy.pinned_schema(tool)).map(String::from);
            let fault = notary.check_intent(tx, &envelope, &intent, policy)?.err().or_else(|| match &stated_cost {
                _ if differ => {
                    Some(Refusal("arguments-differ", "the arguments are not those that the intent signs".to_owned()))
                }
                _ if pinned.is_some() && pinned != intent.target.tool_schema_hash => {
                    Some(Refusal("schema-changed", format!("`{tool}` is not as the policy pins it")))
                }
                // With none, a rule such as `!has(args.force)` would hold of any call.
                _ if !is_shown && policy.is_some_and(|policy| policy.has_rules_for(tool)) => {
                    Some(Refusal("rule-error", format!("a rule for `{tool}` needs `arguments` in the body")))
                }
                Err(fault) => Some(Refusal("bad-amount", format!("the stated cost {fault}"))),
                Ok(_) => None,
            });
            let logged = tx.append(envelope, &[])?;
            let call = Application {
                logged: &logged,
                intent: &intent,
                request: &request,
                credential: None,
                stated_cost: stated_cost.unwrap_or_default(),
                is_later_round: false,
                is_ours_to_run: false,
                wait: None,
            };
            let (acceptance, Refusal(reason, message)) = match notary.rule(tx, &call, fault)? {
                Ruling::Refused { acceptance, refusal } => (acceptance, refusal),
                Ruling::Accepted { acceptance, .. } => {
                    tx.open_call_until(&acceptance, tx.now() + REPORT_WITHIN)?;
                    return Ok(Ok(acceptance.envelope));
                }
                Ruling::Held { .. } => return Err(Error::Refused("a call of version 0.5 cannot wait".to_owned())),
            };
            let code = match reason {
                "wrong-key" => -32005,
                "expired" | "bad-lifetime" => -32004,
                "replay" => -32003,
                _ => -32002,
            };
            Ok(Err(Rejection { code, message, acceptance: Some(acceptance.envelope) }))
        });
        ruled.await
    }

    /// Countersigns and logs the report of a call that this caller had admitted. A report is taken once.
    pub async fn executed_v05(&self, envelope: Envelope) -> Result<Result<Envelope, Rejection>> {
        let execution: Execution = match self.authenticate(&envelope, Version::V05) {
            Ok(execution) => execution,
            Err(fault) => return Ok(Err(fault.into())),
        };
        let logged = self.writer.write(move |tx| {
            let refuse =
                |message: &str| Ok(Err(Rejection { code: -32002, message: message.to_owned(), acceptance: None }));
            if let Err(fault) = may_log(tx, &envelope)? {
                return Ok(Err(fault.into()));
            }
            let trace = tx.trace(&envelope.header.trace_id)?;
            let admits = |accepted: Acceptance| {
                (accepted.decision, accepted.intent_hash) == (Decision::Accepted, execution.intent_hash)
            };
            let admission = trace.iter().find(|entry| {
                Some(entry.envelope.hash) == execution.acceptance_hash
                    && entry.envelope.header.version == Version::V05
                    && entry.envelope.body().is_ok_and(admits)
            });
            let Some(acceptance) = admission.cloned().map(Logged::try_from).transpose()? else {
                return refuse("no such call was admitted");
            };
            let mut reports = trace.iter().map(|entry| &entry.envelope).filter(|earlier| {
                earlier.header.kind == Kind::Execution && earlier.signer() != acceptance.envelope.signer()
            });
            match reports.find(|earlier| {
                earlier.body::<Execution>().is_ok_and(|earlier| earlier.acceptance_hash == execution.acceptance_hash)
            }) {
                Some(earlier) if earlier.hash == envelope.hash => return Ok(Ok(earlier.clone())),
                Some(_) => return refuse("the call has another outcome already"),
                None => {}
            }
            let countersigned = match envelope.countersigned(Role::Proxy, tx.signer()) {
                Ok(countersigned) => countersigned,
                Err(fault) => return Ok(Err(fault.into())),
            };
            tx.close_call(&acceptance)?;
            Ok(Ok(tx.append(countersigned, &[&acceptance])?.envelope))
        });
        logged.await
    }
}
