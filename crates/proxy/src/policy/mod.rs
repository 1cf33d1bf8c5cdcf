//! Policies: who may call which tools, with which arguments, and for how much.

mod file;
mod grant;
mod judgement;
mod lint;
mod replay;
mod rule;
mod strict;
mod within;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
pub use file::PolicyFile;
pub use grant::Grant;
use jiff::SignedDuration;
pub(crate) use judgement::{Proposal, Refusal};
use nexus_evidence::Digest;
pub use replay::{Replay, Replayed};
use serde::Deserialize;

use crate::Amount;
use crate::message::{Object, items};

pub(crate) const ANY: &str = "*";
const APPROVAL_SECONDS: u32 = 300;
/// The text goes into the log.
const TEXT_BYTES: usize = 1 << 20;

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
    /// How long a call waits for a person.
    approval_seconds: Option<NonZeroU32>,
    /// With line feeds alone, so that one policy has one hash on every system.
    #[serde(skip)]
    pub(crate) text: String,
    #[serde(skip)]
    hash: Option<Digest>,
    /// Whether this process has seen to it that the text is in the log.
    #[serde(skip)]
    pub(crate) is_logged: AtomicBool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tool {
    price: Option<Amount>,
    /// A JSON Pointer to the price in the arguments.
    price_from: Option<String>,
    /// The hash of the one definition that is approved.
    schema: Option<Digest>,
    /// The server need not have it, as when one policy is for several servers.
    #[serde(default)]
    optional: bool,
}

impl Tool {
    fn has_price(&self) -> bool {
        self.price.is_some() || self.price_from.is_some()
    }
}

/// The trace that has the text of the policy with this hash.
pub(crate) fn policy_trace(hash: Digest) -> String {
    format!("urn:nexus:policy:{hash}")
}

impl Policy {
    /// Reads a policy in TOML.
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(text.len() <= TEXT_BYTES, "it is larger than the limit of {} MiB", TEXT_BYTES >> 20);
        let text = text.replace("\r\n", "\n");
        let read: Self = toml::from_str(&text)?;
        let policy = Self { hash: Some(Digest::of(&text)), text, ..read };
        policy.check_sense()?;
        Ok(policy)
    }

    /// The hash by which acceptances name it.
    pub fn hash(&self) -> Digest {
        self.hash.unwrap_or_else(|| Digest::of(&self.text))
    }

    /// The grant under exactly this name or DID.
    pub(crate) fn grant(&self, agent: &str) -> Option<&Grant> {
        self.agents.get(agent)
    }

    /// The first of an agent's names that has an entry, with that entry.
    pub(crate) fn entry_of<'a>(&self, names: [Option<&'a str>; 3]) -> Option<(&'a str, &Grant)> {
        names.into_iter().flatten().find_map(|name| Some((name, self.grant(name)?)))
    }

    pub(crate) fn default_grant(&self) -> Option<&Grant> {
        self.grant(ANY)
    }

    pub(crate) fn pinned_schema(&self, tool: &str) -> Option<Digest> {
        self.tools.get(tool)?.schema
    }

    pub(crate) fn approval_time(&self) -> SignedDuration {
        SignedDuration::from_secs(self.approval_seconds.map_or(APPROVAL_SECONDS, NonZeroU32::get).into())
    }

    /// The tools that have a price, a pin or a rule of their own, and that the server is expected to have.
    pub(crate) fn tools_with_rules(&self) -> impl Iterator<Item = &str> {
        let names = self.tools.keys().chain(self.agents.values().flat_map(Grant::tools_with_rules));
        let is_optional = |name: &str| name == ANY || self.tools.get(name).is_some_and(|tool| tool.optional);
        names.map(String::as_str).filter(move |name| !is_optional(name))
    }

    /// Whether any agent has a rule on this tool's arguments.
    pub(crate) fn has_rules_for(&self, tool: &str) -> bool {
        self.agents.values().flat_map(Grant::tools_with_rules).any(|name| name == tool || name == ANY)
    }

    fn priced(&self, tool: &str) -> Option<&Tool> {
        [tool, ANY].into_iter().filter_map(|name| self.tools.get(name)).find(|tool| tool.has_price())
    }

    /// What a call with these arguments costs.
    fn price(&self, grant: &Grant, tool: &str, arguments: &str) -> Result<Amount, String> {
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
