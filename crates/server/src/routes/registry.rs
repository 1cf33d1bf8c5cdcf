//! Agents: joining, listing and finding them.

use std::sync::Arc;

use axum::http::StatusCode;
use nexus_network::address::{self, Reach};
use nexus_network::money::Wallet;
use nexus_network::registry::{Agent, Amendment, Breaker, Capability, Enrolment, Protocol, Standing, Status};
use nexus_network::{Credits, Id, Result, Role, Score, Time};
use nexus_store::Log;
use serde_json::{Map, Value, json};

use crate::api::{ACTORS, Access, Api, Call, Failure, Nothing, Outcome};
use crate::providers::a2a;

pub const MEMBERS: Access = &[Role::Operator, Role::Viewer, Role::Enrol, Role::Agent];
const REGISTRARS: Access = &[Role::Operator, Role::Enrol];
const BARRED: &str = "its address is private, which needs --allow-private on `nexus token create` or `nexus serve`";
/// The interactions after which an agent counts as mature.
pub const MATURE: u64 = 5;

outputs! {
    #[schemars(rename = "Agent")]
    Shown {
        id: Id,
        name: String,
        description: String,
        endpoint: String,
        protocol: Protocol,
        model: Option<String>,
        capabilities: Vec<Capability>,
        tags: Vec<String>,
        meta: Map<String, Value>,
        trust_score: Score,
        status: Status,
        breaker: Breaker,
        cluster: Option<Id>,
        registered_at: Time,
        last_heartbeat: Time,
        total_interactions: u64,
        successful_interactions: u64,
        /// Whole only in the answer to a registration.
        api_key: String,
        auth_enabled: bool,
        /// Why it will not be called.
        warning: Option<String>,
    }
}

inputs! {
    Filter {
        status: Option<Status>,
        capability: Option<String>,
        tag: Option<String>,
        limit: Option<u32>,
        offset: Option<u32>,
    }
    Wanted {
        capability: String,
        language: Option<String>,
        min_trust: Option<f64>,
    }
    FromCard {
        /// The agent's base URL, or its card's.
        url: String,
        /// The public JWK that must have signed the card.
        key: Option<Map<String, Value>>,
        /// In place of the card's name.
        name: Option<String>,
        price_per_request: Option<Credits>,
        provider_key: Option<String>,
    }
}

pub fn shown(log: &Log, call: &Call, agent: &Agent) -> Result<Shown> {
    let (standing, now, settings) = (Standing::of(log, agent.id)?, Time::now(), &call.app.settings);
    let is_barred = !agent.allows_private
        && !settings.allows_private
        && !agent.capabilities.is_empty()
        && address::endpoint(&agent.endpoint).is_ok_and(|url| Reach::of_url(&url) == Reach::Private);
    let (status, own) = (standing.status_at(agent, now, settings), agent.clone());
    Ok(Shown {
        id: own.id,
        name: own.name,
        description: own.description,
        endpoint: own.endpoint,
        protocol: own.protocol,
        model: own.model,
        capabilities: own.capabilities,
        tags: own.tags,
        meta: own.meta,
        trust_score: standing.trust,
        status,
        breaker: standing.breaker(now),
        cluster: own.cluster,
        registered_at: own.registered_at,
        last_heartbeat: standing.last_heartbeat,
        total_interactions: standing.interactions,
        successful_interactions: standing.successes,
        api_key: own.masked_key,
        auth_enabled: true,
        warning: is_barred.then(|| BARRED.to_owned()),
    })
}

/// The most trusted first.
pub fn listed(log: &Log, call: &Call, keep: impl Fn(&Agent) -> bool) -> Result<Vec<Shown>> {
    let mut all: Vec<_> = Agent::all(log)?
        .iter()
        .filter(|agent| keep(agent))
        .map(|agent| shown(log, call, agent))
        .collect::<Result<_>>()?;
    all.sort_by_key(|agent| std::cmp::Reverse(agent.trust_score));
    Ok(all)
}

pub fn offers(agent: &Agent, capability: &Option<String>, tag: &Option<String>) -> bool {
    capability.as_ref().is_none_or(|name| agent.capabilities.iter().any(|own| own.name.eq_ignore_ascii_case(name)))
        && tag.as_ref().is_none_or(|tag| agent.tags.contains(tag))
}

/// The agent that the path names.
pub fn subject(log: &Log, call: &Call) -> Result<(Arc<Agent>, Arc<Standing>)> {
    let agent = Agent::find(log, &call.id)?;
    Ok((agent.clone(), Standing::of(log, agent.id)?))
}

fn register(books: &mut nexus_network::Books, call: &Call, given: Enrolment) -> Result<Shown> {
    let (agent, api_key) = books.register(&call.caller, given)?;
    Ok(Shown { api_key, ..shown(books, call, &agent)? })
}

