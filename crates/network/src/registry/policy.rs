//! The rules that bind every route, and the facts about agents that they rest on.

use std::sync::Arc;

use nexus_store::{Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Agent, Capability};
use crate::books::to_json;
use crate::{Books, Caller, Credits, Id, Refusal, Result, Score, Time, find, not_found, require};

const POLICIES: usize = 1_000;
const CLAIMS: usize = 64;
const BYTES: usize = 8 << 10;

/// An unknown rule is refused, since passing over it would allow what it forbids.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub require_region: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub require_jurisdiction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub require_country: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_trust: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_price: Option<Credits>,
    /// Each needs a claim whose value is true, which the operator has verified, and which has not expired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub require_compliance: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Locality {
    pub agent_id: Id,
    pub region: String,
    pub jurisdiction: String,
    pub datacenter: String,
    pub country_code: String,
    /// The operator set it. A policy does not take an agent's own word.
    pub verified: bool,
    pub updated_at: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub claim_id: Id,
    pub agent_id: Id,
    pub claim_type: String,
    pub claim_value: String,
    pub description: String,
    pub expires_at: Option<Time>,
    /// The hash of the signed entry that states the claim.
    pub attestation: String,
    /// 1 once the operator has verified it.
    pub verified: u8,
    pub created_at: Time,
    /// The index of the entry that keeps the description.
    #[serde(default)]
    pub description_entry: Option<u64>,
}

impl Claim {
    fn is_true(&self) -> bool {
        ["true", "yes", "1"].contains(&&*self.claim_value.trim().to_lowercase())
    }
}

impl Rules {
    /// The first rule that bars this offer.
    pub(crate) fn bars(&self, agent: &Agent, capability: &Capability, trust: Score, now: Time) -> Option<String> {
        let place = agent.locality.as_ref().filter(|locality| locality.verified);
        let lacks = |wanted: &Option<String>, has: &dyn Fn(&Locality, &str) -> bool| {
            wanted.as_deref().filter(|wanted| !place.is_some_and(|place| has(place, wanted))).map(str::to_owned)
        };
        let holds = |kind: &str| {
            let latest = agent.claims.iter().rfind(|claim| claim.claim_type == kind);
            latest.is_some_and(|claim| {
                claim.verified == 1 && claim.is_true() && claim.expires_at.is_none_or(|end| end > now)
            })
        };
        let place = lacks(&self.require_region, &|place, region| {
            [region, "global"].iter().any(|region| place.region.eq_ignore_ascii_case(region))
        })
        .or_else(|| lacks(&self.require_jurisdiction, &|place, wanted| place.jurisdiction.eq_ignore_ascii_case(wanted)))
        .or_else(|| lacks(&self.require_country, &|place, wanted| place.country_code.eq_ignore_ascii_case(wanted)));
        place
            .map(|place| format!("not known to be in {place}"))
            .or_else(|| self.min_trust.filter(|least| trust < *least).map(|least| format!("trust below {least}")))
            .or_else(|| {
                self.max_price
                    .filter(|most| capability.price_per_request > *most)
                    .map(|most| format!("price above {most}"))
            })
            .or_else(|| {
                self.require_compliance
                    .iter()
                    .find(|kind| !holds(kind))
                    .map(|kind| format!("no valid, verified claim of {kind}"))
            })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Policy {
    pub policy_id: Id,
    pub name: String,
    pub description: String,
    pub rules: Rules,
    pub enabled: u8,
    pub priority: i32,
    pub created_at: Time,
    pub updated_at: Time,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub is_removed: bool,
}

impl Record for Policy {
    const TABLE: &str = "policies";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.policy_id.0
    }
}

impl Policy {
    /// The highest priority first.
    pub fn all(log: &Log) -> Result<Vec<Arc<Self>>> {
        let mut all: Vec<_> = log.all::<Self>()?.into_iter().filter(|policy| !policy.is_removed).collect();
        all.sort_by_key(|policy| std::cmp::Reverse(policy.priority));
        Ok(all)
    }

