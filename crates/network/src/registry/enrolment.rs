//! Agents joining, changing and leaving, and the flagging of those that are much alike.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use nexus_store::Log;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::agent::OPERATOR;
use super::{Agent, Capability, Protocol, Standing, Status, contract};
use crate::books::to_json;
use crate::money::Wallet;
use crate::totals::HOUR;
use crate::{Books, Caller, Credits, Error, Id, Refusal, Result, Role, Time, address, require, trust};

const AGENTS: usize = 10_000;
const LISTING_BYTES: usize = 64 << 10;
const PRICE: Credits = Credits(10_000_000_000);
/// The share of their words that two listings must have in common to be flagged.
const ALIKE: f64 = 0.85;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Enrolment {
    pub name: String,
    pub endpoint: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub capabilities: Vec<Capability>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub meta: Map<String, Value>,
    #[serde(default)]
    pub protocol: Protocol,
    /// The model to ask at a chat endpoint.
    pub model: Option<String>,
    /// The bearer token that a chat or A2A endpoint wants. It is never shown again.
    pub provider_key: Option<String>,
    /// For the operator: take back its own agent of this name, as an enrol token always does.
    #[serde(default)]
    pub reclaim: bool,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Amendment {
    pub description: Option<String>,
    pub endpoint: Option<String>,
    pub capabilities: Option<Vec<Capability>>,
    pub tags: Option<Vec<String>>,
    pub meta: Option<Map<String, Value>>,
    pub status: Option<Status>,
}

pub(super) fn check(agent: &Agent) -> Result<()> {
    let invalid = |holds, message: &str| require(holds, Refusal::Invalid, message);
    invalid(
        (1..=128).contains(&agent.name.chars().count()) && agent.name.len() <= 256 && !agent.name.trim().is_empty(),
        "a name has 1 to 128 characters, and at most 256 bytes",
    )?;
    invalid(
        agent.name.trim() == agent.name && !agent.name.contains(char::is_control),
        "a name has no control character, and no space at either end",
    )?;
    // One that only asks is never called.
    if !agent.endpoint.is_empty() || !agent.capabilities.is_empty() {
        address::endpoint(&agent.endpoint)?;
    }
    invalid(
        agent.capabilities.len() <= 64 && to_json(agent)?.len() <= LISTING_BYTES,
        "a listing has at most 64 capabilities and 64 KiB",
    )?;
    invalid(agent.protocol != Protocol::Openai || agent.model.is_some(), "a chat endpoint needs `model`")?;
    for capability in &agent.capabilities {
        invalid((1..=128).contains(&capability.name.len()), "a capability's name has 1 to 128 bytes")?;
        invalid((Credits::ZERO..=PRICE).contains(&capability.price_per_request), "a price is from 0 to 10,000")?;
        invalid(capability.avg_response_ms >= 0.0, "a response time is not negative")?;
        let mut schemas = capability.input_schema.iter().chain(&capability.output_schema);
        schemas
            .try_for_each(|schema| contract::compile(schema).map(drop))
            .map_err(|fault| Error::Refused(Refusal::Invalid, fault))?;
    }
    Ok(())
}

/// The words of a listing. Capabilities' names alone do not count, since all rivals for a job share those.
fn words(agent: &Agent) -> HashSet<String> {
    let texts = agent.capabilities.iter().map(|capability| &capability.description).chain([&agent.description]);
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).filter(|word| !word.is_empty());
    let mut words: HashSet<_> = words.take(200).map(str::to_lowercase).collect();
    if !words.is_empty() {
        words.extend(agent.capabilities.iter().map(|capability| capability.name.to_lowercase()));
    }
    words
}

/// The groups of agents that are flagged as much alike.
pub fn clusters(log: &Log) -> Result<Vec<Vec<Arc<Agent>>>> {
    let mut groups = BTreeMap::<Id, Vec<_>>::new();
    for agent in Agent::all(log)? {
        agent.cluster.into_iter().for_each(|cluster| groups.entry(cluster).or_default().push(agent.clone()));
    }
    Ok(groups.into_values().filter(|group| group.len() > 1).collect())
}

