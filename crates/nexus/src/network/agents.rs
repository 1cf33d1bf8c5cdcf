//! `nexus agent`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Operator, amount, done, table, text};
use crate::terminal::Output;
use crate::{Outcome, input};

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
    price: Value,
    /// The environment variable that has the endpoint's bearer token
    #[arg(long, value_name = "VARIABLE")]
    key_from: Option<String>,
    /// Replace your agent of this name, which keeps its wallet and trust
    #[arg(long, conflicts_with = "a2a")]
    replace: bool,
}

fn add(
    operator: &Operator,
    Add { name, url, model, a2a, card_key, capability, price, key_from, replace }: Add,
) -> Result<Value> {
    let provider_key =
        key_from.map(|name| std::env::var(&name).with_context(|| format!("{name} is not set"))).transpose()?;
    if a2a {
        let key = |path: PathBuf| {
            serde_json::from_str::<Value>(&input::text(&path)?)
                .with_context(|| format!("{} is not a JWK", input::name(&path)))
        };
        let card = json!({
            "url": url, "name": name, "key": card_key.map(key).transpose()?, "price_per_request": price,
            "provider_key": provider_key,
        });
        return operator.call("POST /api/registry/a2a", "", card);
    }
    let offer = |name| json!({ "name": name, "price_per_request": price, "languages": ["*"] });
    let capabilities: Vec<_> = capability.iter().filter(|_| url.is_some()).map(offer).collect();
    let listing = json!({
        "name": name, "endpoint": url.unwrap_or_default(), "capabilities": capabilities,
        "protocol": if model.is_some() { "openai" } else { "callback" }, "model": model,
        "provider_key": provider_key, "reclaim": replace,
    });
    operator.call("POST /api/registry/agents", "", listing)
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    let operator = Operator::new()?;
    match command {
        Command::Add(args) => {
            let agent = add(&operator, *args)?;
            let [name, id, key] = ["name", "id", "api_key"].map(|member| text(&agent[member]));
            let key = if agent["protocol"] == "callback" {
                format!(" Its key, shown only now:\n{key}")
            } else {
                String::new()
            };
            done(&agent, format!("Registered {name} as {id}.{key}"), out)
        }
        Command::List => {
            let columns = ["id", "name", "status", "trust_score", "protocol", "capabilities", "warning"];
            table(
                &operator.call("GET /api/registry/agents", "", json!({}))?,
                &columns,
                "No agents yet: see `nexus agent add --help`.",
                out,
            )
        }
        Command::Remove { agent } => {
            operator.call("DELETE /api/registry/agents/{id}", &agent, json!({}))?;
            done(&json!({ "removed": agent }), "Removed.", out)
        }
        Command::Reinstate { agent } => {
            let mark = operator.call("POST /api/trust/reinstate/{id}", &agent, json!({}))?;
            done(&mark, format!("Its trust is {}.", mark["trust_after"]), out)
        }
    }
}
