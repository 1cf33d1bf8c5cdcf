//! The policy's ruling on a call, and the signed acceptance, refusal or hold that records it.

use nexus_evidence::body::{Acceptance, Consent, Decision, Hold, Initiator, Intent};
use nexus_evidence::{Credential, Digest, Envelope, Role, json, spell_time};
use nexus_store::{Logged, Reservation, Result, Tx};
use serde_json::{Map, Value, json};

use super::{Bearer, Notary, Request};
use crate::policy::{ANY, Proposal, Refusal};
use crate::{Amount, Grant, Policy, Side};

const MESSAGE_CHARACTERS: usize = 500;

/// A call whose intent is in the log.
pub(super) struct Application<'a> {
    pub logged: &'a Logged,
    pub intent: &'a Intent,
    /// The call as it really is.
    pub request: &'a Request,
    pub credential: Option<&'a str>,
    /// A cost that the caller states. It can raise the price, and never lower it.
    pub stated_cost: Amount,
    /// An earlier round of the same call was charged.
    pub is_later_round: bool,
    /// The tool runs behind this proxy, which so knows its definition and can make the call wait.
    pub is_ours_to_run: bool,
    /// The entry that held the call, and a person's decision if there is one.
    pub wait: Option<(&'a Logged, Option<&'a Logged>)>,
}

pub(super) enum Ruling {
    Accepted { acceptance: Logged, reservation: Option<Reservation> },
    Refused { acceptance: Logged, refusal: Refusal },
    Held { hold: Logged },
}

/// What was looked at on the way to a ruling.
#[derive(Default)]
struct Record {
    eval: Map<String, Value>,
    cost: Option<Amount>,
    schema_changed: bool,
}

impl Record {
    fn note(&mut self, key: &str, value: Value) {
        self.eval.insert(key.to_owned(), value);
    }
}

enum Step {
    Accept(Option<Reservation>),
    Refuse(Refusal),
    /// For this reason.
    Hold(String),
}

/// An agent's grant, and whose budget its calls are charged to.
pub(super) struct Granted {
    agent: String,
    pub grant: Grant,
    /// It has no entry of its own.
    is_default: bool,
}

impl Notary {
    /// Applies the policy, unless `fault` has refused the call already, and logs the result.
    pub(super) fn rule(&self, tx: &mut Tx, call: &Application, fault: Option<Refusal>) -> Result<Ruling> {
        let Request { policy, schema, bearer, .. } = call.request;
        let tool = &call.intent.target.tool_name;
        let mut record = Record::default();
        record.note("policy", policy.as_ref().map_or(json!("none"), |policy| json!(policy.hash())));
        if let Some(agent) = &bearer.agent {
            record.note("caller", json!(agent));
        }
        if let Some(schema) = *schema {
            let pinned = policy.as_ref().and_then(|policy| policy.pinned_schema(tool));
            record.schema_changed =
                pinned.or(tx.approved(&self.server, tool)?).is_some_and(|approved| approved != schema);
            record.note("tool_schema_hash", json!(schema));
        }
        let step = match (fault, policy) {
            (Some(fault), _) => Step::Refuse(fault),
            (None, Some(policy)) => self.apply(tx, policy, call, &mut record)?,
            (None, None) => Step::Accept(None),
        };
        match step {
            Step::Accept(reservation) => {
                Ok(Ruling::Accepted { acceptance: sign_acceptance(tx, call, record, None)?, reservation })
            }
            Step::Refuse(refusal) => {
                Ok(Ruling::Refused { acceptance: sign_acceptance(tx, call, record, Some(&refusal))?, refusal })
            }
            Step::Hold(why) => {
                let wait = policy.as_ref().map(|policy| policy.approval_time()).unwrap_or_default();
                let hold = Hold {
                    intent_hash: call.logged.envelope.hash,
                    why,
                    expires_at: spell_time(tx.now() + wait),
                    cost: record.cost.map(|cost| cost.to_string()),
                    token: bearer.token_id.clone(),
                };
                Ok(Ruling::Held { hold: tx.record(&call.logged.envelope.header.trace_id, &hold, &[call.logged])? })
            }
        }
    }

