//! What a policy says of one call. The proxy and the replay of a log both ask here.

use super::rule::Rule;
use super::{ANY, Grant, Policy};
use crate::Amount;
use crate::message::Object;

/// Why a call is refused: a stable code, and a sentence.
#[derive(Debug)]
pub(crate) struct Refusal(pub &'static str, pub String);

/// What is known of a call.
#[derive(Default)]
pub(crate) struct Proposal<'a> {
    /// The tool, or the MCP method of a read.
    pub tool: &'a str,
    pub is_read: bool,
    /// As JSON text.
    pub arguments: &'a str,
    /// A cost that the caller states. It can raise the price, and never lower it.
    pub stated_cost: Amount,
    /// The highest price that the caller agreed to, as it signed that.
    pub max_cost: Option<&'a str>,
    /// An earlier round of the same call was charged, and approved if it needed to be.
    pub is_later_round: bool,
    pub is_countersigned: bool,
    /// What the agent has spent in the last day.
    pub spent: Amount,
    pub is_unlisted: bool,
    pub has_changed: bool,
    /// The tools that have rules, and that the server does not list.
    pub absent_tools: &'a [String],
}

/// A call that the policy does not refuse.
pub(crate) struct Permit {
    pub cost: Amount,
    /// The rule by which a person must approve it first.
    pub needs_person: Option<String>,
}

fn refuse<T>(code: &'static str, message: String) -> Result<T, Refusal> {
    Err(Refusal(code, message))
}

fn evaluate(rule: &Rule, arguments: &str) -> Result<bool, Refusal> {
    let unevaluated =
        |fault| Refusal("rule-error", format!("{fault}, so this rule cannot be evaluated: {}", rule.source()));
    rule.holds(arguments).map_err(unevaluated)
}

impl Policy {
    /// The price is set as soon as it is known, so that a refusal can show it.
    pub(crate) fn judge(&self, grant: &Grant, call: &Proposal, price: &mut Option<Amount>) -> Result<Permit, Refusal> {
        if call.is_read {
            return judge_read(grant, call).map(|()| Permit { cost: Amount(0), needs_person: None });
        }
        let tool = call.tool;
        self.check_tool(grant, call)?;
        for rule in [ANY, tool].into_iter().filter_map(|name| grant.when.get(name)) {
            if !evaluate(rule, call.arguments)? {
                return refuse(
                    "rule-failed",
                    format!("the arguments of `{tool}` must meet this rule: {}", rule.source()),
                );
            }
        }
        let listed = self.price(grant, tool, call.arguments).map_err(|fault| Refusal("bad-amount", fault))?;
        let full_price = listed.max(call.stated_cost);
        let cost = *price.insert(if call.is_later_round { Amount(0) } else { full_price });
        check_caps(grant, call, full_price, cost)?;
        let needs_person = if call.is_later_round { None } else { reason_for_person(grant, call, full_price)? };
        Ok(Permit { cost, needs_person })
    }

    fn check_tool(&self, grant: &Grant, call: &Proposal) -> Result<(), Refusal> {
        let tool = call.tool;
        if !grant.allows(tool) {
            return refuse("forbidden-tool", format!("this agent may not call `{tool}`"));
        }
        if call.is_unlisted {
            return refuse("unlisted-tool", format!("the server does not list `{tool}`"));
        }
        if call.has_changed {
            return refuse(
                "schema-changed",
                format!("`{tool}` has changed since it was approved (see `nexus tool list`)"),
            );
        }
        match call.absent_tools.iter().find(|absent| self.may_be_meant_for(absent, tool, grant)) {
            Some(absent) => refuse(
                "unknown-rule",
                format!(
                    "the policy has a rule for `{absent}`, which the server does not list, and it may be meant for `{tool}`. \
                     Correct the name, or set `optional = true` for it under [tools]"
                ),
            ),
            None => Ok(()),
        }
    }

    /// Whether `tool` lacks a kind of rule that the absent tool has, so that a misspelt name would let it through.
    fn may_be_meant_for(&self, absent: &str, tool: &str, grant: &Grant) -> bool {
        // A name that is also in a list of tools has been spelled alike twice, and the other tools are listed on purpose.
        let is_listed = self.agents.values().any(|grant| grant.tools.iter().any(|listed| listed == absent));
        if is_listed && !grant.tools.iter().any(|listed| listed == ANY) {
            return false;
        }
        let kinds_of_rule = |name: &str| {
            let entry = self.tools.get(name);
            [
                entry.is_some_and(|entry| entry.has_price()),
                entry.is_some_and(|entry| entry.schema.is_some()),
                grant.when.contains_key(name),
                grant.approve_when.contains_key(name),
            ]
        };
        kinds_of_rule(absent).into_iter().zip(kinds_of_rule(tool)).any(|(absent_has, tool_has)| absent_has && !tool_has)
    }
}

fn judge_read(grant: &Grant, call: &Proposal) -> Result<(), Refusal> {
    let member =
        |key: &str| Object::parse(call.arguments).filter(|params| params.ambiguous(&[key]).is_none())?.string(key);
    if call.tool == "prompts/get" {
        if !member("name").is_some_and(|name| grant.allows_prompt(&name)) {
            return refuse("forbidden-prompt", "this agent's `prompts` does not have that prompt".to_owned());
        }
    } else if !member("uri").is_some_and(|uri| grant.allows_resource(&uri)) {
        return refuse("forbidden-resource", "this agent's `resources` does not have that URI".to_owned());
    }
    Ok(())
}

fn check_caps(grant: &Grant, call: &Proposal, price: Amount, cost: Amount) -> Result<(), Refusal> {
    let agreed = call.max_cost.map(str::parse::<Amount>).transpose();
    let agreed = agreed.map_err(|fault| Refusal("bad-amount", format!("the caller's highest price {fault}")))?;
    if let Some(cap) = agreed
        && price > cap
    {
        return refuse("over-max-cost", format!("the call costs {price}, and the caller agreed to {cap}"));
    }
    if let Some(cap) = grant.per_call
        && price > cap
    {
        return refuse("over-call-cap", format!("the call costs {price}, and the cap for one call is {cap}"));
    }
    if let Some(cap) = grant.countersign_above
        && price > cap
        && !call.is_countersigned
    {
        return refuse(
            "needs-countersignature",
            format!("the call costs {price}, and above {cap} the agent must sign too"),
        );
    }
    let spent = call.spent;
    if let Some(cap) = grant.per_day
        && cost.0 > 0
        && spent.0.saturating_add(cost.0) > cap.0
    {
        return refuse(
            "over-budget",
            format!("the call costs {cost}, and {spent} of the day's budget of {cap} is spent"),
        );
    }
    Ok(())
}

fn reason_for_person(grant: &Grant, call: &Proposal, price: Amount) -> Result<Option<String>, Refusal> {
    for rule in [ANY, call.tool].into_iter().filter_map(|name| grant.approve_when.get(name)) {
        if evaluate(rule, call.arguments)? {
            return Ok(Some(format!("it meets the rule {}", rule.source())));
        }
    }
    Ok(grant.approve_above.filter(|cap| price > *cap).map(|cap| format!("it costs {price}, which is above {cap}")))
}
