//! Keeping each review, and logging accusations and rulings.

use nexus_evidence::body::Settlement;

use super::Ledger;
use super::entries::{Entry, Facts, SERVER, text};
use crate::Result;
use crate::event::ReviewEvent;
use crate::money::{Review, ReviewKind, ReviewStatus};
use crate::requests::Job;
use crate::state::existing;
use crate::totals::Count;

pub(super) fn apply(ledger: &mut Ledger, event: ReviewEvent) -> Result<()> {
    match event {
        ReviewEvent::Held(review) => {
            ledger.count(Count::OpenReviews, 1);
            ledger.put(review)
        }
        ReviewEvent::Accused { review, reason } => {
            let is_challenge = review.kind == ReviewKind::Challenge;
            ledger.count(Count::OpenReviews, 1);
            ledger.count(Count::Challenges, is_challenge.into());
            let entry = Entry {
                trail: existing::<Job>(ledger.tx, review.task_id)?.trail(),
                step: if is_challenge { "challenged" } else { "disputed" },
                actor: ledger.caller.name(),
                facts: Facts { agents: review.agents.clone(), ..facts_of(&review) },
                detail: text(reason),
            };
            let reason_entry = Some(ledger.log::<Settlement>(entry));
            ledger.put(Review { reason_entry, ..review })
        }
        ReviewEvent::Ended { review, paid, slashed, ruling, judge } => {
            let is_upheld = review.kind == ReviewKind::Challenge && review.status == ReviewStatus::Upheld;
            ledger.count(Count::OpenReviews, -1);
            ledger.count(Count::ChallengesUpheld, is_upheld.into());
            let entry = Entry {
                trail: existing::<Job>(ledger.tx, review.task_id)?.trail(),
                step: &format!("{:?}", review.status).to_lowercase(),
                actor: judge.unwrap_or_else(|| SERVER.to_owned()),
                facts: Facts { paid, slashed, ..facts_of(&review) },
                detail: text(ruling),
            };
            let ruling_entry = Some(ledger.log::<Settlement>(entry));
            ledger.put(Review { ruling_entry, resolved_at: Some(ledger.now), ..review })
        }
        ReviewEvent::Rescheduled(review) => ledger.put(review),
    }
}

fn facts_of(review: &Review) -> Facts {
    Facts { review_id: Some(review.review_id), ..Facts::of_request(&review.request_id) }
}
