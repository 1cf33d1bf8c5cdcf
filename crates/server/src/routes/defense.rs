//! Escrows, reviews, challenges, slashes and clusters.

use std::sync::Arc;

use nexus_network::money::{Decision, Escrow, EscrowStatus, Review, ReviewKind, ReviewStatus};
use nexus_network::registry::{Agent, Standing, clusters, recent_registrations};
use nexus_network::totals::{Count, HOUR, Totals};
use nexus_network::trust::Slash;
use nexus_network::{Credits, Id, Refusal, Result, Score, Time, find, require};
use nexus_store::{By, Log};
use serde_json::{Value, json};

use super::registry::{MATURE, subject};
use crate::api::{ACTORS, Api, Call, Nothing, OPERATOR, READERS, STAFF};
use crate::service::page_size;
use crate::service::reviews::Reviews;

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
    Dispute {
        reason: Option<String>,
    }
    Challenge {
        request_id: String,
        challenger_id: String,
        target_id: String,
        reason: Option<String>,
    }
    Resolution {
        upheld: bool,
        ruling: Option<String>,
    }
}

outputs! {
    Slashes {
        slashes: Vec<Arc<Slash>>,
        next: Option<Id>,
    }
    Escrows {
        escrows: Vec<Arc<Escrow>>,
        next: Option<Id>,
    }
}

fn as_challenge(review: &Review) -> Value {
    let mut challenge = json!(review);
    (challenge["challenge_id"], challenge["challenger_id"], challenge["target_id"]) =
        (json!(review.review_id), json!(review.accuser_id), json!(review.agents.first()));
    challenge["upheld"] = (review.status == ReviewStatus::Upheld).into();
    challenge
}

pub fn stats(log: &Log) -> Result<Value> {
    let totals = Totals::of_all_time(log)?;
    let counts = [
        ("total_slashes", Count::Slashes),
        ("escrows_held", Count::OpenEscrows),
        ("escrows_total", Count::Escrows),
        ("challenges_total", Count::Challenges),
        ("challenges_upheld", Count::ChallengesUpheld),
        ("reviews_pending", Count::OpenReviews),
    ];
    Ok(counts.into_iter().map(|(name, count)| (name, totals.get(count))).collect())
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
        |books, call, Dispute { reason }| {
            let review = books.dispute(&call.caller, &call.id, &reason.unwrap_or_default())?;
            Ok(json!({
                "escrow_id": call.id, "status": "disputed", "refunded": Credits::ZERO, "review_id": review.review_id,
            }))
        },
    )
    .softly();
    api.write(
        ("POST /api/defense/escrows/{id}/release", ACTORS, "Pay an escrow now, as its consumer or the operator"),
        |books, call, Nothing {}| books.release(&call.caller, &call.id),
    )
    .softly();
    api.write(
        ("POST /api/defense/escrows/release-mature", OPERATOR, "Pay the escrows whose window has passed"),
        |books, _, Nothing {}| Ok(json!({ "released": books.release_mature(1_000)? })),
    );
}

fn add_reviews(api: &mut Api) {
    api.add(
        ("GET /api/defense/reviews", READERS, "List holds, disputes and challenges, newest first"),
        |call: Call, filter| async move { call.service().reviews(filter, None).await },
    );
    api.add(("GET /api/defense/reviews/{id}", READERS, "Get a review"), |call: Call, Nothing {}| async move {
        call.service().review(call.id).await
    });
    api.add(("POST /api/defense/reviews/{id}/rule", OPERATOR, "Rule on a review"), |call: Call, decision| async move {
        call.service().rule(call.id, decision).await
    });
    api.add(
        (
            "POST /api/defense/reviews/{id}/verify",
            ACTORS,
            "Decide a review by asking further providers, at the caller's cost",
        ),
        |call: Call, rehearing| async move { call.service().rehear(call.id, rehearing).await },
    );
    api.write(
        ("POST /api/defense/challenges", ACTORS, "Accuse a provider of a wrong answer, for a fee"),
        |books, call, Challenge { request_id, challenger_id, target_id, reason }| {
            books
                .challenge(&call.caller, &request_id, (&challenger_id, &target_id), &reason.unwrap_or_default())
                .map(|review| as_challenge(&review))
        },
    )
    .softly();
    api.write(
        ("POST /api/defense/challenges/{id}/resolve", OPERATOR, "Uphold or reject a challenge"),
        |books, call, Resolution { upheld, ruling }| {
            let target = find::<Review>(books, &call.id, "challenge")?.agents.iter().map(Id::to_string).collect();
            let (pay, slash) = if upheld { (Vec::new(), target) } else { (target, Vec::new()) };
            books
                .rule(&call.caller, &call.id, &Decision { pay, slash, ruling: ruling.unwrap_or_default() })
                .map(|review| as_challenge(&review))
        },
    )
    .softly();
    api.add(("GET /api/defense/challenges", READERS, "List challenges, newest first"), |call: Call, filter| async move { let Reviews { reviews, next } = call.service().reviews(filter, Some(ReviewKind::Challenge)).await?;
        Ok(json!({ "challenges": reviews.iter().map(|review| as_challenge(review)).collect::<Vec<_>>(), "next": next })) });
}

