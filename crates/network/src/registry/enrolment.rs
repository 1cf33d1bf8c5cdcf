//! Agents joining, changing and leaving.

use nexus_store::Log;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::agent::OPERATOR;
use super::capability::privacy_rank;
use super::{Agent, Capability, Peer, Protocol, Standing, Status, clusters};
use crate::event::{AgentChange, RegistryEvent};
use crate::totals::HOUR;
use crate::{Command, Decided, Id, Refusal, Result, Role, State, Time, address, require, to_json};

const AGENTS: usize = 10_000;
const LISTING_BYTES: usize = 64 << 10;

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
    agent.capabilities.iter().try_for_each(Capability::check)
}

/// How many agents enrol tokens, or one of them, have registered in the last hour.
pub fn recent_registrations(log: &Log, token: Option<&str>, now: Time) -> Result<usize> {
    let mut agents = log.all::<Agent>()?;
    agents.retain(|agent| match token {
        Some(token) => agent.owner == token,
        None => !agent.is_the_operators() && agent.protocol != Protocol::Peer,
    });
    Ok(agents.iter().filter(|agent| agent.registered_at.is_recent(now, HOUR)).count())
}

/// The agent, if the caller is it, its owner or the operator.
pub(super) fn own_agent(state: &State, given: &str) -> Result<Agent> {
    let agent = Agent::find(state.log, given)?;
    state.caller.must_act_as(agent.id)?;
    Ok(Agent::clone(&agent))
}

/// Adds an agent, or gives its owner the same agent back. It then needs [`issue_key`](crate::issue_key).
pub struct Register(pub Enrolment);

impl Command for Register {
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let (Self(given), caller) = (self, state.caller);
        let may_register = matches!(caller.role, Role::Operator | Role::Enrol);
        require(may_register, Refusal::Forbidden, "registering needs an operator or enrol token")?;
        require(given.protocol != Protocol::Peer, Refusal::Invalid, "a peer's agents come by syncing")?;
        let is_plain = |key: &String| key.len() <= 4_096 && key.bytes().all(|byte| byte.is_ascii_graphic());
        require(
            given.provider_key.as_ref().is_none_or(is_plain),
            Refusal::Invalid,
            "a provider's key is visible ASCII",
        )?;

        let owner = if caller.is_operator() { OPERATOR } else { &caller.token };
        let listed = Agent::all(state.log)?;
        let holder = listed.iter().find(|agent| agent.name == given.name);
        let is_taken = holder.is_some_and(|holder| holder.owner != owner || caller.is_operator() && !given.reclaim)
            || Agent::RESERVED.contains(&&*given.name)
            || Peer::all(state.log)?.iter().any(|peer| given.name.ends_with(&format!("@{}", peer.name)));
        require(!is_taken, Refusal::Conflict, format!("the name `{}` is taken", given.name))?;
        let has_room = holder.is_some() || listed.len() < AGENTS;
        require(has_room, Refusal::TooMany, format!("a project has at most {AGENTS} agents"))?;

        // One that was removed comes back with its wallet and its record.
        let known =
            state.log.all::<Agent>()?.into_iter().find(|agent| agent.name == given.name && agent.owner == owner);
        let earlier = match known {
            Some(known) => Agent::clone(&known),
            None => {
                let limit = state.settings.registrations_an_hour;
                let is_within =
                    caller.is_operator() || recent_registrations(state.log, Some(owner), state.now)? < limit;
                require(is_within, Refusal::TooMany, format!("a token may register {limit} agents an hour"))?;
                Agent { id: state.new_id()?, registered_at: state.now, ..Agent::default() }
            }
        };
        let mut agent = Agent {
            name: given.name,
            endpoint: given.endpoint,
            description: given.description,
            capabilities: given.capabilities,
            tags: given.tags,
            meta: given.meta,
            protocol: given.protocol,
            model: given.model,
            owner: owner.to_owned(),
            allows_private: caller.is_operator() || caller.allows_private,
            is_removed: false,
            ..earlier
        };
        check(&agent)?;
        let (id, mut events) = (agent.id, Vec::new());
        clusters::flag(&listed, &mut agent, &mut events);
        events.push(RegistryEvent::Agent(Box::new(agent), AgentChange::Registered).into());
        events.push(RegistryEvent::HeartbeatHeard(id).into());
        Ok((events, id))
    }
}

pub struct Amend {
    pub agent: String,
    pub amendment: Amendment,
}

impl Command for Amend {
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let Amendment { description, endpoint, capabilities, tags, meta, status } = self.amendment;
        let old = own_agent(state, &self.agent)?;
        if !state.caller.is_operator() {
            let is_suspect =
                status == Some(Status::Suspect) || Standing::of(state.log, old.id)?.status == Status::Suspect;
            require(status.is_none() || !is_suspect, Refusal::Forbidden, "only the operator sets or lifts `suspect`")?;
            // Its provider's key would go to the new address.
            let is_moved = endpoint.as_ref().is_some_and(|endpoint| *endpoint != old.endpoint);
            let may_move = old.protocol == Protocol::Callback;
            require(!is_moved || may_move, Refusal::Forbidden, "register again to move this agent")?;
            let is_raised =
                old.is_the_operators() && capabilities.iter().flatten().any(|new| raises_privacy(&old, new));
            require(!is_raised, Refusal::Forbidden, "only the operator raises this agent's `privacy_tier`")?;
        }
        let mut meta = meta.unwrap_or_else(|| old.meta.clone());
        if old.protocol == Protocol::A2a {
            // These come from its card, and say how it is called.
            meta.extend(
                old.meta
                    .iter()
                    .filter(|(name, _)| name.starts_with("a2a_"))
                    .map(|(name, value)| (name.clone(), value.clone())),
            );
        }
        let mut agent = Agent {
            description: description.unwrap_or(old.description),
            endpoint: endpoint.unwrap_or(old.endpoint),
            capabilities: capabilities.unwrap_or(old.capabilities),
            tags: tags.unwrap_or(old.tags),
            meta,
            ..old
        };
        check(&agent)?;
        let (id, mut events) = (agent.id, Vec::new());
        if let Some(status) = status {
            events.push(RegistryEvent::StatusSet(id, status).into());
        }
        clusters::flag(&Agent::all(state.log)?, &mut agent, &mut events);
        events.push(RegistryEvent::Agent(Box::new(agent), AgentChange::Amended).into());
        Ok((events, id))
    }
}

fn raises_privacy(agent: &Agent, new: &Capability) -> bool {
    let old = agent.capabilities.iter().find(|old| old.name == new.name);
    privacy_rank(&new.privacy_tier) > old.map_or(Some(0), |old| privacy_rank(&old.privacy_tier))
}

/// Revokes an agent's key and forgets its listing. Its wallet and its record stay.
pub struct Remove {
    pub agent: String,
}

impl Command for Remove {
    type Outcome = ();

    fn decide(self, state: &State) -> Decided<()> {
        let agent = Agent {
            is_removed: true,
            sealed_secret: None,
            description: String::new(),
            capabilities: Vec::new(),
            tags: Vec::new(),
            meta: Map::new(),
            ..own_agent(state, &self.agent)?
        };
        Ok((vec![RegistryEvent::Agent(Box::new(agent), AgentChange::Removed).into()], ()))
    }
}

pub struct Heartbeat {
    pub agent: String,
}

impl Command for Heartbeat {
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let agent = Agent::find(state.log, &self.agent)?.id;
        state.caller.must_act_as(agent)?;
        Ok((vec![RegistryEvent::HeartbeatHeard(agent).into()], agent))
    }
}
