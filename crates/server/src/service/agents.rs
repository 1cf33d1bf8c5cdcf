//! Registering, listing and removing agents.

use std::sync::Arc;

use nexus_network::address::{self, Reach};
use nexus_network::registry::{
    Agent, Breaker, Capability, Enrolment, Protocol, Register, Remove, Standing, Status, why_not_asked,
};
use nexus_network::trust::{Mark, Reinstate};
use nexus_network::{Caller, Credits, Id, Result, Score, Settings, Time, existing, issue_key, not_found};
use nexus_store::{By, Log};
use serde_json::{Map, Value};

use super::{Paging, Service, Window, page_size};
use crate::agent2agent::card::Fetcher;
use crate::failure::{Failure, Outcome};

const BARRED: &str = "its address is private, which needs --allow-private on `nexus token create` or `nexus serve`";

outputs! {
    #[schemars(rename = "Agent")]
    AgentView {
        id: Id,
        name: String,
        description: String,
        endpoint: String,
        protocol: Protocol,
        model: Option<String>,
        capabilities: Vec<Capability>,
        tags: Vec<String>,
        meta: Map<String, Value>,
        trust_score: Score,
        status: Status,
        breaker: Breaker,
        cluster: Option<Id>,
        registered_at: Time,
        last_heartbeat: Time,
        total_interactions: u64,
        successful_interactions: u64,
        /// Whole only in the answer to a registration.
        api_key: String,
        auth_enabled: bool,
        /// Why it will not be called.
        warning: Option<String>,
        /// Why no request goes to it now, whatever its status.
        not_asked_because: Option<String>,
    }
}

inputs! {
    #[derive(Default)]
    AgentFilter {
        status: Option<Status>,
        capability: Option<String>,
        tag: Option<String>,
        limit: Option<u32>,
        offset: Option<u32>,
    }
    FromCard {
        /// The agent's base URL, or its card's.
        url: String,
        /// The public JWK that must have signed the card.
        key: Option<Map<String, Value>>,
        /// In place of the card's name.
        name: Option<String>,
        price_per_request: Option<Credits>,
        provider_key: Option<String>,
    }
}

impl AgentView {
    pub(crate) fn of(log: &Log, settings: &Settings, agent: &Agent) -> Result<Self> {
        let standing = Standing::of(log, agent.id)?;
        let now = Time::now();
        let is_barred = !agent.allows_private
            && !settings.allows_private
            && !agent.capabilities.is_empty()
            && address::endpoint(&agent.endpoint).is_ok_and(|url| Reach::of_url(&url) == Reach::Private);
        Ok(Self {
            id: agent.id,
            name: agent.name.clone(),
            description: agent.description.clone(),
            endpoint: agent.endpoint.clone(),
            protocol: agent.protocol,
            model: agent.model.clone(),
            capabilities: agent.capabilities.clone(),
            tags: agent.tags.clone(),
            meta: agent.meta.clone(),
            trust_score: standing.trust,
            status: standing.status_at(agent, now, settings),
            breaker: standing.breaker(now),
            cluster: agent.cluster,
            registered_at: agent.registered_at,
            last_heartbeat: standing.last_heartbeat,
            total_interactions: standing.interactions,
            successful_interactions: standing.successes,
            api_key: agent.masked_key.clone(),
            auth_enabled: true,
            warning: is_barred.then(|| BARRED.to_owned()),
            not_asked_because: why_not_asked(log, settings, now, agent)?,
        })
    }

    /// The agent with this name or id.
    pub(crate) fn find(log: &Log, settings: &Settings, agent: &str) -> Result<Self> {
        Self::of(log, settings, &*Agent::find(log, agent)?)
    }

    /// The most trusted first.
    pub(crate) fn list(log: &Log, settings: &Settings, keep: impl Fn(&Agent) -> bool) -> Result<Vec<Self>> {
        let mut views = Vec::new();
        for agent in Agent::all(log)? {
            if keep(&agent) {
                views.push(Self::of(log, settings, &agent)?);
            }
        }
        views.sort_by_key(|agent| std::cmp::Reverse(agent.trust_score));
        Ok(views)
    }
}

