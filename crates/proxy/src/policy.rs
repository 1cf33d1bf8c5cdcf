//! Risk budgets: who may call which tools, and for how much.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use nexus_evidence::Digest;
use serde::{Deserialize, Serialize};

use crate::Amount;
use crate::message::{Object, items};

const ANY: &str = "*";

/// A policy file. A key that is not known is an error, so that a typing mistake cannot lift a cap.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    #[serde(default)]
    agents: BTreeMap<String, Grant>,
    #[serde(default)]
    tools: BTreeMap<String, Tool>,
    /// The DIDs whose credentials may grant a budget.
    #[serde(default)]
    pub(crate) issuers: Vec<String>,
    #[serde(skip)]
    pub(crate) hash: Option<Digest>,
}

/// What one agent may do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// The tools that it may call; `*` is any.
    pub tools: Vec<String>,
    /// The highest price of one call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_call: Option<Amount>,
    /// The most that its calls may cost in any 24 hours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_day: Option<Amount>,
    /// A call that costs more than this needs the agent's own signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub countersign_above: Option<Amount>,
    /// The DIDs of proxies that may sign for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tool {
    price: Option<Amount>,
    /// A JSON Pointer to the price in the arguments.
    price_from: Option<String>,
    /// The hash of the one definition that is approved.
    schema: Option<Digest>,
}

impl Grant {
    pub(crate) fn allows(&self, tool: &str) -> bool {
        self.tools.iter().any(|allowed| allowed == tool || allowed == ANY)
    }

    /// Whether anything depends on a call's price.
    fn has_cap(&self) -> bool {
        self.per_call.or(self.per_day).or(self.countersign_above).is_some()
    }
}

impl Policy {
    /// Reads a policy in TOML.
    pub fn parse(text: &str) -> Result<Self> {
        let policy = Self { hash: Some(Digest::of(text.replace("\r\n", "\n"))), ..toml::from_str(text)? };
        ensure!(
            !policy.agents.is_empty() || !policy.issuers.is_empty(),
            "it names no agent, so it would refuse every call"
        );
        for (name, Tool { price, price_from, .. }) in &policy.tools {
            match price_from {
                Some(_) if price.is_some() => bail!("`{name}` has both `price` and `price_from`"),
                Some(pointer) => ensure!(
                    pointer.starts_with('/'),
                    "`price_from` of `{name}` is a JSON Pointer, such as \"/{pointer}\""
                ),
                None => {}
            }
        }
        let is_granted = |tool: &str| {
            tool == ANY || !policy.issuers.is_empty() || policy.agents.values().any(|grant| grant.allows(tool))
        };
        if let Some(tool) = policy.tools.keys().find(|tool| !is_granted(tool)) {
            bail!("`{tool}` is priced, but no agent may call it: is it misspelt?");
        }
        for (agent, grant) in policy.agents.iter().filter(|(_, grant)| grant.has_cap()) {
            if let Some(tool) = grant.tools.iter().find(|&tool| tool != ANY && policy.priced(tool).is_none()) {
                bail!(
                    "`{agent}` has a cap, and `{tool}` has no price: give it `price` (0 if it is free) or `price_from`"
                );
            }
        }
        Ok(policy)
    }

    /// The grant under exactly this name or DID.
    pub(crate) fn grant(&self, agent: &str) -> Option<&Grant> {
        self.agents.get(agent)
    }

    pub(crate) fn default_grant(&self) -> Option<&Grant> {
        self.grant(ANY)
    }

    pub(crate) fn pinned_schema(&self, tool: &str) -> Option<Digest> {
        self.tools.get(tool)?.schema
    }

    fn priced(&self, tool: &str) -> Option<&Tool> {
        [tool, ANY]
            .into_iter()
            .filter_map(|name| self.tools.get(name))
            .find(|tool| tool.price.is_some() || tool.price_from.is_some())
    }

    /// What a call with these arguments costs.
    pub(crate) fn price(&self, grant: &Grant, tool: &str, arguments: &str) -> Result<Amount, String> {
        match self.priced(tool) {
            Some(Tool { price_from: Some(pointer), .. }) => {
                let amount =
                    follow(arguments, pointer).ok_or("is missing or ambiguous".to_owned()).and_then(Amount::from_json);
                amount.map_err(|fault| format!("the amount at `{pointer}` {fault}"))
            }
            None if grant.has_cap() => Err(format!("the policy gives `{tool}` no price")),
            fixed => Ok(fixed.and_then(|tool| tool.price).unwrap_or_default()),
        }
    }
}

fn follow<'a>(json: &'a str, pointer: &str) -> Option<&'a str> {
    pointer.split('/').skip(1).try_fold(json, |json, step| {
        let step = step.replace("~1", "/").replace("~0", "~");
        match Object::parse(json) {
            Some(object) => object.get(&step).filter(|_| object.ambiguous(&[&step]).is_none()),
            None => items(json)?.get(step.parse::<usize>().ok()?).copied(),
        }
    })
}
