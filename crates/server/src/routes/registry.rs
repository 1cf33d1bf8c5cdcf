//! Agents: joining, listing and leaving.

use axum::http::StatusCode;
use nexus_network::registry::{Amend, Heartbeat};
use nexus_network::{Role, existing};
use serde_json::json;

use crate::api::{ACTORS, Access, Api, Call, Nothing, READERS};
use crate::service::agents::AgentView;

const REGISTRARS: Access = &[Role::Operator, Role::Enrol];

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
        ("GET /api/registry/agents", READERS, "List agents, the most trusted first"),
        |call: Call, filter| async move { call.service().agents(filter).await },
    );
    api.read(("GET /api/registry/agents/{id}", READERS, "Get an agent"), |log, call, Nothing {}| {
        AgentView::find(log, &call.app.settings, &call.id)
    });
    api.write(("PATCH /api/registry/agents/{id}", ACTORS, "Change an agent"), |tx, call, amendment| {
        let agent = call.execute(tx, Amend { agent: call.id.clone(), amendment })?;
        AgentView::of(tx, &call.app.settings, &*existing(tx, agent)?)
    });
    api.add(
        ("DELETE /api/registry/agents/{id}", ACTORS, "Remove an agent, and revoke its key"),
        |call: Call, Nothing {}| async move { call.service().remove_agent(call.id).await },
    )
    .answering(StatusCode::NO_CONTENT);
    api.write(
        ("POST /api/registry/agents/{id}/heartbeat", ACTORS, "Say that an agent is online"),
        |tx, call, Nothing {}| {
            let agent = call.execute(tx, Heartbeat { agent: call.id.clone() })?;
            Ok(json!({ "status": "ok", "agent_id": agent }))
        },
    );
}