    /// The budget is reserved in the transaction that admits the call, so calls at the same time cannot share it.
    fn apply(&self, tx: &Tx, policy: &Policy, call: &Application, record: &mut Record) -> Result<Step> {
        let (request, Intent { initiator, target, payload, .. }) = (call.request, call.intent);
        let Granted { agent, grant, is_default } =
            match self.grant(tx, policy, initiator, &request.bearer, call.credential) {
                Ok(granted) => granted,
                Err(refusal) => return Ok(Step::Refuse(refusal)),
            };
        let spent = Amount(if grant.per_day.is_some() { tx.spent(&agent)? } else { 0 });
        record.note("agent", json!(agent));
        record.note("grant", json!(grant.for_tool(&target.tool_name)));
        if is_default {
            record.note("entry", json!(ANY));
        }
        if grant.per_day.is_some() {
            record.note("spent", json!(spent));
        }

        let proposal = Proposal {
            tool: &target.tool_name,
            is_read: request.is_read,
            arguments: &request.arguments,
            stated_cost: call.stated_cost,
            max_cost: payload.max_cost.as_deref(),
            is_later_round: call.is_later_round,
            is_countersigned: call.logged.envelope.is_signed_by(Role::Agent, &initiator.did),
            spent,
            is_unlisted: call.is_ours_to_run && request.schema.is_none(),
            has_changed: record.schema_changed,
            absent_tools: &request.absent_tools,
        };
        let permit = match policy.judge(&grant, &proposal, &mut record.cost) {
            Ok(permit) => permit,
            Err(refusal) => return Ok(Step::Refuse(refusal)),
        };
        match (call.wait, permit.needs_person) {
            (Some((hold, Some(consent))), _) => {
                let approved: Option<Amount> = hold.envelope.body::<Hold>()?.cost.and_then(|cost| cost.parse().ok());
                if permit.cost > approved.unwrap_or_default() {
                    let message = format!("the price rose to {} while the call waited", permit.cost);
                    return Ok(Step::Refuse(Refusal("approval-stale", message)));
                }
                record.note("approval", json!(consent.envelope.hash));
                record.note("approved_by", json!(consent.envelope.body::<Consent>()?.person));
            }
            (_, Some(why)) if call.is_ours_to_run => return Ok(Step::Hold(why)),
            (_, Some(why)) => {
                let message = format!("the call needs a person, since {why}, and a caller of version 0.5 cannot wait");
                return Ok(Step::Refuse(Refusal("needs-approval", message)));
            }
            (_, None) => {}
        }
        let is_budgeted = grant.per_day.is_some() && permit.cost.0 > 0;
        Ok(Step::Accept(if is_budgeted { Some(tx.reserve(&agent, permit.cost.0)?) } else { None }))
    }

    pub(super) fn grant(
        &self,
        tx: &Tx,
        policy: &Policy,
        initiator: &Initiator,
        bearer: &Bearer,
        credential: Option<&str>,
    ) -> Result<Granted, Refusal> {
        // Another party may call its agent anything, so a name counts only where our own operator gave it.
        let name = initiator.name.as_deref().filter(|_| self.settings.side == Side::Both);
        if let Some((agent, grant)) = policy.entry_of([name, Some(&initiator.did), bearer.agent.as_deref()]) {
            return Ok(Granted { agent: agent.to_owned(), grant: grant.clone(), is_default: false });
        }
        if let Some(token) = credential {
            let grant =
                self.grant_in(token, tx, policy, initiator).map_err(|fault| Refusal("bad-credential", fault))?;
            return Ok(Granted { agent: initiator.did.clone(), grant, is_default: false });
        }
        let Some(grant) = policy.default_grant() else {
            let agent = name.or(bearer.agent.as_deref()).unwrap_or(&initiator.did);
            return Err(Refusal("unknown-agent", format!("the policy has no entry for {agent}")));
        };
        // A new `--agent` must not bring a new budget. A new token is the operator's own doing.
        let agent = bearer.agent.as_ref().unwrap_or(&initiator.did).clone();
        Ok(Granted { agent, grant: grant.clone(), is_default: true })
    }

    fn grant_in(&self, token: &str, tx: &Tx, policy: &Policy, initiator: &Initiator) -> Result<Grant, String> {
        let trust = self.settings.trust.keys();
        let credential = Credential::verify(token, tx.now(), |kid| tx.history().key_at(kid, u64::MAX, &trust))
            .map_err(|fault| fault.0)?;
        if !policy.issuers.contains(&credential.issuer) {
            Err(format!("{} is not among the policy's issuers", credential.issuer))
        } else if credential.subject != initiator.did || initiator.vc_ref != Some(Credential::reference(token)) {
            Err("the credential is not this agent's".to_owned())
        } else {
            serde_json::from_value(Value::Object(credential.grant))
                .map_err(|cause| format!("the credential's grant: {cause}"))
        }
    }
}

fn sign_acceptance(tx: &mut Tx, call: &Application, record: Record, refusal: Option<&Refusal>) -> Result<Logged> {
    let eval = Value::Object(record.eval);
    let acceptance = Acceptance {
        intent_hash: call.logged.envelope.hash,
        decision: if refusal.is_some() { Decision::Rejected } else { Decision::Accepted },
        policy_eval_hash: Digest::of(json::exact(&eval.to_string()).map_err(nexus_evidence::Invalid::from)?),
        policy_eval: Some(eval),
        cost: record.cost.map(|cost| cost.to_string()),
        reason: refusal.map(|Refusal(reason, _)| (*reason).to_owned()),
        message: refusal.map(|Refusal(_, message)| message.chars().take(MESSAGE_CHARACTERS).collect()),
        schema_changed: record.schema_changed.then_some(true),
    };
    let header = &call.logged.envelope.header;
    let signed =
        Envelope::sign(header.version, &header.trace_id, tx.now(), &acceptance, &[(Role::Proxy, tx.signer())])?;
    let parent = match call.wait {
        Some((hold, consent)) => consent.unwrap_or(hold),
        None => call.logged,
    };
    tx.append(signed, &[parent])
}
