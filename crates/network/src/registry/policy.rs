//! The rules that bind every route, and the facts about agents that they rest on.

use std::sync::Arc;

use nexus_store::{Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capability::{PRIVACY_TIERS, check_word, privacy_rank};
use super::enrolment::own_agent;
use super::{Agent, Capability};
use crate::event::{AgentChange, PolicyChange, RegistryEvent};
use crate::{
    Command, Credits, Decided, Id, Refusal, Result, Score, State, Time, find, is_default, not_found, require, to_json,
};

const POLICIES: usize = 1_000;
const CLAIMS: usize = 64;
const BYTES: usize = 8 << 10;

/// An unknown rule is refused, since passing over it would allow what it forbids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// The least `privacy_tier`, on an agent that the operator has registered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub require_privacy_tier: Option<String>,
    /// Only listings whose `determinism` is `deterministic`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub require_deterministic: bool,
    /// No listing that has `requires_network`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forbid_network: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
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

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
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
    pub(crate) fn is_true(&self) -> bool {
        ["true", "yes", "1"].contains(&&*self.claim_value.trim().to_lowercase())
    }
}

impl Rules {
    pub(crate) fn check(&self) -> Result<()> {
        self.require_privacy_tier.iter().try_for_each(|tier| check_word("require_privacy_tier", tier, &PRIVACY_TIERS))
    }

    /// The first rule that bars this offer.
    pub(crate) fn bars(&self, agent: &Agent, capability: &Capability, trust: Score, now: Time) -> Option<String> {
        if let Some(place) = self.missing_place(agent) {
            return Some(format!("not known to be in {place}"));
        }
        if let Some(least) = self.min_trust.filter(|least| trust < *least) {
            return Some(format!("trust below {least}"));
        }
        if let Some(most) = self.max_price.filter(|most| capability.price_per_request > *most) {
            return Some(format!("price above {most}"));
        }
        if let Some(kind) = self.require_compliance.iter().find(|kind| !has_valid_claim(agent, kind, now)) {
            return Some(format!("no valid, verified claim of {kind}"));
        }
        let tier = if agent.is_the_operators() { &capability.privacy_tier } else { PRIVACY_TIERS[0] };
        if let Some(least) = self.require_privacy_tier.as_ref().filter(|least| privacy_rank(tier) < privacy_rank(least))
        {
            return Some(format!("not known to have the privacy tier {least}"));
        }
        if self.require_deterministic && !capability.is_deterministic() {
            return Some("not deterministic".to_owned());
        }
        (self.forbid_network && capability.requires_network).then(|| "it requires the network".to_owned())
    }

    fn missing_place(&self, agent: &Agent) -> Option<&str> {
        let locality = agent.locality.as_ref().filter(|locality| locality.verified);
        let is_global = locality.is_some_and(|own| own.region.eq_ignore_ascii_case("global"));
        let places = [
            (self.require_region.as_deref().filter(|_| !is_global), locality.map(|own| &own.region)),
            (self.require_jurisdiction.as_deref(), locality.map(|own| &own.jurisdiction)),
            (self.require_country.as_deref(), locality.map(|own| &own.country_code)),
        ];
        places
            .into_iter()
            .find_map(|(wanted, own)| wanted.filter(|wanted| !own.is_some_and(|own| own.eq_ignore_ascii_case(wanted))))
    }
}

