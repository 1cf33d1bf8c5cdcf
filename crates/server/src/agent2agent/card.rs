//! Fetching a provider's card, checking its signature, and reading how to call it.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use reqwest::{Method, Url};
use serde_json::{Map, Value, json};

use super::signature::{Covered, holds};
use super::{Version, items};
use crate::providers::{Outbound, Trouble};

const PATH: &str = "/.well-known/agent-card.json";
const TIME_LIMIT: i64 = 15_000;
const MOST_BYTES: usize = 256 << 10;
const MOST_SIGNATURES: usize = 8;
const MOST_KEYS: usize = 16;
/// The members of an agent's `meta` that say how it is called.
pub const VERSION: &str = "a2a_version";
pub const TENANT: &str = "a2a_tenant";

/// What a card says, in either version.
pub struct Card {
    pub name: String,
    pub description: String,
    /// Each skill's id and description.
    pub skills: Vec<(String, String)>,
    pub interface: Interface,
    pub is_signed: bool,
}

/// Where an agent takes JSON-RPC.
pub struct Interface {
    pub url: String,
    pub version: Version,
    pub tenant: String,
}

/// Fetches cards and key sets for one caller.
pub struct Fetcher<'a> {
    pub outbound: &'a Outbound,
    pub allows_private: bool,
}

impl Fetcher<'_> {
    /// With `key`, the card must be signed by it. Otherwise a signature is checked with a key set on the card's own
    /// origin: one that is wrong is refused, and one that cannot be checked counts for nothing.
    pub async fn card(&self, base: &Url, key: Option<&Value>) -> Result<Card, String> {
        let address = match base.path().ends_with(".json") {
            true => base.to_string(),
            false => [base.as_str().trim_end_matches('/'), PATH].concat(),
        };
        let served = self.get(&address).await.map_err(|trouble| format!("the card cannot be had: {trouble}"))?;
        let readings = Covered::all(&served);
        let mut is_wrong = false;
        for signed in items(&served["signatures"]).iter().take(MOST_SIGNATURES) {
            let protected = text(&signed["protected"]);
            let header: Value = serde_json::from_slice(&decode(&protected)).unwrap_or_default();
            let keys = match key {
                Some(key) => vec![key.clone()],
                None => self.keys(base, &header).await,
            };
            let (algorithm, signature) = (text(&header["alg"]), decode(&text(&signed["signature"])));
            for Covered { card, payloads } in &readings {
                for message in payloads.iter().map(|payload| format!("{protected}.{payload}")) {
                    for verdict in keys.iter().filter_map(|key| holds(key, &algorithm, message.as_bytes(), &signature))
                    {
                        if verdict {
                            return Card::read(card, true);
                        }
                        is_wrong = true;
                    }
                }
            }
        }
        if key.is_some() {
            return Err("the card has no signature that holds under the given key".to_owned());
        }
        if is_wrong {
            return Err("the card's signature does not hold under the key that it names".to_owned());
        }
        Card::read(&served, false)
    }

    /// The keys that a signature may be by. A key set on another origin proves nothing, and is not fetched.
    async fn keys(&self, base: &Url, header: &Value) -> Vec<Value> {
        let address = Url::parse(&text(&header["jku"])).ok().filter(|url| url.origin() == base.origin());
        let Some(address) = address else { return Vec::new() };
        let set = self.get(address.as_str()).await.unwrap_or_default();
        let is_meant = |key: &&Value| key["kid"].is_null() || header["kid"].is_null() || key["kid"] == header["kid"];
        items(&set["keys"]).iter().filter(is_meant).take(MOST_KEYS).cloned().collect()
    }

    async fn get(&self, url: &str) -> Result<Value, Trouble> {
        let request = self.outbound.to(Method::GET, url, self.allows_private, TIME_LIMIT);
        let reply = request.header("a2a-version", Version::V1_0.as_str()).send().await?;
        if reply.body.len() > MOST_BYTES {
            return Err(Trouble::Failed(format!("it is larger than the limit of {} KiB", MOST_BYTES >> 10)));
        }
        reply.json()
    }
}

impl Card {
    fn read(card: &Value, is_signed: bool) -> Result<Self, String> {
        if !card["name"].is_string() {
            return Err("it is not an A2A card".to_owned());
        }
        let interface = Interface::best_of(card).ok_or("the card has no JSON-RPC interface of A2A 1.0 or 0.3")?;
        let skills = items(&card["skills"]).iter().map(|skill| (text(&skill["id"]), text(&skill["description"])));
        let (name, description) = (text(&card["name"]), text(&card["description"]));
        Ok(Self { name, description, skills: skills.collect(), interface, is_signed })
    }

    /// What its agent's listing keeps of it.
    pub fn meta(&self) -> Map<String, Value> {
        let mut meta = Map::new();
        meta.insert("card_signed".to_owned(), json!(self.is_signed));
        meta.insert(VERSION.to_owned(), json!(self.interface.version.as_str()));
        if !self.interface.tenant.is_empty() {
            meta.insert(TENANT.to_owned(), json!(self.interface.tenant));
        }
        meta
    }
}

impl Interface {
    /// The first of the newest version.
    fn best_of(card: &Value) -> Option<Self> {
        let mut offered = Vec::new();
        for listed in items(&card["supportedInterfaces"]) {
            offered.extend(Self::new(listed, &text(&listed["protocolBinding"]), &text(&listed["protocolVersion"])));
        }
        // A card of 0.3 has one version for all its interfaces, and the first of them at its top.
        let version = card["protocolVersion"].as_str().unwrap_or("0.3");
        offered.extend(Self::new(card, card["preferredTransport"].as_str().unwrap_or("JSONRPC"), version));
        for listed in items(&card["additionalInterfaces"]) {
            offered.extend(Self::new(listed, &text(&listed["transport"]), version));
        }
        offered.into_iter().reduce(|best, next| if next.version > best.version { next } else { best })
    }

    fn new(listed: &Value, binding: &str, version: &str) -> Option<Self> {
        // Later minor versions only add, and the messages of 0.2 are those of 0.3.
        let version = match version {
            later if later.starts_with("1.") => Version::V1_0,
            earlier if earlier.starts_with("0.2") => Version::V0_3,
            other => Version::parse(other)?,
        };
        let url = listed["url"].as_str().filter(|_| binding.eq_ignore_ascii_case("JSONRPC"))?;
        Some(Self { url: url.to_owned(), version, tenant: text(&listed["tenant"]) })
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn decode(text: &str) -> Vec<u8> {
    BASE64_URL_SAFE_NO_PAD.decode(text).unwrap_or_default()
}
