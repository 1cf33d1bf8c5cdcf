//! Templates for common capabilities, and agents' capabilities in the same shape.

use nexus_network::not_found;
use nexus_network::registry::{Agent, Capability, Status};
use serde_json::{Value, json};

use super::registry::MEMBERS;
use crate::api::{Api, Nothing};
use crate::service::agents::AgentView;

/// Each template's name, category and description, and the member that its input must have.
const TEMPLATES: [(&str, &str, &str, &str); 5] = [
    ("text_generation", "generation", "Writes text from a prompt", "query"),
    ("code_analysis", "analysis", "Reviews source code", "code"),
    ("security_analysis", "security", "Looks for vulnerabilities", "query"),
    ("document_analysis", "analysis", "Answers questions about a document", "document"),
    ("memory_management", "memory", "Stores and recalls facts", "action"),
];

inputs! {
    Filter {
        category: Option<String>,
        tag: Option<String>,
    }
}

fn category(name: &str) -> Option<&'static str> {
    TEMPLATES.iter().find(|template| template.0 == name).map(|template| template.1)
}

fn schema(
    Capability {
        name, description, input_schema, output_schema, price_per_request, avg_response_ms, languages, ..
    }: &Capability,
) -> Value {
    json!({
        "name": name, "version": "1.0.0", "description": description,
        "category": category(name).unwrap_or("general"), "input_schema": input_schema,
        "output_schema": output_schema, "price_per_request": price_per_request, "avg_response_ms": avg_response_ms,
        "max_response_ms": 30_000, "rate_limit": 0, "languages": languages, "examples": [],
        "tags": Vec::from_iter(category(name)),
    })
}

fn templates() -> serde_json::Map<String, Value> {
    let template = |(name, _, description, member): (&str, &str, &str, &str)| {
        let input_schema =
            Some(json!({ "type": "object", "properties": { member: { "type": "string" } }, "required": [member] }));
        let capability = Capability {
            name: name.to_owned(),
            description: description.to_owned(),
            input_schema,
            output_schema: Some(json!({ "type": "string" })),
            ..Capability::default()
        };
        (name.to_owned(), schema(&capability))
    };
    TEMPLATES.into_iter().map(template).collect()
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/schemas/templates", MEMBERS, "List the capability templates"), |_, _, Nothing {}| {
        Ok(json!({ "count": TEMPLATES.len(), "templates": templates() }))
    });
    api.read(("GET /api/schemas/templates/{id}", MEMBERS, "Get a template by its name"), |_, call, Nothing {}| {
        templates().remove(&call.id).ok_or_else(|| not_found("template"))
    });
    api.read(("GET /api/schemas/categories", MEMBERS, "List the templates' categories"), |_, _, Nothing {}| {
        Ok(json!({
            "categories": TEMPLATES.iter().map(|template| template.1).collect::<std::collections::BTreeSet<_>>(),
        }))
    });
    api.read(
        ("GET /api/schemas/agents/{id}", MEMBERS, "Get an agent's capabilities with their schemas"),
        |log, call, Nothing {}| {
            let agent = Agent::find(log, &call.id)?;
            let (version, capabilities) = (
                agent.meta.get("version").cloned().unwrap_or(json!("1.0.0")),
                agent.capabilities.iter().map(schema).collect::<Vec<_>>(),
            );
            Ok(json!({
                "agent_name": agent.name, "agent_version": version, "description": agent.description,
                "base_url": agent.endpoint, "capabilities": capabilities,
            }))
        },
    );
    api.read(
        ("GET /api/schemas/discover", MEMBERS, "List the capabilities of the online agents"),
        |log, call, Filter { category: wanted, tag }| {
            let mut found = Vec::new();
            for agent in AgentView::list(log, &call.app.settings, |_| true)?
                .iter()
                .filter(|agent| agent.status == Status::Online)
            {
                let is_tagged = |own: &Capability| {
                    tag.as_ref().is_none_or(|tag| agent.tags.contains(tag) || category(&own.name) == Some(tag))
                };
                let fits = |own: &&Capability| {
                    wanted.as_deref().is_none_or(|wanted| category(&own.name) == Some(wanted)) && is_tagged(own)
                };
                found.extend(agent.capabilities.iter().filter(fits).map(|own| {
                    json!({
                        "agent_id": agent.id, "agent_name": agent.name, "agent_endpoint": agent.endpoint,
                        "capability": own.name, "description": own.description,
                        "category": category(&own.name).unwrap_or("general"), "price": own.price_per_request,
                        "avg_ms": own.avg_response_ms, "languages": own.languages, "trust_score": agent.trust_score,
                        "has_schema": own.input_schema.is_some() || category(&own.name).is_some(),
                    })
                }));
            }
            Ok(json!({ "count": found.len(), "capabilities": found }))
        },
    );
}
