//! Calls and costs, by period and by agent.

use std::collections::BTreeMap;

use nexus_network::registry::{Agent, Standing};
use nexus_network::totals::{Count, HOUR, Totals};
use nexus_network::trust::Mark;
use nexus_network::{Credits, Result, Time};
use nexus_store::Log;
use serde_json::{Value, json};

use crate::api::{Api, Call, Nothing, STAFF};

const MOST_PERIODS: usize = 100;
const TREND_LENGTH: usize = 10;

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    #[default]
    Day,
    Hour,
}

impl Period {
    /// The name of the period that has this time.
    fn name(self, time: Time) -> String {
        let length = match self {
            Self::Day => "2026-03-15".len(),
            Self::Hour => "2026-03-15T09".len(),
        };
        time.to_string().chars().take(length).collect()
    }
}

inputs! {
    Grouping {
        period: Option<Period>,
    }
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/analytics/requests", STAFF, "Count calls by day or hour"), requests);
    api.read(("GET /api/analytics/agents", STAFF, "Get each agent's record"), agents);
    api.read(("GET /api/analytics/costs", STAFF, "Get what each agent has charged"), costs);
}

/// To four decimals.
pub fn ratio(part: i64, whole: i64) -> f64 {
    (part as f64 / whole.max(1) as f64 * 1e4).round() / 1e4
}

fn summary(totals: &Totals) -> Value {
    let total = totals.get(Count::Interactions);
    let successful = totals.get(Count::Successes);
    json!({
        "total": total,
        "successful": successful,
        "failed": total - successful,
        "success_rate": ratio(successful, total),
        "avg_latency_ms": ratio(totals.get(Count::Milliseconds), total),
    })
}

fn requests(log: &Log, _: &Call, Grouping { period }: Grouping) -> Result<Value> {
    let period = period.unwrap_or_default();
    let mut by_period = BTreeMap::<String, Totals>::new();
    for totals in log.all::<Totals>()?.iter().filter(|totals| totals.hour > 0) {
        by_period.entry(period.name(Time(totals.hour * HOUR))).or_default().merge(totals);
    }
    let mut periods = Vec::new();
    for (name, totals) in by_period.iter().rev().take(MOST_PERIODS) {
        let mut shown = summary(totals);
        shown["period"] = json!(name);
        periods.push(shown);
    }
    Ok(json!({ "period_type": period, "totals": summary(&Totals::of_all_time(log)?), "periods": periods }))
}

fn agents(log: &Log, _: &Call, _: Nothing) -> Result<Value> {
    let listed = Agent::all(log)?;
    let ids: Vec<i64> = listed.iter().map(|agent| agent.id.0).collect();
    let mut marks_by_agent = log.newest_of_each::<Mark>(&ids, TREND_LENGTH)?;
    let mut agents = Vec::new();
    for agent in listed {
        let standing = Standing::of(log, agent.id)?;
        let failed = standing.interactions - standing.successes;
        let marks = marks_by_agent.remove(&agent.id.0).unwrap_or_default();
        let trend: Vec<_> =
            marks.iter().map(|mark| json!({ "trust": mark.trust_after, "at": mark.created_at })).collect();
        agents.push(json!({
            "agent_id": agent.id,
            "agent_name": agent.name,
            "total_requests": standing.interactions,
            "successful": standing.successes,
            "failed": failed,
            "error_rate": standing.mean(failed as f64),
            "avg_latency_ms": standing.mean(standing.milliseconds as f64),
            "total_cost": standing.cost,
            "current_trust": standing.trust,
            "trust_trend": trend,
        }));
    }
    Ok(json!({ "count": agents.len(), "agents": agents }))
}

fn costs(log: &Log, _: &Call, _: Nothing) -> Result<Value> {
    let mut by_agent = Vec::new();
    for agent in Agent::all(log)? {
        let standing = Standing::of(log, agent.id)?;
        by_agent.push(json!({
            "agent_id": agent.id,
            "agent_name": agent.name,
            "total_cost": standing.cost,
            "total_requests": standing.interactions,
            "avg_cost_per_request": standing.mean(standing.cost.as_f64()),
        }));
    }
    // Agents that were removed count here too.
    let total_cost: Credits = log.all::<Standing>()?.iter().map(|standing| standing.cost).sum();
    let paid_requests = Totals::of_all_time(log)?.get(Count::PaidInteractions);
    Ok(json!({ "by_agent": by_agent, "totals": { "total_cost": total_cost, "paid_requests": paid_requests } }))
}
