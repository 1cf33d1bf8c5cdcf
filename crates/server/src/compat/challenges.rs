//! Challenges. Each is a review here, shown with the members that a challenge has there.

use nexus_network::free_text::HasText;
use nexus_network::money::{self, Decision, Review, ReviewKind, ReviewStatus, Rule};
use nexus_network::{Id, Result, existing, find};
use nexus_store::Tx;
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

fn challenge(tx: &mut Tx, call: &Call, given: Challenge) -> Result<Value> {
    let command = money::Challenge {
        request_id: given.request_id,
        challenger: given.challenger_id,
        target: given.target_id,
        reason: given.reason.unwrap_or_default(),
    };
    let review = call.execute(tx, command)?;
    Ok(as_challenge(&existing::<Review>(tx, review)?.with_text(tx)?))
}

fn resolve(tx: &mut Tx, call: &Call, Resolution { upheld, ruling }: Resolution) -> Result<Value> {
    let accused = find::<Review>(tx, &call.id, "challenge")?.agents.iter().map(Id::to_string).collect();
    let ruling = ruling.unwrap_or_default();
    let decision = if upheld {
        Decision { pay: Vec::new(), slash: accused, ruling }
    } else {
        Decision { pay: accused, slash: Vec::new(), ruling }
    };
    let review = call.execute(tx, Rule { review: call.id.clone(), decision })?;
    Ok(as_challenge(&existing::<Review>(tx, review)?.with_text(tx)?))
}

async fn list(call: Call, filter: ReviewFilter) -> Outcome<Value> {
    let page = call.service().reviews(ReviewFilter { kind: Some(ReviewKind::Challenge), ..filter }).await?;
    let challenges: Vec<_> = page.reviews.iter().map(|view| as_challenge(&view.review)).collect();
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
