//! Which providers a request may go to, and in what order. Every path comes through here.

use std::collections::BTreeSet;
use std::sync::Arc;

use nexus_store::Log;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agent, Breaker, Capability, Peer, Policy, Protocol, Standing, Status};
use crate::address::{self, Reach};
use crate::requests::Request;
use crate::{Credits, Id, Result, Settings, Time};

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
    /// The policies that are in force, by id and name.
    pub policies: Vec<(Id, String)>,
    /// Why policy bars some providers that offer the capability, and why others cannot be asked.
    pub barred: BTreeSet<String>,
    pub unavailable: BTreeSet<String>,
}

fn score(strategy: Strategy, capability: &Capability, standing: &Standing, now: Time) -> f64 {
    let [trust, speed, price, fit] = match strategy {
        Strategy::Best => [0.4, 0.3, 0.2, 0.1],
        Strategy::Cheapest => [0.2, 0.1, 0.7, 0.0],
        Strategy::Fastest => [0.2, 0.7, 0.1, 0.0],
        Strategy::Trusted => [0.8, 0.1, 0.1, 0.0],
    };
    let milliseconds = capability.avg_response_ms.max(standing.mean(standing.milliseconds as f64));
    let speed = speed * (1.0 - (milliseconds / 30_000.0).min(1.0));
    let price = price * (1.0 - (capability.price_per_request.as_f64() / 10.0).min(1.0));
    // Failures weigh only for a while, since a provider that is never asked could not show that it has recovered.
    let has_just_failed = standing.last_failure.is_some_and(|last| last.is_recent(now, Standing::RECOVERY));
    let failures = if has_just_failed { standing.consecutive_failures } else { 0 };
    let health = (1.0 - 0.25 * f64::from(failures)).max(0.1);
    (trust * standing.trust.as_f64() + speed + price + fit) * health
}

/// The position of the agent's cheapest capability that fits the request.
fn offer(agent: &Agent, request: &Request) -> Option<usize> {
    fn language(tag: &str) -> &str {
        tag.split(['-', '_']).next().unwrap_or_default()
    }
    let speaks = |own: &String| own == "*" || language(own).eq_ignore_ascii_case(language(&request.language));
    let fitting = agent.capabilities.iter().enumerate().filter(|(_, capability)| {
        request.capability.as_ref().is_none_or(|wanted| capability.name.eq_ignore_ascii_case(wanted))
            && capability.languages.iter().any(speaks)
    });
    fitting.min_by_key(|(_, capability)| capability.price_per_request).map(|(position, _)| position)
}

/// Why a provider takes no request now, whatever the request is.
fn absence(agent: &Agent, standing: &Standing, settings: &Settings, now: Time) -> Option<&'static str> {
    let is_reachable = || {
        agent.allows_private
            || settings.allows_private
            || address::endpoint(&agent.endpoint).is_ok_and(|url| Reach::of_url(&url) == Reach::Public)
    };
    match standing.status_at(agent, now, settings) {
        Status::Offline => Some("it is offline"),
        Status::Degraded => Some("it is degraded"),
        Status::Suspect => Some("it is suspect"),
        Status::Online if standing.is_expelled(now) => Some("its trust is too low"),
        Status::Online if standing.breaker(now) == Breaker::Open => Some("its circuit breaker is open"),
        Status::Online if standing.is_busy(now) => Some("it has asked to be called later"),
        Status::Online if !is_reachable() => Some("its address is private, which the operator has not allowed"),
        Status::Online => None,
    }
}

/// Why a provider that policy allows cannot be asked now.
fn hindrance(
    candidate: &Candidate,
    standing: &Standing,
    settings: &Settings,
    now: Time,
    request: &Request,
) -> Option<String> {
    if let Some(reason) = absence(&candidate.agent, standing, settings, now) {
        return Some(reason.to_owned());
    }
    if request.budget.is_some_and(|budget| candidate.price() > budget) {
        return Some("its price is above the budget".to_owned());
    }
    candidate.capability().cannot_take(request)
}

/// Why no request at all goes to a provider now. `None` if some may, and for an agent that offers nothing.
pub fn why_not_asked(log: &Log, settings: &Settings, now: Time, agent: &Agent) -> Result<Option<String>> {
    if agent.capabilities.is_empty() {
        return Ok(None);
    }
    let standing = Standing::of(log, agent.id)?;
    if let Some(reason) = absence(agent, &standing, settings, now) {
        return Ok(Some(reason.to_owned()));
    }
    let policies = Policy::all(log)?;
    let bar = |capability: &Capability| {
        policies.iter().filter(|policy| policy.enabled == 1).find_map(|policy| {
            let reason = policy.rules.bars(agent, capability, standing.trust, now)?;
            Some(format!("the policy {} bars it: {reason}", policy.name))
        })
    };
    let bars: Option<Vec<_>> = agent.capabilities.iter().map(bar).collect();
    Ok(bars.and_then(|bars| bars.into_iter().next()))
}

fn note_reason(reasons: &mut BTreeSet<String>, agent: &Agent, reason: String) {
    if reasons.len() < REASONS {
        reasons.insert(format!("{}: {reason}", agent.name));
    }
}

pub fn route(log: &Log, settings: &Settings, now: Time, request: &Request, consumer: Id) -> Result<Routes> {
    let mut policies = Policy::all(log)?;
    policies.retain(|policy| policy.enabled == 1);
    let mut routes = Routes::default();
    routes.policies.extend(policies.iter().map(|policy| (policy.policy_id, policy.name.clone())));
    let mut agents = match &request.to_agent {
        Some(wanted) => Vec::from_iter(Agent::find(log, wanted).ok()),
        None => Agent::all(log)?.into_iter().filter(|agent| agent.id != consumer).collect(),
    };
    // A request must not go round between servers.
    if log.get::<Peer>(consumer.0)?.is_some() {
        agents.retain(|agent| agent.protocol != Protocol::Peer);
    }
    for agent in agents {
        let Some(listing) = offer(&agent, request) else { continue };
        let standing = Standing::of(log, agent.id)?;
        let mut candidate = Candidate { agent, listing, score: 1.0 };
        let of_project = policies.iter().map(|policy| (&*policy.name, &policy.rules));
        let bar =
            of_project.chain(request.policy.iter().map(|rules| ("of the request", rules))).find_map(|(name, rules)| {
                let reason = rules.bars(&candidate.agent, candidate.capability(), standing.trust, now)?;
                Some(format!("policy {name}: {reason}"))
            });
        if let Some(bar) = bar {
            note_reason(&mut routes.barred, &candidate.agent, bar);
        } else if let Some(hindrance) = hindrance(&candidate, &standing, settings, now, request) {
            note_reason(&mut routes.unavailable, &candidate.agent, hindrance);
        } else {
            if request.to_agent.is_none() {
                candidate.score = score(request.strategy, candidate.capability(), &standing, now);
            }
            routes.candidates.push(candidate);
        }
    }
    routes.candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.price().cmp(&b.price())));
    Ok(routes)
}
