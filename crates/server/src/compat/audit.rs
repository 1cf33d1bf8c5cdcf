//! The audit trail, which is a view of the evidence log: the registry's changes, and the ends of requests.

use nexus_evidence::Entry;
use nexus_evidence::body::{Kind, Step};
use nexus_network::Result;
use nexus_store::{Log, Search};
use serde_json::{Value, json};

use crate::api::{Api, Call, STAFF};
use crate::service::page_size;

/// The last step of a request, and the name of its event.
const SETTLED: &str = "settled";
const REQUEST_COMPLETED: &str = "request_completed";

inputs! {
    AuditFilter {
        event_type: Option<String>,
        agent_id: Option<String>,
        limit: Option<u32>,
        before: Option<u64>,
    }
}

pub fn add(api: &mut Api) {
    api.read(
        ("GET /api/policy/audit", STAFF, "List changes of the registry and completed requests, newest first"),
        audit,
    );
}

fn audit(log: &Log, _: &Call, AuditFilter { event_type, agent_id, limit, before }: AuditFilter) -> Result<Value> {
    let wanted_step = event_type.as_deref().map(|kind| if kind == REQUEST_COMPLETED { SETTLED } else { kind });
    let text = match (agent_id, wanted_step) {
        (Some(agent_id), _) => agent_id,
        (None, Some(step)) => format!("\"step\":\"{step}\""),
        (None, None) => String::new(),
    };
    let kind = match wanted_step {
        None | Some(SETTLED) => String::new(),
        Some(_) => Kind::Registration.to_string(),
    };
    let (entries, next) = log.search(&Search { kind, text, before, limit: page_size(limit, 100) })?;
    let events: Vec<_> = entries.iter().filter_map(|entry| as_event(entry, wanted_step)).collect();
    Ok(json!({ "count": events.len(), "events": events, "next": next }))
}

fn as_event(entry: &Entry, wanted_step: Option<&str>) -> Option<Value> {
    let Step { step, facts, .. } = serde_json::from_str(entry.envelope.as_json()).ok()?;
    let facts = facts?;
    let is_audited = entry.envelope.header.kind == Kind::Registration || step == SETTLED;
    if !is_audited || wanted_step.is_some_and(|wanted| wanted != step) {
        return None;
    }
    Some(json!({
        "audit_id": format!("{:012x}", entry.index),
        "event_type": if step == SETTLED { REQUEST_COMPLETED } else { &step },
        "agent_id": facts.get("agent_id").unwrap_or(&facts["moves"][0]["party_id"]),
        "request_id": facts["request_id"],
        "policy_id": facts["policy_id"],
        "details": facts,
        "created_at": entry.time,
    }))
}
