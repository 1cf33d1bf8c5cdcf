//! The calls of a log, judged again under another policy.

use std::collections::{HashMap, VecDeque};

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::body::{Acceptance, Intent, Kind};
use nexus_evidence::calls::{Call, Outcome};
use nexus_evidence::{Content, Entry, Part, Role};
use nexus_store::{Error, Log, Result};

use super::{Grant, Policy, Proposal, Refusal};
use crate::Amount;

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// One call's arguments may be megabytes.
const CONTENTS_AT_ONCE: usize = 32;

/// What a policy would have done with a call.
#[derive(Debug, PartialEq)]
pub enum Replayed {
    /// It would have gone to the tool.
    Allowed,
    /// It would have waited for a person, by this rule.
    Held(String),
    /// It would have been refused, with this code and message.
    Refused(&'static str, String),
    /// The log does not have what the policy needs to know.
    Unknown(&'static str),
}

/// Judges calls in the order of their time, and keeps each agent's budget as it goes.
pub struct Replay<'a> {
    policy: &'a Policy,
    spending: HashMap<String, Spending>,
}

#[derive(Default)]
struct Spending {
    calls: VecDeque<(Timestamp, i64)>,
    total: i64,
}

impl Spending {
    fn in_day_before(&mut self, time: Timestamp) -> Amount {
        while let Some((_, cost)) = self.calls.pop_front_if(|(then, _)| time.duration_since(*then) >= DAY) {
            self.total -= cost;
        }
        Amount(self.total)
    }
}

impl<'a> Replay<'a> {
    /// Starts with nothing spent.
    pub fn new(policy: &'a Policy) -> Self {
        Self { policy, spending: HashMap::new() }
    }

    /// Judges the next calls. A request that no policy would have seen, such as one with a bad token or a replayed
    /// intent, gets `None`.
    pub fn judge(&mut self, log: &Log, calls: &[Call]) -> Result<Vec<Option<Replayed>>> {
        let traces = log.traces(&calls.iter().map(|call| call.trace_id.clone()).collect())?;
        let mut replayed = Vec::new();
        for some in calls.chunks(CONTENTS_AT_ONCE) {
            let trace_of = |call: &Call| traces.get(&call.trace_id).map_or(&[][..], Vec::as_slice);
            let mut leaves = HashMap::new();
            for call in some {
                if let Some(first) = trace_of(call).iter().find(|entry| entry.index == call.index) {
                    leaves.insert(first.index, first.hash()?);
                }
            }
            let mut contents = log.contents_of(&leaves)?;
            for call in some {
                let kept = contents.remove(&call.index).unwrap_or_default();
                replayed.push(self.judge_one(call, trace_of(call), kept)?);
            }
        }
        Ok(replayed)
    }

    fn judge_one(&mut self, call: &Call, trace: &[Entry], contents: Vec<Content>) -> Result<Option<Replayed>> {
        let Some(entry) = trace.iter().find(|entry| entry.index == call.index) else { return Ok(None) };
        let Ok(intent) = entry.envelope.body::<Intent>() else { return Ok(None) };
        let mut acceptances = trace.iter().filter_map(|entry| entry.envelope.body::<Acceptance>().ok());
        let eval = acceptances
            .find(|acceptance| acceptance.intent_hash == entry.envelope.hash)
            .and_then(|acceptance| acceptance.policy_eval);
        let eval = eval.unwrap_or_default();
        // A call that a person denied, or left to time out, was judged when it was held.
        let was_held = trace.iter().any(|entry| entry.envelope.header.kind == Kind::Hold);
        let was_judged = was_held || eval["grant"].is_object() || call.reason.as_deref() == Some("unknown-agent");
        if call.outcome == Outcome::Refused && !was_judged {
            return Ok(None);
        }

        let Some((agent, grant)) = self.grant(call, &intent, eval["caller"].as_str()) else {
            return Ok(Some(match intent.initiator.vc_ref {
                Some(_) => Replayed::Unknown("its grant came from a credential"),
                None => Replayed::Refused("unknown-agent", format!("the policy has no entry for {}", call.agent)),
            }));
        };
        let kept = contents.into_iter().find(|content| content.part == Part::Arguments);
        let arguments = kept.map(|content| String::from_utf8_lossy(&content.data).into_owned());
        if arguments.is_none() && (call.is_read || grant.allows(&call.tool) && self.reads_arguments(grant, &call.tool))
        {
            return Ok(Some(Replayed::Unknown("its arguments are not kept")));
        }

        let time: Timestamp =
            call.time.parse().map_err(|_| Error::Damaged(format!("entry {} has no time", call.index)))?;
        let spending = self.spending.entry(agent).or_default();
        let pinned = self.policy.pinned_schema(&call.tool).map(String::from);
        let proposal = Proposal {
            tool: &call.tool,
            is_read: call.is_read,
            arguments: arguments.as_deref().unwrap_or_default(),
            max_cost: intent.payload.max_cost.as_deref(),
            is_countersigned: entry.envelope.is_signed_by(Role::Agent, &intent.initiator.did),
            spent: spending.in_day_before(time),
            has_changed: pinned.zip(eval["tool_schema_hash"].as_str()).is_some_and(|(pinned, seen)| pinned != seen),
            ..Proposal::default()
        };
        Ok(Some(match self.policy.judge(grant, &proposal, &mut None) {
            Err(Refusal(code, message)) => Replayed::Refused(code, message),
            Ok(permit) => {
                if grant.per_day.is_some() && call.outcome != Outcome::NotDelivered {
                    spending.calls.push_back((time, permit.cost.0));
                    spending.total = spending.total.saturating_add(permit.cost.0);
                }
                permit.needs_person.map_or(Replayed::Allowed, Replayed::Held)
            }
        }))
    }

    /// Whose budget it is charged to, and the grant. `caller` is the agent of the token that it came with.
    fn grant(&self, call: &Call, intent: &Intent, caller: Option<&str>) -> Option<(String, &'a Grant)> {
        let did = intent.initiator.did.as_str();
        if let Some((name, grant)) = self.policy.entry_of([Some(&call.agent), Some(did), caller]) {
            return Some((name.to_owned(), grant));
        }
        let grant = self.policy.default_grant().filter(|_| intent.initiator.vc_ref.is_none())?;
        Some((caller.unwrap_or(did).to_owned(), grant))
    }

    fn reads_arguments(&self, grant: &Grant, tool: &str) -> bool {
        grant.for_tool(tool).tools_with_rules().next().is_some()
            || self.policy.priced(tool).is_some_and(|entry| entry.price_from.is_some())
    }
}
