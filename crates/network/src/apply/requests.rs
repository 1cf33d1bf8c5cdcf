//! Keeping each request, and logging its steps.

use nexus_evidence::body::{RequestStep, Settlement};
use nexus_store::Trail;

use super::entries::{Entry, Facts, Provider, SERVER};
use super::{Ledger, record_verdict};
use crate::event::RequestEvent;
use crate::requests::{Job, Seat};
use crate::state::existing;
use crate::totals::Count;
use crate::{Result, to_json};

pub(super) fn apply(ledger: &mut Ledger, event: RequestEvent) -> Result<()> {
    match event {
        RequestEvent::Opened(job, ask) => {
            let (trail, step) = match (job.is_spot_check(), job.seats.is_empty()) {
                (true, _) => (job.trail(), "spot-checked"),
                (false, true) => (Trail::start_as(job.trace_id.clone()), "received"),
                (false, false) => (Trail::start_as(job.trace_id.clone()), "routed"),
            };
            let facts = Facts {
                consumer: Some(job.consumer),
                capability: job.capability.clone(),
                policies: job.policies.iter().map(|(id, _)| *id).collect(),
                ..routing_facts(&job, &job.seats)
            };
            let entry = Entry { trail, step, actor: ledger.caller.name(), facts, detail: Some(to_json(&ask)?) };
            let ask_entry = ledger.log::<RequestStep>(entry);
            ledger.put(Job { ask_entry, ..Job::clone(&job) })
        }
        RequestEvent::Rerouted { job, first_seat, errors } => {
            let facts = routing_facts(&job, &job.seats[first_seat..]);
            let detail = if errors.is_empty() { None } else { Some(to_json(&errors)?) };
            ledger.log::<RequestStep>(Entry {
                trail: job.trail(),
                step: "rerouted",
                actor: SERVER.into(),
                facts,
                detail,
            });
            ledger.put(Job::clone(&job))
        }
        RequestEvent::Resumed(job) => {
            let facts = routing_facts(&job, &job.seats);
            let entry = Entry { trail: job.trail(), step: "resumed", actor: SERVER.into(), facts, detail: None };
            ledger.log::<RequestStep>(entry);
            ledger.put(Job::clone(&job))
        }
        RequestEvent::Judged { trace_id, judgement } => {
            record_verdict(ledger.tx, &mut Trail::resume(trace_id), &judgement.case, &judgement.report)
        }
        RequestEvent::Ended(job, finished) => {
            let mut facts = Facts::of_request(&job.request_id);
            if let Some(verification) = &finished.verification {
                facts.note = Some(verification.verdict.clone());
                facts.review_id = verification.review_id;
                ledger.count(Count::Verifications, 1);
                ledger.count(Count::Passes, verification.consensus.into());
            }
            let (step, detail) = (job.state.step(), Some(to_json(&finished)?));
            let result_entry =
                ledger.log::<Settlement>(Entry { trail: job.trail(), step, actor: SERVER.into(), facts, detail });
            // A request that is refused at once ends in the command that opens it.
            let ask_entry = existing::<Job>(ledger.tx, job.id)?.ask_entry;
            ledger.put(Job { ask_entry, result_entry, ..Job::clone(&job) })
        }
        RequestEvent::Amended(job) => ledger.put(*job),
    }
}

fn routing_facts(job: &Job, seats: &[Seat]) -> Facts {
    let provider = |seat: &Seat| Provider { agent_id: seat.agent, name: seat.name.clone(), price: seat.price };
    let providers = seats.iter().filter(|seat| !seat.has_failed).map(provider).collect();
    Facts { providers, ..Facts::of_request(&job.request_id) }
}
