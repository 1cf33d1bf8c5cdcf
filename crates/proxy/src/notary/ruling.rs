//! The policy's ruling on a call, and the signed acceptance or refusal that records it.

use nexus_evidence::body::{Acceptance, Decision, Intent};
use nexus_evidence::{Credential, Digest, Envelope, Role, json};
use nexus_store::{Logged, Reservation, Result, Tx};
use serde_json::{Value, json};

use super::Notary;
use crate::{Amount, Grant, Policy, Side};

/// Why a call is refused: a stable code, and a sentence.
pub(super) struct Refusal(pub &'static str, pub String);

/// A call whose intent is in the log.
pub(super) struct Application<'a> {
    pub logged: &'a Logged,
    pub intent: &'a Intent,
    /// The real arguments, as JSON text.
    pub arguments: &'a str,
    /// The hash of the tool's real definition. `None` if it was not listed.
    pub schema: Option<Digest>,
    pub credential: Option<&'a str>,
    /// A cost that the caller states. It can raise the price, and never lower it.
    pub stated_cost: Amount,
    /// An earlier round of the same call was charged.
    pub is_paid: bool,
    /// The tool runs behind this proxy, which so knows its definition.
    pub is_ours_to_run: bool,
}

pub(super) struct Ruling {
    pub acceptance: Logged,
    /// The code of the refusal, if it is one.
    pub refused: Option<Refusal>,
    pub reservation: Option<Reservation>,
}

/// What was looked at on the way to a ruling.
#[derive(Default)]
struct Record {
    eval: serde_json::Map<String, Value>,
    cost: Option<Amount>,
    schema_changed: bool,
    reservation: Option<Reservation>,
}

impl Notary {
    /// Applies the policy, unless `fault` has refused the call already, and logs the result.
    pub(super) fn rule(&self, tx: &mut Tx, call: &Application, fault: Option<Refusal>) -> Result<Ruling> {
        let (policy, tool) = (self.settings.policy.as_ref(), &call.intent.target.tool_name);
        let mut record = Record::default();
        record.eval.insert(
            "policy".to_owned(),
            policy.and_then(|policy| policy.hash).map_or(json!("none"), |hash| json!(hash)),
        );
        if let Some(schema) = call.schema {
            let pinned = policy.and_then(|policy| policy.pinned_schema(tool));
            record.schema_changed =
                pinned.or(tx.approved(&self.server, tool)?).is_some_and(|approved| approved != schema);
            record.eval.insert("tool_schema_hash".to_owned(), json!(schema));
        }
        let refused = match (fault, policy) {
            (None, Some(policy)) => self.apply(tx, policy, call, &mut record)?.err(),
            (fault, _) => fault,
        };
        let eval = Value::Object(record.eval);
        let acceptance = Acceptance {
            intent_hash: call.logged.envelope.hash,
            decision: if refused.is_some() { Decision::Rejected } else { Decision::Accepted },
            policy_eval_hash: Digest::of(json::exact(&eval.to_string()).map_err(nexus_evidence::Invalid::from)?),
            policy_eval: Some(eval),
            cost: record.cost.map(|cost| cost.to_string()),
            reason: refused.as_ref().map(|Refusal(reason, _)| (*reason).to_owned()),
            message: refused.as_ref().map(|Refusal(_, message)| message.chars().take(500).collect()),
            schema_changed: record.schema_changed.then_some(true),
        };
        let header = &call.logged.envelope.header;
        let signed =
            Envelope::sign(header.version, &header.trace_id, tx.now(), &acceptance, &[(Role::Proxy, tx.signer())])?;
        Ok(Ruling { acceptance: tx.append(signed, &[call.logged])?, refused, reservation: record.reservation })
    }