pub fn add(api: &mut Api) {
    add_escrows(api);
    add_reviews(api);
    api.write(
        ("POST /api/defense/slash", OPERATOR, "Slash an agent"),
        |books, call, Slashing { agent_id, request_id, reason, claimed_confidence, actual_quality }| {
            let [claimed, actual] = [claimed_confidence, actual_quality].map(Option::unwrap_or_default);
            require(claimed.min(actual) >= Score::ZERO, Refusal::Invalid, "confidence and quality are from 0 to 1")?;
            books.slash_by_hand(&call.caller, &agent_id, &request_id, claimed - actual, &reason)
        },
    )
    .softly();
    api.read(
        ("GET /api/defense/slashes", READERS, "List slashes, newest first"),
        |log, call, SlashFilter { agent_id, limit, before }| {
            let by = agent_id.map_or(By::Nothing, |agent| By::Owner(Agent::party(log, &agent).unwrap_or_default().0));
            let (slashes, next) = log.page(by, before.map(|id| id.0), page_size(limit, 50), |slash: &Slash| {
                call.caller.sees(slash.agent_id)
            })?;
            Ok(Slashes { slashes, next: next.map(Id) })
        },
    );
    api.read(("GET /api/defense/sybil/rate", STAFF, "Count the last hour's registrations"), |log, call, Nothing {}| {
        let (limit, now) = (call.app.settings.registrations_an_hour, Time::now());
        let counts = log
            .tokens()?
            .into_iter()
            .filter(|token| token.role == "enrol")
            .map(|token| recent_registrations(log, Some(&token.id), now));
        let is_exceeded = counts.collect::<Result<Vec<_>>>()?.iter().any(|count| *count >= limit);
        Ok(json!({
            "registrations_last_hour": recent_registrations(log, None, now)?, "limit": limit,
            "rate_exceeded": is_exceeded,
        }))
    });
    api.read(
        ("GET /api/defense/sybil/maturity/{id}", READERS, "See whether an agent has a record yet"),
        |log, call, Nothing {}| {
            let (agent, own) = subject(log, call)?;
            let age = (Time::now().0 - agent.registered_at.0) as f64 / HOUR as f64;
            Ok(json!({
                "agent_id": agent.id, "interactions": own.interactions, "min_required": MATURE,
                "mature": own.interactions >= MATURE, "age_hours": age, "trust_score": own.trust,
            }))
        },
    )
    .softly();
    api.read(
        ("GET /api/defense/sybil/clusters", STAFF, "List the groups of agents that are much alike"),
        |log, _, Nothing {}| {
            let member = |agent: &Arc<Agent>| {
                Ok(json!({
                    "id": agent.id, "name": agent.name, "interactions": Standing::of(log, agent.id)?.interactions,
                }))
            };
            let cluster = |agents: &Vec<Arc<Agent>>| {
                Ok(json!({
                    "agents": agents.iter().map(member).collect::<Result<Vec<_>>>()?, "count": agents.len(),
                    "similarity": "high", "risk": if agents.len() >= 4 { "high" } else { "medium" },
                }))
            };
            let all = clusters(log)?.iter().map(cluster).collect::<Result<Vec<_>>>()?;
            Ok(json!({ "count": all.len(), "clusters": all }))
        },
    );
    api.read(("GET /api/defense/stats", STAFF, "Count slashes, escrows and challenges"), |log, _, Nothing {}| {
        stats(log)
    });
}
