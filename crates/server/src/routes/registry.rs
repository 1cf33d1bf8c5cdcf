//! Agents: joining, listing and finding them.

use std::sync::Arc;

use axum::http::StatusCode;
use nexus_network::money::Wallet;
use nexus_network::registry::{Agent, Amendment, Capability, Standing, Status};
use nexus_network::{Credits, Result, Role, Score};
use nexus_store::Log;
use serde_json::json;

use crate::api::{ACTORS, Access, Api, Call, Nothing};
use crate::service::agents::AgentView;

pub const MEMBERS: Access = &[Role::Operator, Role::Viewer, Role::Enrol, Role::Agent];
const REGISTRARS: Access = &[Role::Operator, Role::Enrol];
/// The interactions after which an agent counts as mature.
pub const MATURE: u64 = 5;

inputs! {
    Wanted {
        capability: String,
        language: Option<String>,
        min_trust: Option<f64>,
    }
}

/// The agent that the path names.
pub fn subject(log: &Log, call: &Call) -> Result<(Arc<Agent>, Arc<Standing>)> {
    let agent = Agent::find(log, &call.id)?;
    Ok((agent.clone(), Standing::of(log, agent.id)?))
}

pub fn add(api: &mut Api) {
    api.add(
        ("POST /api/registry/agents", REGISTRARS, "Register an agent, and get its key"),
        |call: Call, enrolment| async move { call.service().register_agent(enrolment).await },
    )
    .answering(StatusCode::CREATED);
    api.add(
        ("POST /api/registry/a2a", REGISTRARS, "Register an A2A agent from its card"),
        |call: Call, card| async move { call.service().register_from_card(card).await },
    )
    .answering(StatusCode::CREATED);
    api.add(
        ("GET /api/registry/agents", MEMBERS, "List agents, the most trusted first"),
        |call: Call, filter| async move { call.service().agents(filter).await },
    );
    api.read(("GET /api/registry/agents/{id}", MEMBERS, "Get an agent"), |log, call, Nothing {}| {
        AgentView::find(log, &call.app.settings, &call.id)
    });
    api.write(("PATCH /api/registry/agents/{id}", ACTORS, "Change an agent"), |books, call, given: Amendment| {
        let agent = books.amend(&call.caller, &call.id, given)?;
        AgentView::of(books, &call.app.settings, &agent)
    });
    api.add(
        ("DELETE /api/registry/agents/{id}", ACTORS, "Remove an agent, and revoke its key"),
        |call: Call, Nothing {}| async move { call.service().remove_agent(call.id).await },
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
            let agent = AgentView::find(log, &call.app.settings, &call.id)?;
            call.caller.must_see(agent.id)?;
            let balance = Wallet::of(log, agent.id)?.balance;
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
            let found =
                AgentView::list(log, &call.app.settings, |agent| agent.capabilities.iter().any(fits))?.into_iter();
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
