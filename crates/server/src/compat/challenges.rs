//! Challenges. Each is a review here, shown with the members that a challenge has there.

use nexus_network::free_text::HasText;
use nexus_network::money::{Decision, Review, ReviewKind, ReviewStatus};
use nexus_network::{Books, Id, Result, find};
use serde_json::{Value, json};

use crate::api::{ACTORS, Api, Call, OPERATOR, READERS};
use crate::failure::Outcome;
use crate::service::reviews::ReviewFilter;

inputs! {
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

pub fn add(api: &mut Api) {
    api.write(("POST /api/defense/challenges", ACTORS, "Accuse a provider of a wrong answer, for a fee"), challenge);
    api.write(("POST /api/defense/challenges/{id}/resolve", OPERATOR, "Uphold or reject a challenge"), resolve);
    api.add(("GET /api/defense/challenges", READERS, "List challenges, newest first"), list);
}

fn challenge(books: &mut Books, call: &Call, given: Challenge) -> Result<Value> {
    let reason = given.reason.unwrap_or_default();
    let review = books.challenge(&call.caller, &given.request_id, (&given.challenger_id, &given.target_id), &reason)?;
    Ok(as_challenge(&review.with_text(books)?))
}

fn resolve(books: &mut Books, call: &Call, Resolution { upheld, ruling }: Resolution) -> Result<Value> {
    let accused = find::<Review>(books, &call.id, "challenge")?.agents.iter().map(Id::to_string).collect();
    let ruling = ruling.unwrap_or_default();
    let decision = if upheld {
        Decision { pay: Vec::new(), slash: accused, ruling }
    } else {
        Decision { pay: accused, slash: Vec::new(), ruling }
    };
    let review = books.rule(&call.caller, &call.id, &decision)?;
    Ok(as_challenge(&review.with_text(books)?))
}

async fn list(call: Call, filter: ReviewFilter) -> Outcome<Value> {
    let page = call.service().reviews(filter, Some(ReviewKind::Challenge)).await?;
    let challenges: Vec<_> = page.reviews.iter().map(as_challenge).collect();
    Ok(json!({ "challenges": challenges, "next": page.next }))
}

fn as_challenge(review: &Review) -> Value {
    let mut challenge = json!(review);
    challenge["challenge_id"] = json!(review.review_id);
    challenge["challenger_id"] = json!(review.accuser_id);
    challenge["target_id"] = json!(review.agents.first());
    challenge["upheld"] = json!(review.status == ReviewStatus::Upheld);
    challenge
}