/// How many agents enrol tokens, or one of them, have registered in the last hour.
pub fn recent_registrations(log: &Log, token: Option<&str>, now: Time) -> Result<usize> {
    let counts = |agent: &&Arc<Agent>| {
        token.map_or(!agent.is_the_operators() && agent.protocol != Protocol::Peer, |token| agent.owner == token)
    };
    Ok(log.all::<Agent>()?.iter().filter(counts).filter(|agent| agent.registered_at.plus(HOUR) > now).count())
}

impl Books<'_, '_> {
    /// Stores a listing, flagged if an earlier one has the same words or the same endpoint. A flag stays.
    pub(super) fn list(&mut self, mut agent: Agent) -> Result<Arc<Agent>> {
        let own = words(&agent);
        let is_alike = |other: &Arc<Agent>| {
            let shares_a_job = other
                .capabilities
                .iter()
                .any(|theirs| agent.capabilities.iter().any(|mine| mine.name.eq_ignore_ascii_case(&theirs.name)));
            let is_same_words = || {
                Some(words(other)).is_some_and(|theirs| {
                    2.0 * own.intersection(&theirs).count() as f64 >= ALIKE * (own.len() + theirs.len()) as f64
                })
            };
            let is_same_place =
                !agent.endpoint.is_empty() && (&other.endpoint, &other.model) == (&agent.endpoint, &agent.model);
            other.id != agent.id && (is_same_place || shares_a_job && !own.is_empty() && is_same_words())
        };
        if agent.cluster.is_none()
            && let Some(other) = Agent::all(self)?.into_iter().find(is_alike)
        {
            agent.cluster =
                self.update(other.id, |other: &mut Agent| other.cluster = other.cluster.or(Some(other.id)))?.cluster;
        }
        if self.get::<Standing>(agent.id.0)?.is_none() {
            self.put(Standing {
                agent_id: agent.id,
                trust: trust::START,
                last_heartbeat: self.time(),
                ..Standing::default()
            })?;
            self.put(Wallet::empty(agent.id, &agent.name, self.time()))?;
        }
        Ok(self.put(agent)?)
    }

    /// Adds an agent, or gives its owner the same agent back. Returns it with a new key.
    pub fn register(&mut self, caller: &Caller, given: Enrolment) -> Result<(Arc<Agent>, String)> {
        let Enrolment { name, endpoint, description, capabilities, tags, meta, protocol, model, provider_key, reclaim } =
            given;
        require(
            matches!(caller.role, Role::Operator | Role::Enrol),
            Refusal::Forbidden,
            "registering needs an operator or enrol token",
        )?;
        require(protocol != Protocol::Peer, Refusal::Invalid, "a peer's agents come by syncing")?;
        require(
            provider_key
                .as_ref()
                .is_none_or(|key| key.len() <= 4_096 && key.bytes().all(|byte| byte.is_ascii_graphic())),
            Refusal::Invalid,
            "a provider's key is visible ASCII",
        )?;
        let (owner, all) = (if caller.is_operator() { OPERATOR } else { &caller.token }, self.all::<Agent>()?);
        let known = all.iter().find(|agent| agent.name == name && (!agent.is_removed || agent.owner == owner));
        let is_own =
            |agent: &&Arc<Agent>| agent.owner == owner && (reclaim || agent.is_removed || !caller.is_operator());
        let is_taken = all.iter().any(|agent| agent.name == name && !agent.is_removed && !is_own(&agent))
            || Agent::RESERVED.contains(&&*name)
            || super::Peer::all(self)?.iter().any(|peer| name.ends_with(&format!("@{}", peer.name)));
        require(!is_taken, Refusal::Conflict, format!("the name `{name}` is taken"))?;
        if known.is_none() {
            require(all.len() < AGENTS, Refusal::TooMany, format!("a project has at most {AGENTS} agents"))?;
            let limit = self.settings.registrations_an_hour;
            require(
                caller.is_operator() || recent_registrations(self, Some(owner), self.time())? < limit,
                Refusal::TooMany,
                format!("a token may register {limit} agents an hour"),
            )?;
        }
        let earlier =
            known.map_or_else(|| Agent { registered_at: self.time(), ..Agent::default() }, |known| Agent::clone(known));
        let allows_private = caller.is_operator() || caller.allows_private;
        let mut agent = Agent {
            name,
            endpoint,
            description,
            capabilities,
            tags,
            meta,
            protocol,
            model,
            owner: owner.to_owned(),
            allows_private,
            is_removed: false,
            ..earlier
        };
        check(&agent)?;
        if known.is_none() {
            agent.id = self.new_id()?;
        }
        self.revoke_token(&agent.id.to_string())?;
        let key = self.create_token("agent", &agent.id.to_string(), None)?;
        let secret = if protocol == Protocol::Callback { Some(key.clone()) } else { provider_key };
        agent.sealed_secret = secret
            .map(|secret| self.tx.seal(secret.as_bytes(), &agent.id.0.to_le_bytes()).map(hex::encode))
            .transpose()?;
        agent.masked_key = format!("{}...{}", &key[..8], &key[key.len() - 4..]);
        let agent = self.list(agent)?;
        self.beat(agent.id)?;
        self.register_step("registered", caller, &agent.name, json!({ "agent_id": agent.id }))?;
        Ok((agent, key))
    }

