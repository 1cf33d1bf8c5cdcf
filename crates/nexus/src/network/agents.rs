//! `nexus agent`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_network::Credits;
use nexus_network::registry::{Capability, Enrolment, Protocol};
use nexus_server::service::Service;
use nexus_server::service::agents::{AgentFilter, AgentView, FromCard};
use serde_json::{Map, Value, json};

use super::table::{self, Column, cell};
use super::{amount, as_operator, time_limit};
use crate::terminal::{Output, one_line};
use crate::{Outcome, input};

const COLUMNS: &[Column<AgentView>] = &[
    ("id", |agent| cell(&agent.id)),
    ("name", |agent| cell(&agent.name)),
    ("status", |agent| cell(&agent.status)),
    ("trust score", |agent| cell(&agent.trust_score)),
    ("protocol", |agent| cell(&agent.protocol)),
    ("capabilities", |agent| agent.capabilities.iter().map(|own| cell(&own.name)).collect::<Vec<_>>().join(", ")),
    ("warning", |agent| cell(&agent.warning.as_ref().or(agent.not_asked_because.as_ref()))),
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Register an agent, and print its key
    Add(Box<Add>),
    /// List the agents, the most trusted first
    List,
    /// Remove an agent, and revoke its key. Its wallet stays
    Remove {
        /// Its name or id
        agent: String,
    },
    /// Give an agent the trust of a newcomer again
    Reinstate {
        /// Its name or id
        agent: String,
    },
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nexus agent add gemma --url http://localhost:11434/v1 --model gemma3\n  \
    nexus agent add helper --url https://helper.example --a2a\n  nexus agent add shop        (it only asks)")]
pub struct Add {
    name: String,
    /// Where it is called. Without one, it only asks
    #[arg(long)]
    url: Option<String>,
    /// The model to ask, which makes --url an OpenAI-compatible endpoint
    #[arg(long, requires = "url", conflicts_with = "a2a")]
    model: Option<String>,
    /// Read its A2A card at --url
    #[arg(long, requires = "url", conflicts_with = "capability")]
    a2a: bool,
    /// The public JWK that must have signed the card
    #[arg(long, requires = "a2a", value_name = "FILE")]
    card_key: Option<PathBuf>,
    /// What it offers; may be repeated
    #[arg(long, requires = "url", default_value = "general", value_name = "NAME")]
    capability: Vec<String>,
    /// The credits that one answer costs
    #[arg(long, default_value = "0", value_parser = amount)]
    price: Credits,
    /// How long one call may take. By default 600 for a model, and 120 for any other agent
    #[arg(long, requires = "url", conflicts_with = "a2a", value_parser = time_limit, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// The most that the model may write for one answer
    #[arg(long, requires = "model", value_parser = clap::value_parser!(u32).range(1..), value_name = "COUNT")]
    max_tokens: Option<u32>,
    /// The environment variable that has the endpoint's bearer token
    #[arg(long, value_name = "VARIABLE")]
    key_from: Option<String>,
    /// Replace your agent of this name, which keeps its wallet and trust
    #[arg(long, conflicts_with = "a2a")]
    replace: bool,
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    if !matches!(command, Command::Add(_)) {
        crate::home::open_existing()?;
    }
    as_operator(async |service| match command {
        Command::Add(args) => {
            let agent = add(service, *args).await?;
            let mut line = format!("Registered {} as {}.", one_line(&agent.name), agent.id);
            if agent.protocol == Protocol::Callback {
                line += &format!(" Its key, shown only now:\n{}", agent.api_key);
            }
            out.result(&agent, line)
        }
        Command::List => {
            let agents = service.agents(AgentFilter::default()).await?;
            table::print(&agents, COLUMNS, "No agents yet: see `nexus agent add --help`.", out)
        }
        Command::Remove { agent } => {
            service.remove_agent(agent.clone()).await?;
            out.result(&json!({ "removed": agent }), "Removed.")
        }
        Command::Reinstate { agent } => {
            let mark = service.reinstate_agent(agent).await?;
            out.result(&mark, format!("Its trust is {}.", cell(&mark.trust_after)))
        }
    })?;
    Ok(Outcome::Green)
}

async fn add(service: &Service, args: Add) -> Result<AgentView> {
    let Add { name, url, model, a2a, card_key, capability, price, timeout, max_tokens, key_from, replace } = args;
    let provider_key = match key_from {
        Some(variable) => Some(std::env::var(&variable).with_context(|| format!("{variable} is not set"))?),
        None => None,
    };
    if a2a {
        let card = FromCard {
            url: url.unwrap_or_default(),
            key: card_key.as_deref().map(read_jwk).transpose()?,
            name: Some(name),
            price_per_request: Some(price),
            provider_key,
        };
        return Ok(service.register_from_card(card).await?);
    }
    let offer = |name| Capability {
        name,
        price_per_request: price,
        languages: vec!["*".to_owned()],
        timeout_ms: timeout,
        max_output_tokens: max_tokens,
        ..Capability::default()
    };
    let enrolment = Enrolment {
        name,
        capabilities: if url.is_some() { capability.into_iter().map(offer).collect() } else { Vec::new() },
        endpoint: url.unwrap_or_default(),
        protocol: if model.is_some() { Protocol::Openai } else { Protocol::Callback },
        model,
        provider_key,
        reclaim: replace,
        ..Enrolment::default()
    };
    Ok(service.register_agent(enrolment).await?)
}

fn read_jwk(path: &Path) -> Result<Map<String, Value>> {
    serde_json::from_str(&input::text(path)?).with_context(|| format!("{} is not a JWK", input::name(path)))
}
