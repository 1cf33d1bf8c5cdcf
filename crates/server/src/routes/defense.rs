//! Escrows, reviews and slashes.

use std::sync::Arc;

use nexus_network::free_text::HasText;
use nexus_network::money::{self, Decision, Escrow, EscrowStatus, PayDue, Release};
use nexus_network::registry::Agent;
use nexus_network::trust::{Slash, SlashByHand};
use nexus_network::{Credits, Id, Refusal, Score, existing, require};
use nexus_store::By;
use serde_json::json;

use crate::api::{ACTORS, Api, Call, Nothing, OPERATOR, READERS, STAFF};
use crate::service::page_size;

inputs! {
    Slashing {
        agent_id: String,
        request_id: String,
        reason: String,
        claimed_confidence: Option<Score>,
        actual_quality: Option<Score>,
    }
    SlashFilter {
        agent_id: Option<String>,
        limit: Option<u32>,
        before: Option<Id>,
    }
    EscrowFilter {
        status: Option<EscrowStatus>,
        limit: Option<u32>,
        before: Option<Id>,
    }
    /// A provider that is in neither list loses its pay and the trust that the answer earned, and nothing more.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    ReviewRuling {
        /// The providers that were right, by id or name.
        pay: Vec<String>,
        /// The providers that are slashed.
        slash: Vec<String>,
        /// Why.
        ruling: String,
        /// The review's `fingerprint` as it was shown. The ruling is refused if that is no longer so.
        shown: Option<String>,
    }
    Dispute {
        reason: Option<String>,
    }
}

outputs! {
    Slashes {
        slashes: Vec<Slash>,
        next: Option<Id>,
    }
    Escrows {
        escrows: Vec<Arc<Escrow>>,
        next: Option<Id>,
    }
}

fn add_escrows(api: &mut Api) {
    api.read(
        ("GET /api/defense/escrows", READERS, "List escrows, newest first"),
        |log, call, EscrowFilter { status, limit, before }| {
            let keep = |escrow: &Escrow| {
                (call.caller.sees(escrow.consumer_id) || call.caller.sees(escrow.provider_id))
                    && status.is_none_or(|status| escrow.status == status)
            };
            let (escrows, next) = log.page(
                status.and_then(EscrowStatus::key).map_or(By::Nothing, By::State),
                before.map(|id| id.0),
                page_size(limit, 50),
                keep,
            )?;
            Ok(Escrows { escrows, next: next.map(Id) })
        },
    );
    api.write(
        ("POST /api/defense/escrows/{id}/dispute", ACTORS, "Stop a payment until there is a ruling"),
        |tx, call, Dispute { reason }| {
            let review =
                call.execute(tx, money::Dispute { escrow: call.id.clone(), reason: reason.unwrap_or_default() })?;
            Ok(json!({
                "escrow_id": call.id, "status": "disputed", "refunded": Credits::ZERO, "review_id": review,
            }))
        },
    );
    api.write(
        ("POST /api/defense/escrows/{id}/release", ACTORS, "Pay an escrow now, as its consumer or the operator"),
        |tx, call, Nothing {}| {
            let escrow = call.execute(tx, Release { escrow: call.id.clone() })?;
            existing::<Escrow>(tx, escrow)
        },
    );
    api.write(
        ("POST /api/defense/escrows/release-mature", OPERATOR, "Pay the escrows whose window has passed"),
        |tx, call, Nothing {}| {
            let mut released = 0;
            while released < 1_000
                && let paid @ 1.. = call.execute(tx, PayDue)?
            {
                released += paid;
            }
            Ok(json!({ "released": released }))
        },
    );
}

fn add_reviews(api: &mut Api) {
    api.add(
        ("GET /api/defense/reviews", READERS, "List holds, disputes and challenges, newest first"),
        |call: Call, filter| async move { call.service().reviews(filter).await },
    );
    api.add(
        ("GET /api/defense/waiting", STAFF, "List the reviews that wait for a ruling, the soonest to lapse first"),
        |call: Call, queue| async move { call.service().waiting_reviews(queue).await },
    );
    api.add(("GET /api/defense/reviews/{id}", READERS, "Get a review"), |call: Call, Nothing {}| async move {
        call.service().review(call.id).await
    });
    api.add(("POST /api/defense/reviews/{id}/rule", OPERATOR, "Rule on a review"), |call: Call, given| async move {
        let ReviewRuling { pay, slash, ruling, shown } = given;
        let decision = Decision { pay, slash, ruling };
        let review = call.service().rule(call.id.clone(), decision, shown).await?;
        call.service().review(review.review_id.to_string()).await
    });
    api.add(
        (
            "POST /api/defense/reviews/{id}/verify",
            ACTORS,
            "Decide a review by asking further providers, at the caller's cost",
        ),
        |call: Call, rehearing| async move { call.service().rehear(call.id, rehearing).await },
    );
}

pub fn add(api: &mut Api) {
    add_escrows(api);
    add_reviews(api);
    api.write(
        ("POST /api/defense/slash", OPERATOR, "Slash an agent"),
        |tx, call, Slashing { agent_id, request_id, reason, claimed_confidence, actual_quality }| {
            let [claimed, actual] = [claimed_confidence, actual_quality].map(Option::unwrap_or_default);
            require(claimed.min(actual) >= Score::ZERO, Refusal::Invalid, "confidence and quality are from 0 to 1")?;
            let slash = call.execute(tx, SlashByHand { agent: agent_id, request_id, gap: claimed - actual, reason })?;
            existing::<Slash>(tx, slash)?.with_text(tx)
        },
    );
    api.read(
        ("GET /api/defense/slashes", READERS, "List slashes, newest first"),
        |log, call, SlashFilter { agent_id, limit, before }| {
            let by = agent_id.map_or(By::Nothing, |agent| By::Owner(Agent::party(log, &agent).unwrap_or_default().0));
            let (slashes, next) = log.page(by, before.map(|id| id.0), page_size(limit, 50), |slash: &Slash| {
                call.caller.sees(slash.agent_id)
            })?;
            Ok(Slashes { slashes: Slash::all_with_text(&slashes, log)?, next: next.map(Id) })
        },
    );
}