    /// The budget is reserved in the transaction that admits the call, so calls at the same time cannot share it.
    fn apply(&self, tx: &Tx, policy: &Policy, call: &Application, record: &mut Record) -> Result<Result<(), Refusal>> {
        let (agent, grant) = match self.grant(tx, policy, call) {
            Ok(granted) => granted,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let tool = &call.intent.target.tool_name;
        let spent = Amount(if grant.per_day.is_some() { tx.spent(&agent)? } else { 0 });
        // The record names the one tool, since a long list would make every receipt long.
        let applied =
            Grant { tools: grant.allows(tool).then(|| tool.clone()).into_iter().collect(), via: Vec::new(), ..grant };
        record.eval.extend([("agent".to_owned(), json!(agent)), ("grant".to_owned(), json!(applied))]);
        record.eval.extend(applied.per_day.map(|_| ("spent".to_owned(), json!(spent))));
        let checked = self.check(policy, &applied, call, spent, record);
        if let (Ok(()), Some(Amount(cost @ 1..)), Some(_)) = (&checked, record.cost, applied.per_day) {
            record.reservation = Some(tx.reserve(&agent, cost)?);
        }
        Ok(checked)
    }

    /// Whose budget the call is charged to, and what that agent may do.
    fn grant(&self, tx: &Tx, policy: &Policy, call: &Application) -> Result<(String, Grant), Refusal> {
        let initiator = &call.intent.initiator;
        // Another party may call its agent anything, so a name counts only where our own operator gave it.
        let name = initiator.name.as_ref().filter(|_| self.settings.side == Side::Both);
        let named = name
            .into_iter()
            .chain([&initiator.did])
            .find_map(|agent| Some((agent.clone(), policy.grant(agent)?.clone())));
        match (named, call.credential) {
            (Some(named), _) => Ok(named),
            (None, Some(token)) => {
                let grant = self.grant_in(token, tx, policy, call.intent);
                Ok((initiator.did.clone(), grant.map_err(|fault| Refusal("bad-credential", fault))?))
            }
            (None, None) => {
                let agent = name.unwrap_or(&initiator.did);
                let grant = policy
                    .default_grant()
                    .ok_or_else(|| Refusal("unknown-agent", format!("the policy has no entry for {agent}")))?;
                // A new name must not bring a new budget.
                Ok((initiator.did.clone(), grant.clone()))
            }
        }
    }

    fn grant_in(&self, token: &str, tx: &Tx, policy: &Policy, intent: &Intent) -> Result<Grant, String> {
        let trust = self.settings.trust.keys();
        let credential = Credential::verify(token, tx.now(), |kid| tx.history().key_at(kid, u64::MAX, &trust))
            .map_err(|fault| fault.0)?;
        if !policy.issuers.contains(&credential.issuer) {
            Err(format!("{} is not among the policy's issuers", credential.issuer))
        } else if credential.subject != intent.initiator.did
            || intent.initiator.vc_ref != Some(Credential::reference(token))
        {
            Err("the credential is not this agent's".to_owned())
        } else {
            serde_json::from_value(Value::Object(credential.grant))
                .map_err(|cause| format!("the credential's grant: {cause}"))
        }
    }

    fn check(
        &self,
        policy: &Policy,
        grant: &Grant,
        call: &Application,
        spent: Amount,
        record: &mut Record,
    ) -> Result<(), Refusal> {
        let Intent { initiator, target, payload, .. } = call.intent;
        let tool = &target.tool_name;
        let refuse_if = |is_so: bool, reason, message: &dyn Fn() -> String| {
            if is_so { Err(Refusal(reason, message())) } else { Ok(()) }
        };
        refuse_if(!grant.allows(tool), "forbidden-tool", &|| format!("this agent may not call `{tool}`"))?;
        refuse_if(call.is_ours_to_run && call.schema.is_none(), "unlisted-tool", &|| {
            format!("the server does not list `{tool}`")
        })?;
        refuse_if(record.schema_changed, "schema-changed", &|| {
            format!("`{tool}` has changed since it was approved (see `nexus tool list`)")
        })?;
        let price = policy
            .price(grant, tool, call.arguments)
            .map_err(|fault| Refusal("bad-amount", fault))?
            .max(call.stated_cost);
        let cost = *record.cost.insert(if call.is_paid { Amount(0) } else { price });

        let agreed = payload.max_cost.as_deref().map(str::parse::<Amount>).transpose();
        let agreed = agreed.map_err(|fault| Refusal("bad-amount", format!("the caller's highest price {fault}")))?;
        let exceeds = |amount: Amount, cap: Option<Amount>| cap.filter(|&cap| amount > cap);
        if let Some(cap) = exceeds(price, agreed) {
            Err(Refusal("over-max-cost", format!("the call costs {price}, and the caller agreed to {cap}")))
        } else if let Some(cap) = exceeds(price, grant.per_call) {
            Err(Refusal("over-call-cap", format!("the call costs {price}, and the cap for one call is {cap}")))
        } else if let Some(cap) = exceeds(price, grant.countersign_above)
            .filter(|_| !call.logged.envelope.is_signed_by(Role::Agent, &initiator.did))
        {
            Err(Refusal(
                "needs-countersignature",
                format!("the call costs {price}, and above {cap} the agent must sign too"),
            ))
        } else if let Some(cap) = exceeds(Amount(spent.0.saturating_add(cost.0)), grant.per_day).filter(|_| cost.0 > 0)
        {
            Err(Refusal(
                "over-budget",
                format!("the call costs {cost}, and {spent} of the day's budget of {cap} is spent"),
            ))
        } else {
            Ok(())
        }
    }
}
