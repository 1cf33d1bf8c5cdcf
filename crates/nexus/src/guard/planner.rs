//! Finds a plan's claims in its description: by matching names, and with a chat model if one is set.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use nexus_guard::{Reference, Repo, Weight};
use nexus_server::chat::{self, Exchange, HttpReply, Next};
use serde::Deserialize;
use serde_json::{Value, json};

use super::references;

const CANDIDATES: usize = 120;
const TIME_LIMIT: Duration = Duration::from_secs(600);
const TASK: &str = "A programmer is about to do a task. From the list, choose the existing symbols that the new code will \
    call or depend on. Answer with JSON only: {\"claims\": [{\"symbol\": \"PATH#NAME\", \"weight\": \"low|medium|high\"}]}";

#[derive(Clone, clap::Args)]
pub struct Args {
    /// An OpenAI-compatible endpoint that proposes claims, such as http://127.0.0.1:11434/v1. It is sent the description,
    /// paths and names. NEXUS_PLANNER_KEY is its key, if it needs one
    #[arg(long, env = "NEXUS_PLANNER_URL", requires = "planner_model", value_name = "URL")]
    planner_url: Option<String>,
    /// The model to ask there
    #[arg(long, env = "NEXUS_PLANNER_MODEL", value_name = "NAME")]
    planner_model: Option<String>,
}

#[derive(Deserialize)]
struct Proposal {
    claims: Vec<Proposed>,
}

#[derive(Deserialize)]
struct Proposed {
    symbol: String,
    #[serde(default)]
    weight: Weight,
}

impl Args {
    pub fn claims(&self, repo: &Repo, description: &str) -> Result<Vec<(Reference, Weight)>> {
        let scan = nexus_guard::scan(repo.root())?;
        let mut claims = nexus_guard::named_in(description, &scan);
        if let Some(url) = &self.planner_url {
            let candidates = nexus_guard::candidates(description, &scan, CANDIDATES);
            for Proposed { symbol, weight } in
                self.ask(url, description, &candidates).context("the planner model gave no claims")?
            {
                // Only a person or the repository makes a claim critical, since that can summon a person.
                claims.push((references::used(repo, repo.root(), &symbol)?, weight.min(Weight::High)));
            }
        }
        Ok(claims)
    }

    fn ask(&self, url: &str, description: &str, candidates: &[Reference]) -> Result<Vec<Proposed>> {
        let names: Vec<_> = candidates.iter().map(Reference::to_string).collect();
        let object = |properties: Value, required: &[&str]| {
            json!({
                "type": "object", "properties": properties, "required": required, "additionalProperties": false,
            })
        };
        let claim = object(
            json!({ "symbol": { "enum": names }, "weight": { "enum": ["low", "medium", "high"] } }),
            &["symbol", "weight"],
        );
        let schema = object(json!({ "claims": { "type": "array", "items": claim, "maxItems": 12 } }), &["claims"]);
        let question = format!("Symbols:\n{}\n\nTask: {description}", names.join("\n"));
        let body = json!({
            "model": self.planner_model, "temperature": 0,
            "messages": [{ "role": "system", "content": TASK }, { "role": "user", "content": question }],
            "response_format": {
                "type": "json_schema", "json_schema": { "name": "claims", "strict": true, "schema": schema },
            },
        });
        let reply = complete(url, body)?;
        let text = nexus_verify::without_reasoning(&reply).context("it was cut off while it reasoned")?;
        // Not every server holds a model to the schema, and models like to fence their JSON.
        let json = &text[text.find('{').context("its reply has no JSON")?..];
        Ok(Proposal::deserialize(&mut serde_json::Deserializer::from_str(json))?.claims)
    }
}

fn complete(endpoint: &str, body: Value) -> Result<String> {
    let mut exchange = Exchange::new(body);
    let end = Instant::now() + TIME_LIMIT;
    let time_left = || end.saturating_duration_since(Instant::now());
    let address = chat::address(endpoint);
    let client = nexus_egress::client_for(&address)?.http_status_as_error(false).build().new_agent();
    loop {
        let mut request = client.post(&address).config().timeout_global(Some(time_left())).build();
        if let Ok(key) = std::env::var("NEXUS_PLANNER_KEY") {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let mut response = request.content_type("application/json").send(exchange.body().to_string())?;
        let body = response.body_mut().read_to_vec()?;
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        match exchange.read(&HttpReply { status: response.status().as_u16(), retry_after, body: &body }, time_left())? {
            Next::Answer(text) => return Ok(text),
            Next::Again(wait) => std::thread::sleep(wait),
        }
    }
}