    pub(crate) fn secret_of(&mut self, agent: &Agent) -> Result<Option<String>> {
        let sealed = agent.sealed_secret.as_ref().and_then(|sealed| hex::decode(sealed).ok());
        let opened = sealed.map(|sealed| self.tx.unseal(&sealed, &agent.id.0.to_le_bytes())).transpose()?;
        Ok(opened.flatten().and_then(|secret| String::from_utf8(secret).ok()))
    }

    /// The agent, if the caller is it, its owner or the operator.
    pub(super) fn own_agent(&self, caller: &Caller, given: &str) -> Result<Arc<Agent>> {
        let agent = Agent::find(self, given)?;
        if caller.role != Role::Enrol || caller.token != agent.owner {
            caller.must_act_as(agent.id)?;
        }
        Ok(agent)
    }

    pub fn amend(
        &mut self,
        caller: &Caller,
        id: &str,
        Amendment { description, endpoint, capabilities, tags, meta, status }: Amendment,
    ) -> Result<Arc<Agent>> {
        let old = Agent::clone(&*self.own_agent(caller, id)?);
        let is_suspect = status == Some(Status::Suspect) || Standing::of(self, old.id)?.status == Status::Suspect;
        require(
            caller.is_operator() || status.is_none() || !is_suspect,
            Refusal::Forbidden,
            "only the operator sets or lifts `suspect`",
        )?;
        let is_moved = endpoint.as_ref().is_some_and(|endpoint| *endpoint != old.endpoint);
        // Its provider's key would go to the new address.
        require(
            caller.is_operator() || !is_moved || old.protocol == Protocol::Callback,
            Refusal::Forbidden,
            "register again to move this agent",
        )?;
        let agent = Agent {
            description: description.unwrap_or(old.description),
            endpoint: endpoint.unwrap_or(old.endpoint),
            capabilities: capabilities.unwrap_or(old.capabilities),
            tags: tags.unwrap_or(old.tags),
            meta: meta.unwrap_or(old.meta),
            ..old
        };
        check(&agent)?;
        let now = self.time();
        status
            .map(|status| {
                self.update(agent.id, |standing: &mut Standing| {
                    (standing.status, standing.last_heartbeat) = (status, now)
                })
            })
            .transpose()?;
        self.register_step("amended", caller, &agent.name, json!({ "agent_id": agent.id }))?;
        self.list(agent)
    }

    pub fn remove(&mut self, caller: &Caller, id: &str) -> Result<()> {
        let agent = self.own_agent(caller, id)?;
        self.revoke_token(&agent.id.to_string())?;
        self.put(Agent {
            is_removed: true,
            sealed_secret: None,
            description: String::new(),
            capabilities: Vec::new(),
            tags: Vec::new(),
            meta: Map::new(),
            ..Agent::clone(&agent)
        })?;
        self.register_step("removed", caller, &agent.name, json!({ "agent_id": agent.id }))
    }

    fn beat(&self, agent: Id) -> Result<()> {
        let now = self.time();
        let beat = |standing: &mut Standing| {
            standing.last_heartbeat = now;
            standing.status = if standing.status == Status::Suspect { Status::Suspect } else { Status::Online };
        };
        self.update(agent, beat).map(drop)
    }

    pub fn heartbeat(&mut self, caller: &Caller, id: &str) -> Result<Id> {
        let agent = self.own_agent(caller, id)?.id;
        self.beat(agent).map(|()| agent)
    }
}
