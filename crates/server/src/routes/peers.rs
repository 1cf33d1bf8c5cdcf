//! Federation: the operator's list of peers, and what peers may ask.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::future::try_join_all;
use nexus_evidence::{Digest, Trust};
use nexus_network::registry::{Agent, Listed, Listing, Peer, Protocol, Status};
use nexus_network::{Credits, Error, Id, Refusal, Result, Role, Time, requests};
use nexus_store::Log;
use serde_json::{Value, json};

use super::registry::{listed, offers};
use crate::api::{Api, Call, Nothing, OPERATOR, Outcome, READERS, STAFF};
use crate::{App, access, federation};

inputs! {
    NewPeer {
        name: String,
        endpoint: String,
        /// What `nexus key export` prints there.
        keys: Option<BTreeMap<String, String>>,
        /// The most that either side may owe the other. With none, only free agents are used.
        credit_limit: Option<Credits>,
    }
    Filter {
        capability: Option<String>,
        tag: Option<String>,
    }
}

outputs! {
    #[schemars(rename = "Peer")]
    Shown {
        id: Id,
        name: String,
        endpoint: String,
        /// `unknown`, `online`, `offline` or `forked`.
        status: &'static str,
        error: Option<String>,
        agent_count: usize,
        credit_limit: Credits,
        /// What this project owes it. Below zero, it owes this project.
        owed: Credits,
        /// What it says that it is owed, which is more by the answers that were refunded here.
        claimed: Credits,
        /// How many of its entries this server has witnessed.
        witnessed: Option<u64>,
        last_sync_at: Option<Time>,
        registered_at: Time,
    }
    Peers {
        peers: Vec<Shown>,
    }
}

fn shown(log: &Log) -> Result<Vec<Shown>> {
    let show = |peer: &Arc<Peer>| {
        let status = match &**peer {
            Peer { fork: Some(_), .. } => "forked",
            Peer { last_sync_at: None, .. } => "unknown",
            Peer { error: None, .. } => "online",
            Peer { .. } => "offline",
        };
        let (agent_count, owed) = (peer.agents(log)?.iter().filter(|agent| !agent.is_removed).count(), peer.owed(log)?);
        let Peer { id, name, endpoint, credit_limit, error, last_sync_at, registered_at, witnessed, .. } =
            Peer::clone(peer);
        Ok(Shown {
            id,
            name,
            endpoint,
            status,
            error,
            agent_count,
            credit_limit,
            owed,
            claimed: peer.claimed,
            witnessed: witnessed.map(|(size, _)| size),
            last_sync_at,
            registered_at,
        })
    };
    Peer::all(log)?.iter().map(show).collect()
}

pub fn stats(log: &Log) -> Result<Value> {
    let peers = shown(log)?;
    Ok(json!({
        "peers": peers.len(), "remote_agents": peers.iter().map(|peer| peer.agent_count).sum::<usize>(),
        "peers_online": peers.iter().filter(|peer| peer.status == "online").count(),
    }))
}

async fn sync(call: &Call, peer: Arc<Peer>) -> Outcome<Value> {
    Ok(match federation::sync(&call.app, &call.project, peer.clone()).await? {
        Ok(count) => json!({ "peer": peer.name, "agents_synced": count, "status": "online" }),
        Err(error) => json!({ "peer": peer.name, "error": error, "status": "offline" }),
    })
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
    Ok(match project.write(move |books| books.witness(old, &proof, &note)).await? {
        Ok(cosignature) => cosignature.line.into_response(),
        Err((409, size)) => (StatusCode::CONFLICT, [(CONTENT_TYPE, "text/x.tlog.size")], size).into_response(),
        Err((status, why)) => (StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), why).into_response(),
    })
}

pub fn add(api: &mut Api) {
    api.write(
        ("POST /api/federation/peers", OPERATOR, "Add a peer, or give a known one new keys and a new limit"),
        |books, call, NewPeer { name, endpoint, keys, credit_limit }| {
            let keys = Trust::parse(&json!(keys.unwrap_or_default()).to_string())
                .map_err(|cause| Error::Refused(Refusal::Invalid, cause.0))?
                .0;
            let credit_limit = credit_limit.or_else(|| Some(Peer::find(books, &name).ok()?.credit_limit));
            let (peer, is_new) = books.add_peer(
                &call.caller,
                Peer { name, endpoint, keys, credit_limit: credit_limit.unwrap_or_default(), ..Peer::default() },
            )?;
            Ok(json!({
                "id": peer.id, "name": peer.name, "endpoint": peer.endpoint,
                "status": if is_new { "unknown" } else { "already_exists" },
            }))
        },
    );
    api.read(("GET /api/federation/peers", STAFF, "List peers"), |log, _, Nothing {}| Ok(Peers { peers: shown(log)? }));
    api.write(
        ("DELETE /api/federation/peers/{id}", OPERATOR, "Remove a peer and its agents"),
        |books, call, Nothing {}| {
            books.remove_peer(&call.caller, &call.id).map(|owed| json!({ "status": "removed", "owed": owed }))
        },
    );
    api.add(
        ("POST /api/federation/sync/{id}", OPERATOR, "Copy a peer's agents, and have it witness this log"),
        |call: Call, Nothing {}| async move {
            let id = call.id.clone();
            sync(&call, call.project.read(move |log| Peer::find(log, &id)).await?).await
        },
    )
    .softly();
    api.add(("POST /api/federation/sync", OPERATOR, "Do that with every peer"), |call: Call, Nothing {}| async move {
        let peers = call.project.read(Peer::all).await?;
        Ok(json!({ "results": try_join_all(peers.into_iter().map(|peer| sync(&call, peer))).await? }))
    });
    api.read(("GET /api/federation/agents", READERS, "List peers' agents"), |log, call, Filter { capability, tag }| {
        let remote = listed(log, call, |agent| agent.protocol == Protocol::Peer && offers(agent, &capability, &tag))?
            .into_iter()
            .map(|agent| {
                let (peer, mut line) =
                    (Peer::find(log, &Agent::find(log, &agent.id.to_string())?.owner)?, json!(agent));
                (line["peer_id"], line["peer_name"], line["peer_endpoint"], line["synced_at"]) =
                    (json!(peer.id), json!(peer.name), json!(peer.endpoint), json!(peer.last_sync_at));
                Ok(line)
            });
        Ok(json!({ "remote_agents": remote.collect::<Result<Vec<_>>>()? }))
    });
    api.read(("GET /api/federation/stats", STAFF, "Count peers and their agents"), |log, _, Nothing {}| stats(log));
    api.read(
        ("POST /api/federation/listing", &[Role::Peer], "For a peer: list this project's own online agents"),
        |log, call, Nothing {}| {
            let own = listed(log, call, |agent| agent.protocol != Protocol::Peer && !agent.capabilities.is_empty())?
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
