//! What an envelope says, in one line.

use crate::Envelope;
use crate::body::{
    Acceptance, Approval, Consent, Decision, Denial, Execution, Hold, Intent, Kind, PolicyText, Provenance, Pruning,
    Resumption, Retention, Revocation, Rotation, Status, Step, Verdict,
};

/// The line for people.
pub fn of(envelope: &Envelope) -> String {
    let summary = match envelope.header.kind {
        Kind::Intent => envelope.body().map(|Intent { initiator, target, .. }| {
            let server = target.mcp_deployment_id.unwrap_or(target.did);
            format!("{} calls `{}` on {server}", initiator.name.unwrap_or(initiator.did), target.tool_name)
        }),
        Kind::Acceptance => envelope.body().map(acceptance),
        Kind::Execution => envelope.body().map(|Execution { status, note, .. }| {
            let status = match status {
                Status::Completed => "completed",
                Status::Failed => "failed",
                Status::InputRequired => "asks for input",
                Status::TaskStarted => "started a task",
                Status::NotDelivered => "not delivered",
                Status::Unknown => "unknown",
            };
            note.map_or(status.to_owned(), |note| format!("{status}: {note}"))
        }),
        Kind::Acknowledgement => Ok("the caller received the outcome".to_owned()),
        Kind::Provenance => envelope.body().map(|Provenance { content, .. }| {
            format!("attributes a file to this call (type {})", content.content_type)
        }),
        Kind::Verdict => envelope.body().map(|Verdict { verdict, standings, .. }| {
            let standings: Vec<_> = standings.iter().map(|(agent, standing)| format!("{agent} {standing}")).collect();
            format!("{verdict}: {}", standings.join(", "))
        }),
        Kind::PlanStep => envelope
            .body()
            .map(|crate::body::PlanStep(Step { step, actor, .. })| format!("{step}: the plan of {actor}")),
        Kind::RequestStep | Kind::Settlement | Kind::Registration => {
            serde_json::from_str(envelope.as_json()).map(step).map_err(Into::into)
        }
        Kind::Rotation => envelope.body().map(|Rotation { kid, .. }| format!("{kid} signs from now on")),
        Kind::Revocation => envelope.body().map(|Revocation { kid }| format!("{kid} is revoked")),
        Kind::Approval => envelope.body().map(|Approval { tool_name, mcp_deployment_id, .. }| {
            format!("`{tool_name}` on {mcp_deployment_id} is approved")
        }),
        Kind::CoSignature => Ok("a witness saw the call admitted".to_owned()),
        Kind::Erasure => Ok("the content was erased".to_owned()),
        Kind::Resumption => envelope.body().map(|body| resumption(&body)),
        Kind::Hold => envelope.body().map(|Hold { why, .. }| format!("waits for a person: {why}")),
        Kind::Consent => envelope.body().map(|Consent { decision, person, .. }| match decision {
            Decision::Accepted => format!("{person} allows it"),
            Decision::Rejected => format!("{person} denies it"),
        }),
        Kind::Denial => envelope.body().map(denial),
        Kind::PolicyText => {
            envelope.body().map(|PolicyText { policy_hash, .. }| format!("policy {policy_hash:.12} came into use"))
        }
        Kind::Retention => envelope.body().map(|Retention { days }| match days {
            Some(days) => format!("content is erased after {days} days"),
            None => "content is kept until someone erases it".to_owned(),
        }),
        Kind::Pruning => {
            envelope.body().map(|Pruning { until, .. }| format!("entries from before {until} moved to an archive"))
        }
    };
    summary.unwrap_or_else(|fault| fault.0)
}

fn denial(Denial { mcp_deployment_id: server, reason, requests, token }: Denial) -> String {
    match (requests, token) {
        (1, Some(token)) => format!("refused ({reason}): a request to {server} with the token {token}"),
        (1, None) => format!("refused ({reason}): a request to {server}"),
        _ => format!("refused ({reason}): {requests} more requests to {server}"),
    }
}

/// What was lost, in one line.
pub fn resumption(&Resumption { entries_kept, entries_signed, .. }: &Resumption) -> String {
    match entries_signed {
        Some(signed) if signed > entries_kept => {
            format!("the log went on with {entries_kept} of the {signed} entries that it had signed")
        }
        Some(signed) => format!("the log went on with other entries than the first {signed} that it had signed"),
        None => format!("the log went on with {entries_kept} entries, and no record of how many it had signed"),
    }
}

fn step(Step { step, actor, facts, .. }: Step) -> String {
    let facts = facts.unwrap_or_default();
    let list = |name: &str| facts[name].as_array().into_iter().flatten();
    let asked =
        list("providers").map(|each| format!("{} at {}", each["name"].as_str().unwrap_or_default(), each["price"]));
    let moves = list("moves").filter(|each| each["kind"] != "escrow_reserve").map(|each| {
        let text = |name: &str| each[name].as_str().unwrap_or_default();
        format!("{} {} {}", text("party"), text("kind").replace('_', " "), each["amount"])
    });
    let parts: Vec<_> = facts["note"].as_str().map(str::to_owned).into_iter().chain(asked).chain(moves).collect();
    format!("{step} ({actor}){}{}", if parts.is_empty() { "" } else { ": " }, parts.join(", "))
}

fn acceptance(Acceptance { decision, cost, reason, message, schema_changed, policy_eval, .. }: Acceptance) -> String {
    if decision == Decision::Rejected {
        return reason
            .zip(message)
            .map_or("refused".to_owned(), |(reason, message)| format!("refused ({reason}): {message}"));
    }
    let policy = policy_eval.as_ref().and_then(|eval| eval["policy"].as_str());
    let policy =
        policy.map(
            |policy| {
                if policy == "none" { " with no policy".to_owned() } else { format!(" under policy {policy:.12}") }
            },
        );
    let cost = cost.map(|cost| format!(", at a cost of {cost}"));
    let noted = |member: &str| policy_eval.as_ref().and_then(|eval| eval[member].as_str());
    let entry = noted("entry").map(|entry| format!(", as \"{entry}\""));
    let approval = noted("approved_by").map(|person| format!(", approved by {person}"));
    let changed = schema_changed.map(|_| "; the tool has changed since it was approved".to_owned());
    [Some("accepted".to_owned()), policy, entry, cost, approval, changed].into_iter().flatten().collect()
}
