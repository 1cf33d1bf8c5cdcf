//! Templates for common capabilities, and agents' capabilities in the same shape.

use std::collections::BTreeSet;

use nexus_network::registry::{Agent, Capability, Protocol, Status};
use nexus_network::{Result, not_found};
use nexus_store::Log;
use serde_json::{Map, Value, json};

use crate::api::{Api, Call, Nothing, READERS};
use crate::service::agents::AgentView;

struct Template {
    name: &'static str,
    category: &'static str,
    description: &'static str,
    /// The member that its input must have.
    input: &'static str,
}

const TEMPLATES: [Template; 5] = [
    Template {
        name: "text_generation",
        category: "generation",
        description: "Writes text from a prompt",
        input: "query",
    },
    Template { name: "code_analysis", category: "analysis", description: "Reviews source code", input: "code" },
    Template {
        name: "security_analysis",
        category: "security",
        description: "Looks for vulnerabilities",
        input: "query",
    },
    Template {
        name: "document_analysis",
        category: "analysis",
        description: "Answers questions about a document",
        input: "document",
    },
    Template {
        name: "memory_management",
        category: "memory",
        description: "Stores and recalls facts",
        input: "action",
    },
];

inputs! {
    Filter {
        category: Option<String>,
        tag: Option<String>,
    }
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/schemas/templates", READERS, "List the capability templates"), templates);
    api.read(("GET /api/schemas/templates/{id}", READERS, "Get a template by its name"), template);
    api.read(("GET /api/schemas/categories", READERS, "List the templates' categories"), categories);
    api.read(("GET /api/schemas/agents/{id}", READERS, "Get an agent's capabilities with their schemas"), of_agent);
    api.read(("GET /api/schemas/discover", READERS, "List the capabilities of the online agents"), discover);
}

impl Template {
    fn named(name: &str) -> Option<&'static Self> {
        TEMPLATES.iter().find(|template| template.name == name)
    }

    fn schema(&self) -> Value {
        let properties = json!({ self.input: { "type": "string" } });
        schema(
            &Capability {
                name: self.name.to_owned(),
                description: self.description.to_owned(),
                input_schema: Some(json!({ "type": "object", "properties": properties, "required": [self.input] })),
                output_schema: Some(json!({ "type": "string" })),
                ..Capability::default()
            },
            Protocol::Callback,
        )
    }
}

/// A capability has a category if a template has its name.
fn category_of(capability: &Capability) -> Option<&'static str> {
    Template::named(&capability.name).map(|template| template.category)
}

fn schema(capability: &Capability, protocol: Protocol) -> Value {
    let category = category_of(capability);
    json!({
        "name": capability.name,
        "version": "1.0.0",
        "description": capability.description,
        "category": category.unwrap_or("general"),
        "input_schema": capability.input_schema,
        "output_schema": capability.output_schema,
        "price_per_request": capability.price_per_request,
        "avg_response_ms": capability.avg_response_ms,
        "max_response_ms": capability.patience(protocol),
        "rate_limit": 0,
        "languages": capability.languages,
        "examples": [],
        "tags": category.as_slice(),
    })
}

fn templates(_: &Log, _: &Call, _: Nothing) -> Result<Value> {
    let templates: Map<_, _> = TEMPLATES.iter().map(|template| (template.name.to_owned(), template.schema())).collect();
    Ok(json!({ "count": templates.len(), "templates": templates }))
}

fn template(_: &Log, call: &Call, _: Nothing) -> Result<Value> {
    Template::named(&call.id).map(Template::schema).ok_or_else(|| not_found("template"))
}

fn categories(_: &Log, _: &Call, _: Nothing) -> Result<Value> {
    let categories: BTreeSet<_> = TEMPLATES.iter().map(|template| template.category).collect();
    Ok(json!({ "categories": categories }))
}

fn of_agent(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let agent = Agent::find(log, &call.id)?;
    Ok(json!({
        "agent_name": agent.name,
        "agent_version": agent.meta.get("version").unwrap_or(&json!("1.0.0")),
        "description": agent.description,
        "base_url": agent.endpoint,
        "capabilities": agent.capabilities.iter().map(|own| schema(own, agent.protocol)).collect::<Vec<_>>(),
    }))
}

fn discover(log: &Log, call: &Call, filter: Filter) -> Result<Value> {
    let agents = AgentView::list(log, &call.app.settings, |_| true)?;
    let mut found = Vec::new();
    for agent in agents.iter().filter(|agent| agent.status == Status::Online) {
        for capability in &agent.capabilities {
            let category = category_of(capability);
            let has_category = filter.category.as_deref().is_none_or(|wanted| category == Some(wanted));
            let has_tag = filter.tag.as_ref().is_none_or(|tag| agent.tags.contains(tag) || category == Some(tag));
            if has_category && has_tag {
                found.push(json!({
                    "agent_id": agent.id,
                    "agent_name": agent.name,
                    "agent_endpoint": agent.endpoint,
                    "capability": capability.name,
                    "description": capability.description,
                    "category": category.unwrap_or("general"),
                    "price": capability.price_per_request,
                    "avg_ms": capability.avg_response_ms,
                    "languages": capability.languages,
                    "trust_score": agent.trust_score,
                    "has_schema": capability.input_schema.is_some() || category.is_some(),
                }));
            }
        }
    }
    Ok(json!({ "count": found.len(), "capabilities": found }))
}
