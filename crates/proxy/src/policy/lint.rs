//! Mistakes in a policy that show without a server: some make it unusable, and others are worth a warning.

use anyhow::{Result, bail, ensure};

use super::{ANY, Policy, Tool};

/// The name that `given` may be a misspelling of.
fn nearest<'a>(given: &str, names: impl IntoIterator<Item = &'a String>) -> String {
    let distance = |name: &&String| strsim::damerau_levenshtein(&name.to_lowercase(), &given.to_lowercase());
    match names.into_iter().filter(|name| *name != ANY).min_by_key(distance) {
        Some(name) if distance(&name) <= 2 => format!(" Is `{name}` meant?"),
        _ => String::new(),
    }
}

impl Policy {
    pub(super) fn check_sense(&self) -> Result<()> {
        ensure!(
            !self.agents.is_empty() || !self.issuers.is_empty(),
            "it names no agent, so it would refuse every call"
        );
        for (name, Tool { price, price_from, .. }) in &self.tools {
            if let Some(pointer) = price_from {
                ensure!(price.is_none(), "`{name}` has both `price` and `price_from`");
                ensure!(pointer.starts_with('/'), "`price_from` of `{name}` is a JSON Pointer, such as \"/{pointer}\"");
            }
            let is_granted =
                name == ANY || !self.issuers.is_empty() || self.agents.values().any(|grant| grant.allows(name));
            ensure!(is_granted, "`{name}` is priced, but no agent may call it: is it misspelt?");
        }
        for (agent, grant) in &self.agents {
            if let Some(tool) = grant.tools_with_rules().find(|tool| *tool != ANY && !grant.allows(tool)) {
                bail!("`{agent}` has a rule for `{tool}`, which is not in its `tools`.{}", nearest(tool, &grant.tools));
            }
            let unpriced = grant.tools.iter().find(|tool| *tool != ANY && self.priced(tool).is_none());
            if let Some(tool) = unpriced.filter(|_| grant.has_cap()) {
                bail!(
                    "`{agent}` has a cap, and `{tool}` has no price: give it `price` (0 if it is free) or `price_from`"
                );
            }
        }
        Ok(())
    }

    /// What to tell an operator who names an agent that has no entry.
    pub fn warning_for_agent(&self, name: &str) -> Option<String> {
        if self.grant(name).is_some() {
            return None;
        }
        let fate = if self.default_grant().is_some() { "it gets what \"*\" has" } else { "its calls are refused" };
        let hint = nearest(name, self.agents.keys());
        Some(format!(
            "the policy has no entry for the agent `{name}`. Unless its DID or a credential has one, {fate}.{hint}"
        ))
    }

    /// What is legal, and probably not meant. `known_tools` are those that servers have listed, if any has.
    pub fn warnings(&self, known_tools: &[String]) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut named: Vec<&str> = self.tools_with_rules().collect();
        named.extend(self.agents.values().flat_map(|grant| &grant.tools).map(String::as_str));
        named.sort_unstable();
        named.dedup();
        for tool in named {
            let is_optional = tool == ANY || self.tools.get(tool).is_some_and(|entry| entry.optional);
            if !known_tools.is_empty() && !is_optional && !known_tools.iter().any(|known| known == tool) {
                warnings.push(format!("no server has listed a tool `{tool}`.{}", nearest(tool, known_tools)));
            }
        }
        for (agent, grant) in &self.agents {
            if grant.has_cap()
                && self.tools.values().all(|tool| tool.price_from.is_none() && tool.price.unwrap_or_default().0 == 0)
            {
                warnings.push(format!("`{agent}` has a cap, but no tool costs anything"));
            }
            if let Some(above) = grant.approve_above
                && let Some(cap) = [grant.per_call, grant.per_day].into_iter().flatten().find(|cap| *cap <= above)
            {
                warnings.push(format!(
                    "no call of `{agent}` can wait for approval above {above}: its cap of {cap} refuses it first"
                ));
            }
            for pattern in grant.resources.iter().filter(|pattern| pattern.trim_end_matches('*').contains('*')) {
                warnings.push(format!("in the resource `{pattern}` of `{agent}`, only a `*` at the end is a wildcard"));
            }
        }
        warnings
    }
}
