//! Health, statistics and metrics.

use std::collections::BTreeMap;

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::FutureExt;
use nexus_network::registry::{Agent, Standing, Status};
use nexus_network::totals::{Count, HOUR, Totals};
use nexus_network::trust::Mark;
use nexus_network::{Credits, Result, Role, Time};
use nexus_store::{By, Log};
use serde_json::{Map, Value, json};

use super::{defense, payments, peers, policy, protocol};
use crate::api::{Api, Call, Nothing, Output, PUBLIC, STAFF};
use crate::metrics;
use crate::service::agents::AgentView;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    #[default]
    Day,
    Hour,
}

inputs! {
    Grouping {
        period: Option<Period>,
    }
}

outputs! {
    Session {
        role: Role,
        project: String,
        /// The dashboard shows a repository on the server's own disk.
        has_repository: bool,
        /// How many entries the log has.
        log_size: u64,
        pending_reviews: i64,
    }
}

fn share(part: i64, whole: i64) -> f64 {
    (part as f64 / whole.max(1) as f64 * 1e4).round() / 1e4
}

fn summary(totals: &Totals) -> Value {
    let (total, successful) = (totals.get(Count::Interactions), totals.get(Count::Successes));
    json!({
        "total": total, "successful": successful, "failed": total - successful,
        "success_rate": share(successful, total), "avg_latency_ms": share(totals.get(Count::Milliseconds), total),
    })
}

fn stats(log: &Log, call: &Call, Nothing {}: Nothing) -> Result<Value> {
    let (agents, totals) = (AgentView::list(log, &call.app.settings, |_| true)?, Totals::of_all_time(log)?);
    let (total, successful) = (totals.get(Count::Interactions), totals.get(Count::Successes));
    Ok(json!({
        "agents_total": agents.len(),
        "agents_online": agents.iter().filter(|agent| agent.status == Status::Online).count(),
        "agents_auth_enabled": agents.len(),
        "agents_ws_connected": std::sync::Arc::strong_count(&call.project.agent_sockets) - 1,
        "interactions_total": total, "interactions_successful": successful,
        "success_rate": share(successful, total), "verifications_total": totals.get(Count::Verifications),
        "verifications_consensus": totals.get(Count::Passes), "version": VERSION, "federation": peers::stats(log)?,
        "payments": payments::stats(log)?, "defense": defense::stats(log)?, "policy": policy::stats(log)?,
    }))
}

fn by_agent(log: &Log, shown: impl Fn(&Agent, &Standing) -> Result<Value>) -> Result<Vec<Value>> {
    Agent::all(log)?.iter().map(|agent| shown(agent, &*Standing::of(log, agent.id)?)).collect()
}

pub fn add(api: &mut Api) {
    api.read(
        ("GET /health", PUBLIC, "See that the server and its database answer. Breakers are shown to staff"),
        |log, call, Nothing {}| {
            log.size()?;
            let standings = if STAFF.contains(&call.caller.role) { log.all::<Standing>()? } else { Vec::new() };
            let called = standings.iter().filter(|standing| standing.interactions > 0);
            let breakers: Map<_, _> =
                called.map(|standing| (standing.agent_id.to_string(), protocol::breaker(standing))).collect();
            Ok(json!({ "status": "ok", "version": VERSION, "circuit_breakers": breakers }))
        },
    );
    api.read(
        ("GET /api/session", &[Role::Operator, Role::Viewer, Role::Editor], "See who the credential is"),
        |log, call, Nothing {}| {
            let (project, pending_reviews) =
                (call.project.name.clone(), Totals::of_all_time(log)?.get(Count::OpenReviews));
            Ok(Session {
                role: call.caller.role,
                project,
                has_repository: super::guard::local(&call.app, &call.project).is_some(),
                log_size: log.size()?,
                pending_reviews,
            })
        },
    );
    api.read(("GET /api/stats", STAFF, "Get the project's figures"), stats);
    let metrics = |call: Call, _| {
        async move {
            let (totals, entries) = call.project.read(|log| Ok((Totals::of_all_time(log)?, log.size()?))).await?;
            let text = metrics::render(
                std::sync::Arc::ptr_eq(&call.project, &call.app.default).then_some(&*call.app),
                &totals,
                entries,
            );
            Ok(Output::Other(
                ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text).into_response(),
            ))
        }
        .boxed()
    };
    api.raw::<Nothing, String>(("GET /metrics", STAFF, "Get metrics as text, for Prometheus"), Box::new(metrics));
    api.read(("GET /api/analytics/requests", STAFF, "Count calls by day or hour"), |log, _, Grouping { period }| {
        let (period, mut periods) = (period.unwrap_or_default(), BTreeMap::<_, Totals>::new());
        for totals in log.all::<Totals>()?.iter().filter(|totals| totals.hour > 0) {
            periods
                .entry(format!(
                    "{:.*}",
                    if period == Period::Day { 10 } else { 13 },
                    Time(totals.hour * HOUR).to_string()
                ))
                .or_default()
                .merge(totals);
        }
        let latest = periods.iter().rev().take(100).map(|(name, totals)| {
            let mut line = summary(totals);
            line["period"] = json!(name);
            line
        });
        Ok(json!({
            "period_type": period, "totals": summary(&Totals::of_all_time(log)?),
            "periods": latest.collect::<Vec<_>>(),
        }))
    });
    api.read(("GET /api/analytics/agents", STAFF, "Get each agent's record"), |log, _, Nothing {}| {
        let agents = by_agent(log, |agent, own| {
            let (marks, failed) =
                (log.page::<Mark>(By::Owner(agent.id.0), None, 10, |_| true)?.0, own.interactions - own.successes);
            let trend = marks.iter().map(|mark| json!({ "trust": mark.trust_after, "at": mark.created_at }));
            Ok(json!({
                "agent_id": agent.id, "agent_name": agent.name, "total_requests": own.interactions,
                "successful": own.successes, "failed": failed, "error_rate": own.mean(failed as f64),
                "avg_latency_ms": own.mean(own.milliseconds as f64), "total_cost": own.cost,
                "current_trust": own.trust,
                "trust_trend": trend.collect::<Vec<_>>(),
            }))
        })?;
        Ok(json!({ "count": agents.len(), "agents": agents }))
    });
    api.read(("GET /api/analytics/costs", STAFF, "Get what each agent has charged"), |log, _, Nothing {}| {
        let agents = by_agent(log, |agent, own| {
            Ok(json!({
                "agent_id": agent.id, "agent_name": agent.name, "total_cost": own.cost,
                "total_requests": own.interactions, "avg_cost_per_request": own.mean(own.cost.as_f64()),
            }))
        })?;
        let total: Credits = log.all::<Standing>()?.iter().map(|own| own.cost).sum();
        Ok(json!({
            "by_agent": agents,
            "totals": { "total_cost": total, "paid_requests": Totals::of_all_time(log)?.get(Count::PaidInteractions) },
        }))
    });
}
