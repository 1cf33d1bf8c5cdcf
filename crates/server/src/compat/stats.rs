//! Counts of what a project holds.

use std::sync::Arc;

use nexus_network::money::Wallet;
use nexus_network::registry::{Agent, Policy, Status};
use nexus_network::totals::{Count, Totals};
use nexus_network::{Credits, Id, Result};
use nexus_store::Log;
use serde_json::{Value, json};

use super::analytics::ratio;
use crate::api::{Api, Call, Nothing, STAFF};
use crate::service::agents::AgentView;
use crate::service::peers::PeerView;

pub fn add(api: &mut Api) {
    api.read(("GET /api/stats", STAFF, "Get the project's figures"), all);
    api.read(("GET /api/federation/stats", STAFF, "Count peers and their agents"), |log, _, Nothing {}| {
        federation(log)
    });
    api.read(("GET /api/payments/stats", STAFF, "See where all credit is"), |log, _, Nothing {}| payments(log));
    api.read(("GET /api/defense/stats", STAFF, "Count slashes, escrows and challenges"), |log, _, Nothing {}| {
        defense(log)
    });
    api.read(("GET /api/policy/stats", STAFF, "Count policies and claims"), |log, _, Nothing {}| policy(log));
}

fn all(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let agents = AgentView::list(log, &call.app.settings, |_| true)?;
    let totals = Totals::of_all_time(log)?;
    Ok(json!({
        "agents_total": agents.len(),
        "agents_online": agents.iter().filter(|agent| agent.status == Status::Online).count(),
        "agents_auth_enabled": agents.len(),
        "agents_ws_connected": Arc::strong_count(&call.project.agent_sockets) - 1,
        "interactions_total": totals.get(Count::Interactions),
        "interactions_successful": totals.get(Count::Successes),
        "success_rate": ratio(totals.get(Count::Successes), totals.get(Count::Interactions)),
        "verifications_total": totals.get(Count::Verifications),
        "verifications_consensus": totals.get(Count::Passes),
        "version": env!("CARGO_PKG_VERSION"),
        "federation": federation(log)?,
        "payments": payments(log)?,
        "defense": defense(log)?,
        "policy": policy(log)?,
    }))
}

fn federation(log: &Log) -> Result<Value> {
    let peers = PeerView::list(log)?;
    Ok(json!({
        "peers": peers.len(),
        "remote_agents": peers.iter().map(|peer| peer.agent_count).sum::<usize>(),
        "peers_online": peers.iter().filter(|peer| peer.status == "online").count(),
    }))
}

fn payments(log: &Log) -> Result<Value> {
    let totals = Totals::of_all_time(log)?;
    let mut wallets = log.all::<Wallet>()?;
    wallets.retain(|wallet| !wallet.is_the_systems());
    Ok(json!({
        "wallets": wallets.len(),
        "total_credits_in_circulation": wallets.iter().map(|wallet| wallet.balance).sum::<Credits>(),
        "total_transactions": totals.get(Count::Transfers),
        "total_volume": Credits(totals.get(Count::Volume)),
        "in_escrow": Wallet::of(log, Id::ESCROW)?.balance,
        "in_treasury": Wallet::of(log, Id::TREASURY)?.balance,
        "topped_up": Credits::ZERO - Wallet::of(log, Id::MINT)?.balance,
    }))
}

fn defense(log: &Log) -> Result<Value> {
    let totals = Totals::of_all_time(log)?;
    Ok(json!({
        "total_slashes": totals.get(Count::Slashes),
        "escrows_held": totals.get(Count::OpenEscrows),
        "escrows_total": totals.get(Count::Escrows),
        "challenges_total": totals.get(Count::Challenges),
        "challenges_upheld": totals.get(Count::ChallengesUpheld),
        "reviews_pending": totals.get(Count::OpenReviews),
    }))
}

fn policy(log: &Log) -> Result<Value> {
    let agents = Agent::all(log)?;
    let claims: Vec<_> = agents.iter().flat_map(|agent| &agent.claims).collect();
    Ok(json!({
        "agents_with_locality": agents.iter().filter(|agent| agent.locality.is_some()).count(),
        "compliance_claims": claims.len(),
        "verified_claims": claims.iter().filter(|claim| claim.verified == 1).count(),
        "active_policies": Policy::all(log)?.iter().filter(|policy| policy.enabled == 1).count(),
        "active_gateways": 0,
        "audit_events": log.size()?,
    }))
}
