//! An agent's trust, and the ledger that it is the fold of.

use std::sync::Arc;

use nexus_network::Result;
use nexus_network::money::Wallet;
use nexus_network::trust::{Mark, Reason};
use nexus_store::{By, Log};
use serde_json::json;

use super::registry::subject;
use crate::api::{Api, Call, Nothing, OPERATOR, READERS};
use crate::service::{Paging, page_size};

fn marks(log: &Log, call: &Call, Paging { limit, before }: Paging, keep: fn(&Mark) -> bool) -> Result<Vec<Arc<Mark>>> {
    let agent = subject(log, call)?.0.id;
    call.caller.must_see(agent)?;
    Ok(log.page(By::Owner(agent.0), before.map(|id| id.0), page_size(limit, 50), keep)?.0)
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/trust/report/{id}", READERS, "Get an agent's trust and record"), |log, call, Nothing {}| {
        let (agent, own) = subject(log, call)?;
        let earned = Some(Wallet::of(log, agent.id)?.total_earned).filter(|_| call.caller.sees(agent.id));
        Ok(json!({
            "agent_id": agent.id, "agent_name": agent.name, "trust_score": own.trust,
            "total_interactions": own.interactions, "successful_interactions": own.successes,
            "success_rate": own.mean(own.successes as f64), "avg_confidence": own.mean(own.confidence_sum),
            "avg_response_ms": own.mean(own.milliseconds as f64), "total_earned": earned,
        }))
    });
    api.read(
        ("GET /api/trust/history/{id}", READERS, "List an agent's interactions, newest first"),
        |log, call, paging| {
            let shown = |mark: &Arc<Mark>| {
                let each = mark.interaction.as_ref()?;
                Some(json!({
                    "interaction_id": mark.entry_id, "request_id": mark.request_id, "consumer_id": each.consumer_id,
                    "provider_id": mark.agent_id, "success": each.success, "confidence": each.confidence,
                    "verified": mark.reason == Reason::VerifiedSuccess, "cost": each.cost,
                    "response_ms": each.response_ms, "created_at": mark.created_at,
                }))
            };
            Ok(marks(log, call, paging, |mark| mark.interaction.is_some())?
                .iter()
                .filter_map(shown)
                .collect::<Vec<_>>())
        },
    );
    api.read(
        ("GET /api/trust/ledger/{id}", READERS, "List the changes of an agent's trust, newest first"),
        |log, call, paging| marks(log, call, paging, |_| true),
    );
    api.add(
        ("POST /api/trust/reinstate/{id}", OPERATOR, "Give an agent the trust of a newcomer again"),
        |call: Call, Nothing {}| async move { call.service().reinstate_agent(call.id).await },
    );
}
