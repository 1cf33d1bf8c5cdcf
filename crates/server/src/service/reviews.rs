//! Holds, disputes and challenges, which wait for a ruling.

use nexus_network::free_text::HasText;
use nexus_network::money::{Decision, Review, ReviewKind, ReviewStatus, Rule};
use nexus_network::requests::{Rehear, Verification};
use nexus_network::{Caller, Credits, Id, existing, find, not_found};
use nexus_store::By;

use super::{Service, page_size};
use crate::failure::Outcome;

inputs! {
    ReviewFilter {
        status: Option<ReviewStatus>,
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
        reviews: Vec<Review>,
        next: Option<Id>,
    }
}

fn may_see(caller: &Caller, review: &Review) -> bool {
    caller.sees(review.accuser_id) || review.agents.iter().any(|agent| caller.sees(*agent))
}

impl Service {
    /// The newest first, of one kind or of all.
    pub async fn reviews(&self, filter: ReviewFilter, kind: Option<ReviewKind>) -> Outcome<Reviews> {
        let ReviewFilter { status, limit, before } = filter;
        self.read(move |log, service| {
            let by = if status == Some(ReviewStatus::Pending) { By::State("pending") } else { By::Nothing };
            let keep = |review: &Review| {
                may_see(&service.caller, review)
                    && status.is_none_or(|status| review.status == status)
                    && kind.is_none_or(|kind| review.kind == kind)
            };
            let (reviews, next) = log.page(by, before.map(|id| id.0), page_size(limit, 50), keep)?;
            Ok(Reviews { reviews: Review::all_with_text(&reviews, log)?, next: next.map(Id) })
        })
        .await
    }

    /// To anyone who is no party to it, a review does not exist.
    pub async fn review(&self, id: String) -> Outcome<Review> {
        self.read(move |log, service| {
            let review = find::<Review>(log, &id, "review")?;
            if may_see(&service.caller, &review) { review.with_text(log) } else { Err(not_found("review")) }
        })
        .await
    }

    pub async fn rule(&self, review: String, decision: Decision) -> Outcome<Review> {
        self.write(move |tx, service| {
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