fn has_valid_claim(agent: &Agent, kind: &str, now: Time) -> bool {
    let latest = agent.claims.iter().rfind(|claim| claim.claim_type == kind);
    latest.is_some_and(|claim| claim.verified == 1 && claim.is_true() && claim.expires_at.is_none_or(|end| end > now))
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

/// Says where an agent is. The ids, the time and `verified` are filled in.
pub struct SetLocality {
    pub agent: String,
    pub locality: Locality,
}

impl Command for SetLocality {
    type Outcome = Locality;

    fn decide(self, state: &State) -> Decided<Locality> {
        let agent = own_agent(state, &self.agent)?;
        check_size(&self.locality)?;
        let verified = state.caller.is_operator();
        let locality = Locality { agent_id: agent.id, verified, updated_at: state.now, ..self.locality };
        let agent = Box::new(Agent { locality: Some(locality.clone()), ..agent });
        Ok((vec![RegistryEvent::Agent(agent, AgentChange::LocalitySet).into()], locality))
    }
}

/// Adds a claim as the agent's last. The ids, the time and the attestation are filled in.
pub struct AddClaim {
    pub agent: String,
    pub claim: Claim,
}

impl Command for AddClaim {
    /// The agent's id.
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let agent = own_agent(state, &self.agent)?;
        check_size(&self.claim)?;
        require(agent.claims.len() < CLAIMS, Refusal::TooMany, format!("an agent has at most {CLAIMS} claims"))?;
        let claim_id = state.new_id()?;
        let claim = Claim { claim_id, agent_id: agent.id, verified: 0, created_at: state.now, ..self.claim };
        Ok((vec![RegistryEvent::ClaimMade(claim).into()], agent.id))
    }
}

pub struct VerifyClaim {
    pub claim: String,
}

impl Command for VerifyClaim {
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        state.caller.must_be_operator("verifies a claim")?;
        for agent in Agent::all(state.log)? {
            if let Some(position) = agent.claims.iter().position(|claim| claim.claim_id.to_string() == self.claim) {
                let mut agent = Box::new(Agent::clone(&agent));
                let claim = &mut agent.claims[position];
                claim.verified = 1;
                let (id, change) =
                    (claim.claim_id, AgentChange::ClaimVerified { claim_type: claim.claim_type.clone() });
                return Ok((vec![RegistryEvent::Agent(agent, change).into()], id));
            }
        }
        Err(not_found("claim"))
    }
}

pub struct AddPolicy {
    pub name: String,
    pub description: String,
    pub rules: Rules,
    pub priority: i32,
}

impl Command for AddPolicy {
    type Outcome = Policy;

    fn decide(self, state: &State) -> Decided<Policy> {
        let Self { name, description, rules, priority } = self;
        let all = Policy::all(state.log)?;
        let is_free = all.iter().all(|policy| policy.name != name);
        require(is_free, Refusal::Conflict, format!("there is a policy named `{name}`"))?;
        require(all.len() < POLICIES, Refusal::TooMany, format!("a project has at most {POLICIES} policies"))?;
        check_size(&(&name, &description, &rules))?;
        rules.check()?;
        let policy = Policy {
            policy_id: state.new_id()?,
            name,
            description,
            rules,
            enabled: 1,
            priority,
            created_at: state.now,
            updated_at: state.now,
            is_removed: false,
        };
        Ok((vec![RegistryEvent::Policy(Box::new(policy.clone()), PolicyChange::Created).into()], policy))
    }
}

/// Switches a policy on or off.
pub struct TogglePolicy {
    pub policy: String,
}

impl Command for TogglePolicy {
    type Outcome = Policy;

    fn decide(self, state: &State) -> Decided<Policy> {
        let old = Policy::find(state.log, &self.policy)?;
        let policy = Policy { enabled: u8::from(old.enabled == 0), updated_at: state.now, ..Policy::clone(&old) };
        Ok((vec![RegistryEvent::Policy(Box::new(policy.clone()), PolicyChange::Toggled).into()], policy))
    }
}

pub struct DeletePolicy {
    pub policy: String,
}

impl Command for DeletePolicy {
    type Outcome = ();

    fn decide(self, state: &State) -> Decided<()> {
        let old = Policy::find(state.log, &self.policy)?;
        let policy = Policy { enabled: 0, is_removed: true, updated_at: state.now, ..Policy::clone(&old) };
        Ok((vec![RegistryEvent::Policy(Box::new(policy), PolicyChange::Deleted).into()], ()))
    }
}