/// Whether an agent has this capability and this tag, as far as they are given.
pub(crate) fn offers(agent: &Agent, capability: &Option<String>, tag: &Option<String>) -> bool {
    capability.as_ref().is_none_or(|name| agent.capabilities.iter().any(|own| own.name.eq_ignore_ascii_case(name)))
        && tag.as_ref().is_none_or(|tag| agent.tags.contains(tag))
}

/// The changes of an agent's trust, newest first.
pub(crate) fn trust_marks(
    log: &Log,
    caller: &Caller,
    agent: &str,
    Paging { limit, before }: Paging,
    keep: fn(&Mark) -> bool,
) -> Result<Vec<Arc<Mark>>> {
    let agent = Agent::find(log, agent)?;
    caller.must_see(agent.id)?;
    let (marks, _) = log.page(By::Owner(agent.id.0), before.map(|id| id.0), page_size(limit, 50), keep)?;
    Ok(marks)
}

impl Service {
    /// Registers an agent. Only this result has its whole key.
    pub async fn register_agent(&self, enrolment: Enrolment) -> Outcome<AgentView> {
        self.write(|tx, service| {
            let provider_key = enrolment.provider_key.clone();
            let id = service.execute(tx, Register(enrolment))?;
            let api_key = issue_key(tx, id, provider_key)?;
            Ok(AgentView { api_key, ..AgentView::of(tx, &service.app.settings, &*existing(tx, id)?)? })
        })
        .await
    }

    /// Fetches an A2A agent's card, and registers what it says.
    pub async fn register_from_card(&self, given: FromCard) -> Outcome<AgentView> {
        let allows_private =
            self.caller.is_operator() || self.caller.allows_private || self.app.settings.allows_private;
        let url = address::endpoint(&given.url)?;
        let key = given.key.map(Value::Object);
        let fetcher = Fetcher { outbound: &self.app.outbound, allows_private };
        let card = fetcher.card(&url, key.as_ref()).await.map_err(Failure::invalid)?;
        let capability = |(name, description)| Capability {
            name,
            description,
            price_per_request: given.price_per_request.unwrap_or_default(),
            ..Capability::default()
        };
        let enrolment = Enrolment {
            meta: card.meta(),
            name: given.name.unwrap_or(card.name),
            endpoint: card.interface.url,
            description: card.description,
            capabilities: card.skills.into_iter().map(capability).collect(),
            protocol: Protocol::A2a,
            provider_key: given.provider_key,
            ..Enrolment::default()
        };
        self.register_agent(enrolment).await
    }

    /// The most trusted first.
    pub async fn agents(&self, filter: AgentFilter) -> Outcome<Vec<AgentView>> {
        let AgentFilter { status, capability, tag, limit, offset } = filter;
        self.read(move |log, service| {
            let mut agents = AgentView::list(log, &service.app.settings, |agent| offers(agent, &capability, &tag))?;
            if let Some(status) = status {
                agents.retain(|agent| agent.status == status);
            }
            Ok(Window { limit, offset }.cut(agents))
        })
        .await
    }

    /// Removes an agent, by name or id, and revokes its key.
    pub async fn remove_agent(&self, agent: String) -> Outcome<()> {
        self.write(move |tx, service| service.execute(tx, Remove { agent })).await
    }

    /// Gives an agent the trust of a newcomer again.
    pub async fn reinstate_agent(&self, agent: String) -> Outcome<Arc<Mark>> {
        self.write(move |tx, service| {
            let agent = service.execute(tx, Reinstate { agent })?;
            tx.page(By::Owner(agent.0), None, 1, |_| true)?.0.pop().ok_or_else(|| not_found("mark"))
        })
        .await
    }
}
