//! Holds, disputes and challenges, which wait for a ruling.

use nexus_network::free_text::HasText;
use nexus_network::money::{Decision, Review, ReviewKind, ReviewStatus, Rule};
use nexus_network::requests::{Rehear, Verification};
use nexus_network::{Caller, Credits, Id, Refusal, existing, find, not_found, require};
use nexus_store::By;

use super::review_view::ReviewView;
use super::{Queue, Service, page_size};
use crate::failure::Outcome;

inputs! {
    #[derive(Default)]
    ReviewFilter {
        status: Option<ReviewStatus>,
        kind: Option<ReviewKind>,
        /// Only those that have ended, in whatever way.
        decided: Option<bool>,
        limit: Option<u32>,
        before: Option<Id>,
    }
    Rehearing {
        /// Only the operator may bring any.
        sources: Option<Vec<String>>,
        budget: Option<Credits>,
        /// Sent again under the same id, it returns the first result and costs nothing.
        request_id: Option<String>,
    }
}

outputs! {
    Reviews {
        reviews: Vec<ReviewView>,
        next: Option<Id>,
    }
}

pub(super) fn may_see(caller: &Caller, review: &Review) -> bool {
    caller.sees(review.accuser_id) || review.agents.iter().any(|agent| caller.sees(*agent))
}

impl Service {
    /// The newest first.
    pub async fn reviews(&self, filter: ReviewFilter) -> Outcome<Reviews> {
        let ReviewFilter { status, kind, decided, limit, before } = filter;
        self.read(move |log, service| {
            let by = if status == Some(ReviewStatus::Pending) { By::State("pending") } else { By::Nothing };
            let keep = |review: &Review| {
                may_see(&service.caller, review)
                    && status.is_none_or(|status| review.status == status)
                    && kind.is_none_or(|kind| review.kind == kind)
                    && decided.is_none_or(|decided| review.is_pending() != decided)
            };
            let (reviews, next) = log.page(by, before.map(|id| id.0), page_size(limit, 50), keep)?;
            Ok(Reviews { reviews: ReviewView::all(log, &reviews)?, next: next.map(Id) })
        })
        .await
    }

    /// Those that wait for a ruling, the soonest to lapse first.
    pub async fn waiting_reviews(&self, Queue { limit }: Queue) -> Outcome<Reviews> {
        self.read(move |log, service| {
            let mut reviews = log.due::<Review>(i64::MAX, page_size(limit, 50))?;
            reviews.retain(|review| may_see(&service.caller, review));
            Ok(Reviews { reviews: ReviewView::all(log, &reviews)?, next: None })
        })
        .await
    }

    /// To anyone who is no party to it, a review does not exist.
    pub async fn review(&self, id: String) -> Outcome<ReviewView> {
        self.read(move |log, service| {
            let review = find::<Review>(log, &id, "review")?;
            if may_see(&service.caller, &review) { ReviewView::of(log, &review) } else { Err(not_found("review")) }
        })
        .await
    }

    /// It is refused if the review's fingerprint is no longer the one that was `shown`.
    pub async fn rule(&self, review: String, decision: Decision, shown: Option<String>) -> Outcome<Review> {
        self.write(move |tx, service| {
            if let Some(shown) = shown {
                let current = ReviewView::of(tx, &*find(tx, &review, "review")?)?;
                // One that has ended is refused below, for that reason.
                let is_as_shown = current.fingerprint == shown || !current.review.is_pending();
                require(
                    is_as_shown,
                    Refusal::Conflict,
                    "the review has changed since it was shown, so nothing was ruled",
                )?;
            }
            let review = service.execute(tx, Rule { review, decision })?;
            existing::<Review>(tx, review)?.with_text(tx)
        })
        .await
    }

    /// Decides a review by asking further providers, at the caller's cost.
    pub async fn rehear(
        &self,
        review: String,
        Rehearing { sources, budget, request_id }: Rehearing,
    ) -> Outcome<Verification> {
        let command = Rehear { review, sources: sources.unwrap_or_default(), budget, request_id };
        let ask = self.write(move |tx, service| service.execute(tx, command)).await?;
        self.verdict_on(ask).await
    }
}
