//! Federation: the operator's list of peers, and what peers may ask.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use nexus_evidence::{Cosignature, Digest, Trust};
use nexus_network::registry::{Listed, Listing, Peer, Protocol, Status, Witness, WitnessRefusal};
use nexus_network::{Caller, Credits, Role, requests};
use serde_json::json;

use crate::api::{Api, Call, Nothing, OPERATOR, STAFF, undescribed};
use crate::failure::{Failure, Outcome};
use crate::service::agents::AgentView;
use crate::service::peers::{NewPeer, PeerView};
use crate::{App, access, federation};

inputs! {
    PeerForm {
        name: String,
        endpoint: String,
        /// What `nexus key export` prints there.
        keys: Option<BTreeMap<String, String>>,
        /// The most that either side may owe the other. With none, only free agents are used.
        credit_limit: Option<Credits>,
    }
}

outputs! {
    Peers {
        peers: Vec<PeerView>,
    }
}

impl PeerForm {
    fn checked(self) -> Outcome<NewPeer> {
        let keys = json!(self.keys.unwrap_or_default()).to_string();
        let keys = Trust::parse(&keys).map_err(|cause| Failure::invalid(cause.0))?;
        Ok(NewPeer { name: self.name, endpoint: self.endpoint, keys, credit_limit: self.credit_limit })
    }
}

/// C2SP `tlog-witness`. The checkpoint's signature is the credential.
pub(crate) async fn add_checkpoint(State(app): State<Arc<App>>, request: Request) -> Outcome<Response> {
    let (parts, body) = request.into_parts();
    let wanted = access::header(&parts.headers, federation::WITNESS);
    let project = app
        .all_projects()
        .into_iter()
        .find(|project| Some(&*project.did) == wanted)
        .unwrap_or_else(|| app.default.clone());
    let body = super::body(body, 16 << 10).await?;
    let parse = || {
        let (head, note) = str::from_utf8(&body).ok()?.split_once("\n\n")?;
        let mut lines = head.split('\n');
        let old: u64 = lines.next()?.strip_prefix("old ")?.parse().ok()?;
        let proof: Option<Vec<_>> =
            lines.map(|line| Some(Digest(BASE64_STANDARD.decode(line).ok()?.try_into().ok()?))).collect();
        Some((old, proof.filter(|proof| proof.len() <= 63)?, note.to_owned()))
    };
    let Some((old, proof, note)) = parse() else {
        return Ok((StatusCode::BAD_REQUEST, "the request is malformed").into_response());
    };
    Ok(match project.run(Caller::server(), Witness { old_size: old, proof, note }).await? {
        Ok(checkpoint) => {
            let time = jiff::Timestamp::now().as_second().unsigned_abs();
            Cosignature::sign(&checkpoint, time, &project.writer.signer()).line.into_response()
        }
        Err(refusal) => refuse_to_witness(refusal),
    })
}

fn refuse_to_witness(refusal: WitnessRefusal) -> Response {
    let (status, message) = match refusal {
        WitnessRefusal::OtherOldSize(size) => {
            return (StatusCode::CONFLICT, [(CONTENT_TYPE, "text/x.tlog.size")], format!("{size}\n")).into_response();
        }
        WitnessRefusal::NotACheckpoint => (StatusCode::BAD_REQUEST, "not a checkpoint"),
        WitnessRefusal::UnknownLog => (StatusCode::NOT_FOUND, "this witness does not know that log"),
        WitnessRefusal::WrongKey => (StatusCode::FORBIDDEN, "the checkpoint is not signed by the log's key"),
        WitnessRefusal::OldSizeTooLarge => (StatusCode::BAD_REQUEST, "the old size is above the checkpoint's"),
        WitnessRefusal::Inconsistent => {
            (StatusCode::UNPROCESSABLE_ENTITY, "the log does not extend the one that this witness has seen")
        }
    };
    (status, message).into_response()
}

pub fn add(api: &mut Api) {
    api.add(
        ("POST /api/federation/peers", OPERATOR, "Add a peer, or give a known one new keys and a new limit"),
        |call: Call, given: PeerForm| async move { undescribed(call.service().add_peer(given.checked()?).await?) },
    );
    api.add(("GET /api/federation/peers", STAFF, "List peers"), |call: Call, Nothing {}| async move {
        Ok(Peers { peers: call.service().peers().await? })
    });
    api.add(
        ("DELETE /api/federation/peers/{id}", OPERATOR, "Remove a peer and its agents"),
        |call: Call, Nothing {}| async move { undescribed(call.service().remove_peer(call.id).await?) },
    );
    api.add(
        ("POST /api/federation/sync/{id}", OPERATOR, "Copy a peer's agents, and have it witness this log"),
        |call: Call, Nothing {}| async move { undescribed(call.service().sync_peer(call.id).await?) },
    );
    api.add(("POST /api/federation/sync", OPERATOR, "Do that with every peer"), |call: Call, Nothing {}| async move {
        Ok(json!({ "results": call.service().sync_peers().await? }))
    });
    api.read(
        ("POST /api/federation/listing", &[Role::Peer], "For a peer: list this project's own online agents"),
        |log, call, Nothing {}| {
            let own = AgentView::list(log, &call.app.settings, |agent| {
                agent.protocol != Protocol::Peer && !agent.capabilities.is_empty()
            })?
            .into_iter()
            .filter(|agent| agent.status == Status::Online);
            let claimed = Credits::ZERO - Peer::with_did(log, &call.caller.token)?.owed(log)?;
            let agents = own
                .map(|agent| Listed {
                    id: agent.id.to_string(),
                    name: agent.name,
                    description: agent.description,
                    capabilities: agent.capabilities,
                    tags: agent.tags,
                })
                .collect();
            Ok(Listing { agents, claimed })
        },
    );
    api.add(
        ("POST /api/federation/call", &[Role::Peer], "For a peer: ask one of those agents, on credit"),
        |call: Call, request: requests::Request| super::protocol::respond(call, request),
    );
}
