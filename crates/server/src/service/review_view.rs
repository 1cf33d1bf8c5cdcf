//! A review with all that whoever rules on it must know, and with how it ended.

use nexus_evidence::Digest;
use nexus_network::free_text::HasText;
use nexus_network::money::{Escrow, EscrowStatus, Presumption, Review, Wallet};
use nexus_network::requests::Job;
use nexus_network::trust::Slash;
use nexus_network::{Credits, Id, Result, existing};
use nexus_store::Log;
use serde::Deserialize;

use crate::access::person;

outputs! {
    #[schemars(rename = "Review")]
    ReviewView {
        #[serde(flatten)]
        review: Review,
        accuser_name: String,
        /// One for each of `agents`.
        providers: Vec<Reviewed>,
        /// Who ended it: an operator, `verifier`, or `nexus` if nobody did.
        ruled_by: Option<String>,
        /// It changes whenever what is at stake does. Send it as a ruling's `shown`.
        fingerprint: String,
    }
    Reviewed {
        agent_id: Id,
        name: String,
        /// What its answer costs.
        pay: Credits,
        /// Where that is now. A free answer has no escrow.
        escrow: Option<EscrowStatus>,
        /// What a slash would cost it, unless this answer has been slashed already.
        fine: Option<Credits>,
        presumption: Option<Presumption>,
        /// The ruling found for it.
        is_cleared: bool,
        /// The ruling slashed it.
        is_slashed: bool,
    }
}

/// What the entry that ended a review says.
#[derive(Deserialize)]
struct Ending {
    actor: String,
    facts: Awards,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Awards {
    paid: Vec<Id>,
    slashed: Vec<Id>,
}

impl Ending {
    /// `None` while the review is open, and once its entry has moved to an archive.
    fn of(log: &Log, review: &Review) -> Result<Option<Self>> {
        let Some(index) = review.ruling_entry else { return Ok(None) };
        Ok(log.entry(index)?.and_then(|entry| serde_json::from_str(entry.envelope.as_json()).ok()))
    }
}

impl ReviewView {
    pub(crate) fn of(log: &Log, review: &Review) -> Result<Self> {
        let job = existing::<Job>(log, review.task_id)?;
        let (ruled_by, awards) = match Ending::of(log, review)? {
            Some(Ending { actor, facts }) => (Some(person(log, &actor)?), facts),
            None => (None, Awards::default()),
        };
        let mut providers = Vec::new();
        for (at, &agent) in review.agents.iter().enumerate() {
            let Some(seat) = job.seat_of(agent) else { continue };
            let escrow = seat.escrow.map(|id| existing::<Escrow>(log, id)).transpose()?;
            providers.push(Reviewed {
                agent_id: agent,
                name: seat.name.clone(),
                pay: escrow.as_ref().map_or(Credits::ZERO, |escrow| escrow.amount),
                escrow: escrow.map(|escrow| escrow.status),
                fine: Slash::of_answer(log, &job, agent)?.is_none().then(|| Slash::fine(seat.price)),
                presumption: review.presumptions.get(at).copied(),
                is_cleared: awards.paid.contains(&agent),
                is_slashed: awards.slashed.contains(&agent),
            });
        }
        let stakes: Vec<_> = providers.iter().map(|own| (own.agent_id, own.pay, own.escrow, own.fine)).collect();
        let fingerprint = Digest::of(serde_json::json!([review.review_id, review.status, stakes]).to_string());
        Ok(Self {
            accuser_name: Wallet::of(log, review.accuser_id)?.agent_name.clone(),
            review: review.with_text(log)?,
            providers,
            ruled_by,
            fingerprint: format!("{fingerprint:.16}"),
        })
    }

    pub(crate) fn all(log: &Log, reviews: &[std::sync::Arc<Review>]) -> Result<Vec<Self>> {
        reviews.iter().map(|review| Self::of(log, review)).collect()
    }
}
