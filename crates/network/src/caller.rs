//! Who gives a command, and what that lets it see and do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Id, Refusal, Result, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Operator,
    Viewer,
    /// Registers agents, and keeps them alive.
    Enrol,
    /// Shares a clone's plans.
    Editor,
    /// Verifies cases, and nothing else.
    Verifier,
    Agent,
    /// Another server.
    Peer,
}

#[derive(Clone, Debug)]
pub struct Caller {
    pub role: Role,
    /// The id of its token, or of the token or member behind its session.
    pub token: String,
    /// The agent or peer that it is or, for an enrol token, the agents that it has registered.
    pub parties: Vec<Id>,
    /// The agents that it registers may be at private addresses.
    pub allows_private: bool,
}

impl Caller {
    /// The operator, at the command line.
    pub fn operator() -> Self {
        Self { role: Role::Operator, token: "local".to_owned(), parties: Vec::new(), allows_private: true }
    }

    /// The server, when it acts by itself.
    pub fn server() -> Self {
        Self { token: String::new(), ..Self::operator() }
    }

    pub fn is_operator(&self) -> bool {
        self.role == Role::Operator
    }

    pub fn is_staff(&self) -> bool {
        matches!(self.role, Role::Operator | Role::Viewer)
    }

    /// Whether it may read what is private to this party.
    pub fn sees(&self, party: Id) -> bool {
        self.is_staff() || self.parties.contains(&party)
    }

    pub fn acts_as(&self, party: Id) -> bool {
        self.is_operator() || self.parties.contains(&party)
    }

    pub fn must_see(&self, party: Id) -> Result<()> {
        require(self.sees(party), Refusal::Forbidden, "an agent sees only its own affairs")
    }

    pub fn must_act_as(&self, party: Id) -> Result<()> {
        require(self.acts_as(party), Refusal::Forbidden, "an agent acts only as itself")
    }

    /// `action` completes "only the operator …".
    pub fn must_be_operator(&self, action: &str) -> Result<()> {
        require(self.is_operator(), Refusal::Forbidden, format_args!("only the operator {action}"))
    }

    /// The wallets that it pays from when it asks in nobody else's name.
    pub fn wallets(&self) -> &[Id] {
        if self.is_staff() { &[Id::OPERATOR] } else { &self.parties }
    }

    /// What its use of the server is counted under: its agent, or else its token.
    pub fn account(&self) -> Id {
        self.parties.first().copied().or(self.token.parse().ok()).unwrap_or(Id::OPERATOR)
    }

    /// Its name in the log.
    pub fn name(&self) -> String {
        let role = format!("{:?}", self.role).to_lowercase();
        match (self.role, self.parties.first()) {
            (Role::Agent | Role::Peer, Some(party)) => format!("{role}:{party}"),
            _ if self.token.is_empty() => "nexus".to_owned(),
            _ => format!("{role}:{}", self.token),
        }
    }
}
