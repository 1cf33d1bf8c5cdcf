//! What one agent may do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ANY;
use super::rule::Rule;
use crate::Amount;

/// What one agent may do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// The tools that it may call; `*` is any.
    pub tools: Vec<String>,
    /// The URIs of the resources that it may read. One that ends in `*` stands for all that start so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<String>,
    /// The prompts that it may get; `*` is any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prompts: Vec<String>,
    /// The highest price of one call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_call: Option<Amount>,
    /// The most that its calls may cost in any 24 hours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_day: Option<Amount>,
    /// A call that costs more than this needs the agent's own signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub countersign_above: Option<Amount>,
    /// A call that costs more than this waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approve_above: Option<Amount>,
    /// By tool, what its arguments must meet. The rule under `*` is for every tool, beside its own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub when: BTreeMap<String, Rule>,
    /// By tool, which arguments make a call wait for a person.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub approve_when: BTreeMap<String, Rule>,
    /// The DIDs of proxies that may sign for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<String>,
}

fn has(list: &[String], name: &str) -> bool {
    list.iter().any(|listed| listed == name || listed == ANY)
}

/// Whether a server could take the URI for one outside the folder that it starts in.
fn may_climb(rest_of_uri: &str) -> bool {
    // A URL parser drops tabs and line breaks, and a server may decode twice.
    let rest = rest_of_uri.replace(char::is_control, "").to_ascii_lowercase();
    let decoded = rest.replace("%25", "%").replace("%2e", ".").replace("%2f", "/").replace("%5c", "/");
    decoded.split(['/', '\\', '?', '#']).any(|segment| segment.trim_end() == "..")
}

impl Grant {
    pub(crate) fn allows(&self, tool: &str) -> bool {
        has(&self.tools, tool)
    }

    pub(crate) fn allows_prompt(&self, name: &str) -> bool {
        has(&self.prompts, name)
    }

    pub(crate) fn allows_resource(&self, uri: &str) -> bool {
        self.resources.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some("") => true,
            Some(prefix) => uri.strip_prefix(prefix).is_some_and(|rest| !may_climb(rest)),
            None => pattern == uri,
        })
    }

    /// Whether a template can give a URI that it may read.
    pub(crate) fn allows_template(&self, template: &str) -> bool {
        let Some((fixed, _)) = template.split_once('{') else { return self.allows_resource(template) };
        self.allows_resource(fixed) || self.resources.iter().any(|pattern| pattern.starts_with(fixed))
    }

    /// Whether anything depends on a call's price.
    pub(super) fn has_cap(&self) -> bool {
        self.per_call.or(self.per_day).or(self.countersign_above).or(self.approve_above).is_some()
    }

    pub(super) fn tools_with_rules(&self) -> impl Iterator<Item = &String> {
        self.when.keys().chain(self.approve_when.keys())
    }

    /// The part that bears on one tool, since the whole of it would make every receipt long.
    pub(crate) fn for_tool(&self, tool: &str) -> Self {
        let rules_of = |rules: &BTreeMap<String, Rule>| {
            let applying = [ANY, tool].into_iter().filter_map(|name| rules.get_key_value(name));
            applying.map(|(name, rule)| (name.clone(), rule.clone())).collect()
        };
        Self {
            tools: if self.allows(tool) { vec![tool.to_owned()] } else { Vec::new() },
            resources: Vec::new(),
            prompts: Vec::new(),
            when: rules_of(&self.when),
            approve_when: rules_of(&self.approve_when),
            via: Vec::new(),
            ..*self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_grants_nothing_above_it() {
        let grant = Grant { resources: vec!["file:///docs/*".to_owned(), "db://one".to_owned()], ..Grant::default() };
        for uri in ["file:///docs/a.md", "file:///docs/a..b/c", "db://one"] {
            assert!(grant.allows_resource(uri), "{uri}");
        }
        for rest in ["../key", "a/../../key", "%2E%2e/key", "..%2fkey", "..\\key", ".\t./key", "%252e%252e/key", ".."] {
            assert!(!grant.allows_resource(&format!("file:///docs/{rest}")), "{rest}");
        }
        assert!(!grant.allows_resource("db://one/two") && !grant.allows_resource("file:///docs-old/a"));
        assert!(grant.allows_template("file:///{path}") && !grant.allows_template("mail://{id}"));
    }
}
