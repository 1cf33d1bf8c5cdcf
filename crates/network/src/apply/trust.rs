//! Keeping each agent's record.

use nexus_evidence::body::Settlement;
use nexus_store::Trail;
use serde_json::json;

use super::entries::{Entry, Facts, text};
use super::{Ledger, money};
use crate::event::TrustEvent;
use crate::money::TransferKind;
use crate::registry::{Agent, Standing};
use crate::state::existing;
use crate::totals::Count;
use crate::trust::{Interaction, Mark, Reason, Slash};
use crate::{Credits, Id, Result, Score};

pub(super) fn apply(ledger: &mut Ledger, event: TrustEvent) -> Result<()> {
    match event {
        TrustEvent::CallEnded { agent, consumer, fault } => {
            let (protocol, now) = (existing::<Agent>(ledger.tx, agent)?.protocol, ledger.now);
            ledger.update(agent, |standing: &mut Standing| standing.end_call(fault, consumer, protocol, now))
        }
        TrustEvent::Marked { agent, request_id, reason, delta, interaction } => {
            mark(ledger, agent, request_id, reason, delta, interaction)
        }
        TrustEvent::Recounted { agent, is_success, charge } => {
            count_success(ledger, charge, if is_success { 1 } else { -1 });
            ledger.update(agent, |standing: &mut Standing| standing.recount(is_success, charge))
        }
        TrustEvent::Slashed(slash) => {
            punish(ledger, &slash)?;
            ledger.put(slash)
        }
        TrustEvent::SlashedByHand { slash, reason, trace_id } => {
            punish(ledger, &slash)?;
            let entry = Entry {
                trail: trace_id.map_or_else(Trail::start, Trail::resume),
                step: "slashed",
                actor: ledger.caller.name(),
                facts: Facts::of_request(&slash.request_id),
                detail: text(reason),
            };
            let reason_entry = Some(ledger.log::<Settlement>(entry));
            ledger.put(Slash { reason_entry, ..slash })
        }
        TrustEvent::Reinstated { agent, delta } => {
            mark(ledger, agent, String::new(), Reason::Reinstated, delta, None)?;
            let facts = Facts::of_registry(&existing::<Agent>(ledger.tx, agent)?.name, json!({ "agent_id": agent }));
            let actor = ledger.caller.name();
            ledger.log::<Settlement>(Entry { trail: Trail::start(), step: "reinstated", actor, facts, detail: None });
            Ok(())
        }
    }
}

fn count_success(ledger: &mut Ledger, charge: Credits, step: i64) {
    ledger.count(Count::Successes, step);
    if charge > Credits::ZERO {
        ledger.count(Count::PaidInteractions, step);
    }
}

fn mark(
    ledger: &mut Ledger,
    agent_id: Id,
    request_id: String,
    reason: Reason,
    delta: Score,
    interaction: Option<Interaction>,
) -> Result<()> {
    let mut standing = Standing::clone(&*existing(ledger.tx, agent_id)?);
    let trust_before = standing.trust;
    standing.mark(reason, delta, ledger.now);
    let trust_after = standing.trust;
    if let Some(interaction) = &interaction {
        standing.count(interaction);
        ledger.count(Count::Interactions, 1);
        ledger.count(Count::Milliseconds, interaction.response_ms.into());
        count_success(ledger, interaction.cost, interaction.success.into());
    }
    ledger.put(standing)?;
    let delta = trust_after - trust_before;
    ledger.note_trust(agent_id, delta)?;
    let (entry_id, created_at) = (ledger.new_id()?, ledger.now);
    ledger.put(Mark {
        entry_id,
        agent_id,
        request_id,
        reason,
        delta,
        trust_before,
        trust_after,
        created_at,
        interaction,
    })
}

fn punish(ledger: &mut Ledger, slash: &Slash) -> Result<()> {
    let delta = slash.trust_after - slash.trust_before;
    mark(ledger, slash.agent_id, slash.request_id.clone(), Reason::Slash, delta, None)?;
    ledger.count(Count::Slashes, 1);
    money::transfer(ledger, TransferKind::Slash, slash.agent_id, slash.credits_lost, &slash.request_id)
}
