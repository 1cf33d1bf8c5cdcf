//! An agent's listing.

use std::sync::Arc;

use nexus_store::{Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Capability, Claim, Locality};
use crate::{Id, Result, Time, not_found};

/// The owner of the agents that the operator registered.
pub(super) const OPERATOR: &str = "operator";

/// How an agent is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// A signed POST to `/nexus/handle`.
    #[default]
    Callback,
    /// An OpenAI-compatible chat endpoint.
    Openai,
    /// A2A 1.0 over JSON-RPC.
    A2a,
    /// Through the peer that has it.
    Peer,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Agent {
    pub id: Id,
    pub name: String,
    pub description: String,
    pub endpoint: String,
    pub protocol: Protocol,
    /// The model's name, or the agent's id at its peer.
    pub model: Option<String>,
    pub capabilities: Vec<Capability>,
    pub tags: Vec<String>,
    pub meta: Map<String, Value>,
    pub registered_at: Time,
    /// `operator`, the id of the token that enrolled it, or that of its peer.
    pub owner: String,
    pub allows_private: bool,
    /// The first of the agents that are much like it.
    pub cluster: Option<Id>,
    pub masked_key: String,
    /// The key that calls to it are signed or authorised with, encrypted.
    pub(crate) sealed_secret: Option<String>,
    pub locality: Option<Locality>,
    pub claims: Vec<Claim>,
    /// Its wallet and its marks stay, and it comes back with them.
    pub is_removed: bool,
}

impl Record for Agent {
    const TABLE: &str = "agents";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.id.0
    }
}

impl Agent {
    /// Every agent that has not been removed, oldest first.
    pub fn all(log: &Log) -> Result<Vec<Arc<Self>>> {
        Ok(log.all::<Self>()?.into_iter().filter(|agent| !agent.is_removed).collect())
    }

    /// The agent with this id, or else this name.
    pub fn find(log: &Log, given: &str) -> Result<Arc<Self>> {
        match given.parse().map_or(Ok(None), |Id(number)| log.get::<Self>(number))? {
            Some(agent) if !agent.is_removed => Ok(agent),
            _ => Self::all(log)?.into_iter().find(|agent| agent.name == given).ok_or_else(|| not_found("agent")),
        }
    }

    /// The agents that an enrol token has registered.
    pub fn of_token(log: &Log, token: &str) -> Result<Vec<Id>> {
        Ok(Self::all(log)?.iter().filter(|agent| agent.owner == token).map(|agent| agent.id).collect())
    }

    /// The owner of the wallet that goes by this id or name.
    pub fn party(log: &Log, given: &str) -> Result<Id> {
        match given.parse() {
            _ if Self::RESERVED.contains(&given) => Ok(Id::OPERATOR),
            Ok(id) if id >= Id::OPERATOR && crate::money::Wallet::of(log, id).is_ok() => Ok(id),
            _ => Ok(Self::find(log, given)?.id),
        }
    }

    /// The names of the operator's own wallet.
    pub(super) const RESERVED: [&str; 3] = [OPERATOR, "verification-system", "nexus-core"];

    pub fn is_the_operators(&self) -> bool {
        self.owner == OPERATOR
    }

    /// Whether they may be one party: those of one token or one cluster. The operator vouches for each of its own.
    pub fn is_related_to(&self, other: &Self) -> bool {
        let is_clustered = self.cluster.is_some() && self.cluster == other.cluster;
        self.id == other.id
            || !self.is_the_operators() && !other.is_the_operators() && (self.owner == other.owner || is_clustered)
    }
}