    pub fn find(log: &Log, id: &str) -> Result<Arc<Self>> {
        Some(find::<Self>(log, id, "policy")?).filter(|policy| !policy.is_removed).ok_or_else(|| not_found("policy"))
    }
}

fn check_size(value: &impl Serialize) -> Result<()> {
    require(to_json(value)?.len() <= BYTES, Refusal::Invalid, "it is larger than the limit of 8 KiB")
}

impl Books<'_, '_> {
    pub fn set_locality(&mut self, caller: &Caller, agent: &str, given: Locality) -> Result<Locality> {
        let agent = self.own_agent(caller, agent)?;
        check_size(&given)?;
        let locality =
            Locality { agent_id: agent.id, verified: caller.is_operator(), updated_at: self.time(), ..given };
        self.put(Agent { locality: Some(locality.clone()), ..Agent::clone(&agent) })?;
        self.register_step(
            "locality_set",
            caller,
            &agent.name,
            json!({ "agent_id": agent.id, "region": locality.region }),
        )?;
        Ok(locality)
    }

    pub fn add_claim(&mut self, caller: &Caller, agent: &str, given: Claim) -> Result<Claim> {
        let mut agent = Agent::clone(&*self.own_agent(caller, agent)?);
        check_size(&given)?;
        require(agent.claims.len() < CLAIMS, Refusal::TooMany, format!("an agent has at most {CLAIMS} claims"))?;
        let facts = json!({
            "agent_id": agent.id, "claim_type": given.claim_type, "is_true": given.is_true(),
            "expires_at": given.expires_at, "note": agent.name,
        });
        let mut trail = crate::Trail::start();
        let entry = self.note(
            nexus_evidence::body::Registration,
            &mut trail,
            ("compliance_claim_added", &caller.name()),
            facts,
            Some(given.description.clone().into_bytes()),
        )?;
        let attestation = self.tx.last_leaf(&trail)?.map(String::from).unwrap_or_default();
        let claim = Claim {
            claim_id: self.new_id()?,
            agent_id: agent.id,
            attestation,
            verified: 0,
            description: String::new(),
            description_entry: Some(entry),
            created_at: self.time(),
            ..given
        };
        agent.claims.push(claim.clone());
        self.put(agent)?;
        Ok(claim)
    }

    pub fn verify_claim(&mut self, caller: &Caller, id: &str) -> Result<Id> {
        let has_claim = |agent: &Arc<Agent>| {
            Some((agent.id, agent.claims.iter().position(|claim| claim.claim_id.to_string() == id)?))
        };
        let (agent, at) = Agent::all(self)?.iter().find_map(has_claim).ok_or_else(|| not_found("claim"))?;
        let agent = self.update(agent, |agent: &mut Agent| agent.claims[at].verified = 1)?;
        self.register_step(
            "compliance_claim_verified",
            caller,
            &agent.name,
            json!({ "agent_id": agent.id, "claim_type": agent.claims[at].claim_type }),
        )?;
        Ok(agent.claims[at].claim_id)
    }

    pub fn add_policy(
        &mut self,
        caller: &Caller,
        (name, description): (String, String),
        rules: Rules,
        priority: i32,
    ) -> Result<Arc<Policy>> {
        let (all, now) = (Policy::all(self)?, self.time());
        require(
            all.iter().all(|policy| policy.name != name),
            Refusal::Conflict,
            format!("there is a policy named `{name}`"),
        )?;
        require(all.len() < POLICIES, Refusal::TooMany, format!("a project has at most {POLICIES} policies"))?;
        check_size(&(&name, &description, &rules))?;
        let policy = Policy {
            policy_id: self.new_id()?,
            name,
            description,
            rules,
            enabled: 1,
            priority,
            created_at: now,
            updated_at: now,
            is_removed: false,
        };
        self.register_step(
            "policy_created",
            caller,
            &policy.name,
            json!({ "policy_id": policy.policy_id, "rules": policy.rules }),
        )?;
        Ok(self.put(policy)?)
    }

    /// Switches a policy on or off, or removes it.
    pub fn change_policy(&mut self, caller: &Caller, id: &str, is_removed: bool) -> Result<Arc<Policy>> {
        let old = Policy::find(self, id)?;
        let policy = self.put(Policy {
            enabled: u8::from(old.enabled == 0 && !is_removed),
            is_removed,
            updated_at: self.time(),
            ..Policy::clone(&old)
        })?;
        let step = if is_removed { "policy_deleted" } else { "policy_toggled" };
        self.register_step(
            step,
            caller,
            &policy.name,
            json!({ "policy_id": policy.policy_id, "enabled": policy.enabled }),
        )?;
        Ok(policy)
    }
}
