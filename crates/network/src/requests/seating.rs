//! Choosing the providers of a round, and reserving their prices.

use std::sync::Arc;

use super::wire::PROVIDERS;
use super::{Ask, Job, Seat};
use crate::event::MoneyEvent;
use crate::money::{Escrow, EscrowStatus, Review, Wallet};
use crate::registry::{Agent, Candidate, Peer, Protocol, Routes, route};
use crate::totals::{Count, Totals};
use crate::{Credits, Event, Id, Result, Score, State};

/// The providers that may be asked and have not been.
pub(super) fn routes(state: &State, job: &Job, ask: &Ask) -> Result<Routes> {
    let mut routes = route(state.log, state.settings, state.now, &ask.request, job.consumer)?;
    routes.candidates.retain(|candidate| job.seat_of(candidate.agent.id).is_none());
    // Neither side of an earlier request may sit in judgement on it.
    let mut parties: Vec<Id> = ask.earlier_answers().map(|answer| answer.agent_id).collect();
    if let Some((review, _)) = &ask.review {
        parties.push(state.get::<Review>(*review)?.accuser_id);
    }
    if let Some((checked, _)) = &ask.checked {
        parties.push(state.get::<Job>(*checked)?.consumer);
    }
    for party in parties {
        if let Some(party) = state.log.get::<Agent>(party.0)? {
            routes.candidates.retain(|candidate| !party.is_related_to(&candidate.agent));
        }
    }
    Ok(routes)
}

/// What the next round may cost. `refunded` is what the events so far give back to the consumer.
pub(super) fn allowance(state: &State, job: &Job, ask: &Ask, refunded: Credits) -> Result<Credits> {
    let available = if job.is_spot_check() {
        let spent = Totals::of_last_day(state.log, state.now)?.get(Count::SpotCheckCost);
        state.settings.spot_check_budget - Credits(spent)
    } else {
        Wallet::of(state.log, job.consumer)?.available() + refunded
    };
    let spent: Credits = job.seats.iter().filter(|seat| !seat.has_failed).map(|seat| seat.charge).sum();
    Ok(ask.request.budget.map_or(available, |budget| available.min(budget - spent)).max(Credits::ZERO))
}

/// The first `wanted` candidates that the allowance and peers' limits cover. A new voice goes before a known one.
pub(super) fn choose(
    state: &State,
    job: &Job,
    candidates: &[Candidate],
    wanted: usize,
    mut allowance: Credits,
) -> Result<Vec<Candidate>> {
    let wanted = wanted.min(PROVIDERS.saturating_sub(job.seats.len()));
    let mut heard: Vec<Arc<Agent>> = Vec::new();
    for seat in job.seats.iter().filter(|seat| !seat.has_failed) {
        heard.push(state.get(seat.agent)?);
    }
    let mut chosen: Vec<Candidate> = Vec::new();
    for needs_new_voice in [true, false] {
        for candidate in candidates {
            if chosen.len() == wanted {
                return Ok(chosen);
            }
            let is_heard = heard.iter().any(|other| {
                if needs_new_voice { other.is_related_to(&candidate.agent) } else { other.id == candidate.agent.id }
            });
            if !is_heard && candidate.price() <= allowance && is_within_peers_limit(state, candidate, &chosen)? {
                allowance = allowance - candidate.price();
                heard.push(candidate.agent.clone());
                chosen.push(candidate.clone());
            }
        }
    }
    Ok(chosen)
}

fn is_within_peers_limit(state: &State, candidate: &Candidate, chosen: &[Candidate]) -> Result<bool> {
    if candidate.agent.protocol != Protocol::Peer {
        return Ok(true);
    }
    let peer = Peer::find(state.log, &candidate.agent.owner)?;
    let theirs = chosen.iter().filter(|other| other.agent.owner == candidate.agent.owner);
    let cost: Credits = theirs.chain([candidate]).map(Candidate::price).sum();
    Ok(peer.fork.is_none() && peer.owed(state.log)?.max(peer.claimed) + cost <= peer.credit_limit)
}

/// Gives each a seat. A free call needs no escrow.
pub(super) fn seat(state: &State, job: &mut Job, chosen: &[Candidate], events: &mut Vec<Event>) -> Result<()> {
    for candidate in chosen {
        let price = candidate.price();
        let mut escrow = None;
        if price > Credits::ZERO {
            let escrow_id = state.new_id()?;
            escrow = Some(escrow_id);
            let reserved = Escrow {
                escrow_id,
                request_id: job.request_id.clone(),
                consumer_id: job.consumer,
                provider_id: candidate.agent.id,
                amount: price,
                status: EscrowStatus::Reserved,
                created_at: state.now,
                release_at: None,
                resolved_at: None,
                review_id: None,
                task_id: job.id,
            };
            events.push(MoneyEvent::Reserved(reserved).into());
        }
        job.seats.push(Seat {
            agent: candidate.agent.id,
            name: candidate.agent.name.clone(),
            capability: candidate.capability().name.clone(),
            escrow,
            price,
            charge: price,
            route_score: Score::of((candidate.score * 1e4).round() / 1e4).unwrap_or_default(),
            ..Seat::default()
        });
    }
    Ok(())
}