async fn from_card(
    call: Call,
    FromCard { url, key, name, price_per_request, provider_key }: FromCard,
) -> Outcome<Shown> {
    let allows_private = call.caller.is_operator() || call.caller.allows_private || call.app.settings.allows_private;
    let (card, is_signed) =
        a2a::fetch_card(&call.app.outbound, &address::endpoint(&url)?, key.map(Value::Object).as_ref(), allows_private)
            .await
            .map_err(Failure::invalid)?;
    let interface = card.supported_interfaces.iter().find(|interface| {
        interface.protocol_binding == ::a2a::TRANSPORT_PROTOCOL_JSONRPC && interface.protocol_version.starts_with("1.")
    });
    let endpoint =
        interface.ok_or_else(|| Failure::invalid("the card has no JSON-RPC interface of A2A 1.0"))?.url.clone();
    let offer = |skill: ::a2a::AgentSkill| Capability {
        name: skill.id,
        description: skill.description,
        price_per_request: price_per_request.unwrap_or_default(),
        ..Capability::default()
    };
    let (capabilities, meta) =
        (card.skills.into_iter().map(offer).collect(), Map::from_iter([("card_signed".to_owned(), is_signed.into())]));
    let given = Enrolment {
        name: name.unwrap_or(card.name),
        endpoint,
        description: card.description,
        capabilities,
        meta,
        protocol: Protocol::A2a,
        provider_key,
        ..Enrolment::default()
    };
    Ok(call.project.clone().write(move |books| register(books, &call, given)).await?)
}

pub fn add(api: &mut Api) {
    api.write(("POST /api/registry/agents", REGISTRARS, "Register an agent, and get its key"), register)
        .answering(StatusCode::CREATED);
    api.add(("POST /api/registry/a2a", REGISTRARS, "Register an A2A agent from its card"), from_card)
        .answering(StatusCode::CREATED);
    api.read(
        ("GET /api/registry/agents", MEMBERS, "List agents, the most trusted first"),
        |log, call, Filter { status, capability, tag, limit, offset }| {
            let all = listed(log, call, |agent| offers(agent, &capability, &tag))?
                .into_iter()
                .filter(|agent| status.is_none_or(|status| agent.status == status));
            Ok(all.skip(offset.unwrap_or(0) as usize).take(limit.unwrap_or(u32::MAX) as usize).collect::<Vec<_>>())
        },
    );
    api.read(("GET /api/registry/agents/{id}", MEMBERS, "Get an agent"), |log, call, Nothing {}| {
        shown(log, call, &*Agent::find(log, &call.id)?)
    });
    api.write(("PATCH /api/registry/agents/{id}", ACTORS, "Change an agent"), |books, call, given: Amendment| {
        let agent = books.amend(&call.caller, &call.id, given)?;
        shown(books, call, &agent)
    });
    api.write(
        ("DELETE /api/registry/agents/{id}", ACTORS, "Remove an agent, and revoke its key"),
        |books, call, Nothing {}| books.remove(&call.caller, &call.id),
    )
    .answering(StatusCode::NO_CONTENT);
    api.write(
        (
            "POST /api/registry/agents/{id}/heartbeat",
            &[Role::Operator, Role::Enrol, Role::Agent],
            "Say that an agent is online",
        ),
        |books, call, Nothing {}| Ok(json!({ "status": "ok", "agent_id": books.heartbeat(&call.caller, &call.id)? })),
    );
    api.read(
        ("GET /api/registry/agents/{id}/health", crate::api::READERS, "Get an agent's health"),
        |log, call, Nothing {}| {
            let agent = shown(log, call, &*Agent::find(log, &call.id)?)?;
            let balance = Wallet::of(log, call.must_see(agent.id)?)?.balance;
            let [alive, trusted, solvent] =
                [agent.status == Status::Online, agent.trust_score >= Score(300_000), balance >= Credits(1_000_000)];
            Ok(json!({
                "agent_id": agent.id, "agent_name": agent.name, "status": agent.status,
                "health": {
                    "alive": alive, "trusted": trusted, "solvent": solvent,
                    "mature": agent.total_interactions >= MATURE, "healthy": alive && trusted && solvent,
                },
                "details": {
                    "trust_score": agent.trust_score, "balance": balance,
                    "total_interactions": agent.total_interactions, "last_heartbeat": agent.last_heartbeat,
                },
            }))
        },
    );
    api.read(
        ("GET /api/registry/discover", MEMBERS, "Find the online agents that have a capability"),
        |log, call, Wanted { capability, language, min_trust }| {
            let fits = |own: &Capability| {
                own.name.eq_ignore_ascii_case(&capability)
                    && language.as_ref().is_none_or(|language| own.languages.contains(language))
            };
            let found = listed(log, call, |agent| agent.capabilities.iter().any(fits))?.into_iter();
            let least = min_trust.unwrap_or(0.0);
            let found = found.filter(|agent| agent.status == Status::Online && agent.trust_score.as_f64() >= least);
            let found = found.map(|agent| {
                let matching: Vec<_> = agent.capabilities.iter().filter(|own| fits(own)).collect();
                json!({
                    "id": agent.id, "name": agent.name, "endpoint": agent.endpoint,
                    "trust_score": agent.trust_score, "auth_enabled": true, "capabilities": matching,
                })
            });
            let agents: Vec<_> = found.collect();
            Ok(json!({ "capability": capability, "count": agents.len(), "agents": agents }))
        },
    );
}
