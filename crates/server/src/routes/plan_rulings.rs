//! Rulings on escalated plans, and how an escalation ended.

use nexus_evidence::body::{PlanStep, Step};
use nexus_guard::team::Ruled;
use nexus_guard::{CHANGED, Guard};
use nexus_network::{Caller, Refusal, Result, Time, not_found, record_registry_step, require};
use nexus_store::{Log, Tx};
use serde_json::{Value, json};

use super::guard::{Linked, clones, in_flight, local, with_guard};
use crate::access::person;
use crate::api::{Api, Call, OPERATOR, STAFF};
use crate::failure::Outcome;

/// How many of its latest rulings are kept for each clone.
const REMEMBERED: usize = 50;

inputs! {
    #[serde(deny_unknown_fields)]
    Ruling {
        /// End the plan, instead of letting it go on.
        cancel: Option<bool>,
        /// The plan's `escalation` as it was shown. The ruling is refused if that is no longer so.
        shown: Option<String>,
    }
    Since {
        since: Time,
    }
}

outputs! {
    #[derive(serde::Deserialize)]
    PlanEnding {
        /// `resolved`, `cancelled` or `completed`.
        step: String,
        /// Who ruled. Nobody is named for an answer at a client's prompt, or once the ruling is erased.
        by: Option<String>,
        at: Time,
    }
    PlanEndings {
        /// Oldest first.
        endings: Vec<PlanEnding>,
    }
}

async fn resolve(call: Call, Ruling { cancel, shown }: Ruling) -> Outcome<Value> {
    let ruled = Ruled { plan: call.id.clone(), may_go_on: cancel != Some(true), by: call.caller.name(), shown };
    if let Some(guard) = local(&call.app, &call.project) {
        let ruled = ruled.clone();
        let on_own = move |guard: &mut Guard| {
            let is_own = guard.status()?.plans.iter().any(|own| own.plan == ruled.plan);
            if is_own {
                guard.resolve(&ruled)?;
            }
            Ok(is_own)
        };
        if with_guard(guard, on_own).await? {
            return Ok(json!({ "plan": call.id, "delivered": true }));
        }
    }
    let caller = call.caller.clone();
    call.project.write(move |tx| leave_for_clone(tx, &caller, ruled)).await?;
    Ok(json!({ "plan": call.id, "delivered": false }))
}

/// The clone takes the ruling in when it next calls, and checks `shown` again then.
fn leave_for_clone(tx: &mut Tx, caller: &Caller, ruled: Ruled) -> Result<()> {
    let clones = clones(tx)?;
    let mut shared = clones.iter().flat_map(|linked| in_flight(linked).map(move |plan| (linked, plan)));
    let (linked, plan) = shared.find(|(_, plan)| plan.plan == ruled.plan).ok_or_else(|| not_found("plan"))?;
    require(ruled.shown.is_none() || ruled.shown == plan.escalation, Refusal::Conflict, CHANGED)?;

    let step = if ruled.may_go_on { "resolved" } else { "cancelled" };
    record_registry_step(tx, caller, &format!("plan_{step}"), &ruled.plan, json!({ "shown": ruled.shown }));
    let mut linked = Linked::clone(linked);
    linked.shared.plans.retain(|plan| plan.plan != ruled.plan);
    let ending = PlanEnding { step: step.to_owned(), by: Some(ruled.by.clone()), at: Time::of(tx) };
    linked.endings.push((ruled.plan.clone(), ending));
    linked.endings.drain(..linked.endings.len().saturating_sub(REMEMBERED));
    linked.rulings.push(ruled);
    tx.put(linked)?;
    Ok(())
}

/// A plan on this machine has its steps in the log.
fn logged_endings(log: &Log, plan: &str, since: Time) -> Result<Vec<PlanEnding>> {
    let mut endings = Vec::new();
    for entry in log.trace(plan)? {
        let (Ok(PlanStep(Step { step, .. })), Ok(at)) = (entry.envelope.body(), entry.time.parse()) else { continue };
        if at >= since && ["resolved", "cancelled", "completed"].contains(&step.as_str()) {
            let detail = log.contents(&entry)?.pop();
            let detail: Value = detail.and_then(|detail| serde_json::from_slice(&detail.data).ok()).unwrap_or_default();
            endings.push(PlanEnding { step, by: detail["by"].as_str().map(str::to_owned), at });
        }
    }
    Ok(endings)
}

fn endings(log: &Log, call: &Call, Since { since }: Since) -> Result<PlanEndings> {
    let mut endings = logged_endings(log, &call.id, since)?;
    for linked in clones(log)? {
        let of_plan = linked.endings.iter().filter(|(plan, ending)| *plan == call.id && ending.at >= since);
        endings.extend(of_plan.map(|(_, ending)| ending.clone()));
    }
    for ending in &mut endings {
        ending.by = ending.by.as_deref().map(|name| person(log, name)).transpose()?;
    }
    endings.sort_by_key(|ending| ending.at);
    Ok(PlanEndings { endings })
}

pub fn add(api: &mut Api) {
    api.add(("POST /api/guard/plans/{id}/resolve", OPERATOR, "Let an escalated plan go on, or end it"), resolve);
    api.read(
        ("GET /api/guard/plans/{id}/endings", STAFF, "See who has ruled on a plan, or whether it is complete"),
        endings,
    );
}
