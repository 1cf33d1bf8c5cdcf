//! Which providers a request may go to, and in what order. Every path comes through here.

use std::collections::BTreeSet;
use std::sync::Arc;

use nexus_store::Log;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agent, Breaker, Capability, Policy, Protocol, Standing, Status};
use crate::address::{self, Reach};
use crate::requests::Request;
use crate::{Credits, Id, Result, Settings, Time, trust};

/// How many different reasons a refusal gives.
const REASONS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    #[default]
    Best,
    Cheapest,
    Fastest,
    Trusted,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub agent: Arc<Agent>,
    listing: usize,
    pub score: f64,
}

impl Candidate {
    pub(crate) fn named(agent: Arc<Agent>, capability: &str) -> Option<Self> {
        Some(Self {
            listing: agent.capabilities.iter().position(|listed| listed.name == capability)?,
            agent,
            score: 1.0,
        })
    }

    pub fn capability(&self) -> &Capability {
        &self.agent.capabilities[self.listing]
    }

    pub fn price(&self) -> Credits {
        self.capability().price_per_request
    }
}

#[derive(Debug, Default)]
pub struct Routes {
    /// The best first.
    pub candidates: Vec<Candidate>,
    /// The policies that are in force.
    pub policies: Vec<String>,
    /// Why policy bars some providers that offer the capability, and why others cannot be asked.
    pub barred: BTreeSet<String>,
    pub unavailable: BTreeSet<String>,
}

fn score(strategy: Strategy, capability: &Capability, standing: &Standing) -> f64 {
    let [trust, speed, price, fit] = match strategy {
        Strategy::Best => [0.4, 0.3, 0.2, 0.1],
        Strategy::Cheapest => [0.2, 0.1, 0.7, 0.0],
        Strategy::Fastest => [0.2, 0.7, 0.1, 0.0],
        Strategy::Trusted => [0.8, 0.1, 0.1, 0.0],
    };
    let speed = speed * (1.0 - (capability.avg_response_ms / 30_000.0).min(1.0));
    let price = price * (1.0 - (capability.price_per_request.as_f64() / 10.0).min(1.0));
    let health = (1.0 - 0.25 * f64::from(standing.consecutive_failures)).max(0.1);
    (trust * standing.trust.as_f64() + speed + price + fit) * health
}

/// `is_for_peer` keeps a request from going round between servers.
pub fn route(
    log: &Log,
    settings: &Settings,
    now: Time,
    request: &Request,
    (consumer, is_for_peer): (Id, bool),
) -> Result<Routes> {
    let policies: Vec<_> = Policy::all(log)?.into_iter().filter(|policy| policy.enabled == 1).collect();
    let mut routes =
        Routes { policies: policies.iter().map(|policy| policy.name.clone()).collect(), ..Routes::default() };
    let agents = match &request.to_agent {
        Some(wanted) => Vec::from_iter(Agent::find(log, wanted).ok()),
        None => Agent::all(log)?.into_iter().filter(|agent| agent.id != consumer).collect(),
    };
    let language = |tag: &str| tag.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    let fits = |(_, capability): &(usize, &Capability)| {
        request.capability.as_ref().is_none_or(|wanted| capability.name.eq_ignore_ascii_case(wanted))
            && capability
                .languages
                .iter()
                .any(|own| own == "*" || *own == request.language || language(own) == language(&request.language))
    };
    for agent in agents.iter().filter(|agent| !is_for_peer || agent.protocol != Protocol::Peer) {
        let Some((listing, capability)) =
            agent.capabilities.iter().enumerate().filter(fits).min_by_key(|(_, each)| each.price_per_request)
        else {
            continue;
        };
        let standing = Standing::of(log, agent.id)?;
        let rules = policies
            .iter()
            .map(|policy| (&*policy.name, &policy.rules))
            .chain(request.policy.iter().map(|rules| ("of the request", rules)));
        let bar = rules.into_iter().find_map(|(name, rules)| {
            Some(format!("policy {name}: {}", rules.bars(agent, capability, standing.trust, now)?))
        });
        let is_reachable = || {
            agent.allows_private
                || settings.allows_private
                || address::endpoint(&agent.endpoint).is_ok_and(|url| Reach::of_url(&url) == Reach::Public)
        };
        let fault = match standing.status_at(agent, now, settings) {
            _ if bar.is_some() => bar.clone(),
            status if status != Status::Online => Some(format!("it is {status:?}").to_lowercase()),
            _ if standing.trust < trust::ROUTABLE => Some("its trust is too low".to_owned()),
            _ if standing.breaker(now) == Breaker::Open => Some("its circuit breaker is open".to_owned()),
            _ if request.budget.is_some_and(|budget| capability.price_per_request > budget) => {
                Some("its price is above the budget".to_owned())
            }
            _ if !is_reachable() => Some("its address is private, which the operator has not allowed".to_owned()),
            _ => capability
                .check_input(request)
                .err()
                .map(|fault| format!("the request does not meet its input schema: {fault}")),
        };
        let reasons = if bar.is_some() { &mut routes.barred } else { &mut routes.unavailable };
        match fault {
            Some(fault) => reasons.extend((reasons.len() < REASONS).then(|| format!("{}: {fault}", agent.name))),
            None => {
                let score =
                    if request.to_agent.is_some() { 1.0 } else { score(request.strategy, capability, &standing) };
                routes.candidates.push(Candidate { agent: agent.clone(), listing, score });
            }
        }
    }
    routes.candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.price().cmp(&b.price())));
    Ok(routes)
}
