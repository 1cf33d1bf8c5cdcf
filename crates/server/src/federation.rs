//! Talking to peers. Each message is signed with the sender's log key, and each side keeps the other's as its receipt.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::future::join_all;
use nexus_evidence::body::{RequestStep, Step};
use nexus_evidence::tree::Claim;
use nexus_evidence::{Checkpoint, Cosignature, Digest, Envelope, Role, Version};
use nexus_network::registry::{ClaimPeers, Peer, Protocol, SyncPeer};
use nexus_network::{Caller, Time};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::App;
use crate::access::{header, unauthorised};
use crate::failure::Outcome;
use crate::project::Project;
use crate::providers::{ProviderCall, Trouble};

/// Carries a signed envelope, in Base64.
pub const STATEMENT: &str = "nexus-statement";
/// Names the project that is asked to witness, by its DID.
pub const WITNESS: &str = "nexus-witness";
pub const LISTING: &str = "/api/federation/listing";
pub const CALL: &str = "/api/federation/call";
const INTERVAL: Duration = Duration::from_secs(60);
const TIME_LIMIT: i64 = 15_000;
const CLOCK_SKEW: i64 = 300_000;

/// States that this project sends `body` to the log `to`. `about` is the path of a request, or the hash of the request
/// that this answers.
pub fn state(project: &Project, to: &str, about: &str, body: &[u8]) -> Result<String, Trouble> {
    let facts = Some(json!({ "to": to, "about": about, "sha256": Digest::of(body) }));
    let step = RequestStep(Step { step: "sent".to_owned(), actor: project.did.clone(), facts, detail_hash: None });
    let signed = Envelope::sign(
        Version::Nexus,
        &nexus_store::new_trace_id(),
        jiff::Timestamp::now(),
        &step,
        &[(Role::Proxy, &project.writer.signer())],
    );
    Ok(signed.map_err(|cause| Trouble::Failed(cause.0))?.as_json().to_owned())
}

fn opened(encoded: Option<&str>) -> Option<(Envelope, Value)> {
    let envelope = Envelope::parse(str::from_utf8(&BASE64_STANDARD.decode(encoded?).ok()?).ok()?).ok()?;
    let RequestStep(Step { step, facts, .. }) = envelope.body().ok()?;
    Some(envelope).filter(|_| step == "sent").zip(facts)
}

fn holds((envelope, facts): &(Envelope, Value), peer: &Peer, project: &Project, about: &str, body: &[u8]) -> bool {
    let is_fresh =
        envelope.header.timestamp.parse().is_ok_and(|Time(signed)| (signed - Time::now().0).abs() <= CLOCK_SKEW);
    let trust = peer.trust();
    is_fresh
        && *facts == json!({ "to": project.did, "about": about, "sha256": Digest::of(body) })
        && envelope.verify(|kid| trust.key(kid)).is_ok()
}

impl App {
    /// The project and the peer that a signed request is between, with the statement.
    pub async fn identify_peer(
        &self,
        statement: Option<&str>,
        path: &str,
        body: &[u8],
    ) -> Outcome<(Arc<Project>, Caller, String)> {
        let statement = opened(statement).ok_or_else(unauthorised)?;
        let project = self
            .all_projects()
            .into_iter()
            .find(|project| statement.1["to"] == project.did)
            .ok_or_else(unauthorised)?;
        let did = statement.0.signer().map(|kid| kid.did().to_owned()).unwrap_or_default();
        let peer = project.read(move |log| Ok(Peer::with_did(log, &did).ok())).await?;
        let peer = peer.filter(|peer| holds(&statement, peer, &project, path, body)).ok_or_else(unauthorised)?;
        let caller = Caller {
            role: nexus_network::Role::Peer,
            token: peer.did().unwrap_or_default().to_owned(),
            parties: vec![peer.id],
            allows_private: false,
        };
        Ok((project, caller, statement.0.as_json().to_owned()))
    }
}

/// Posts to a peer, and returns its answer with its signed statement of that.
async fn exchange(
    app: &App,
    project: &Project,
    peer: &Peer,
    (path, body): (&str, String),
    time_limit: i64,
) -> Result<(Value, String), Trouble> {
    let did =
        peer.did().ok_or_else(|| Trouble::Failed("its keys are not known: add it again with `keys`".to_owned()))?;
    let statement = state(project, did, path, body.as_bytes())?;
    let sending =
        app.outbound.to(Method::POST, &[peer.endpoint.trim_end_matches('/'), path].concat(), true, time_limit);
    let reply =
        sending.header(STATEMENT, &BASE64_STANDARD.encode(&statement)).body("application/json", body).send().await?;
    if reply.status == StatusCode::UNAUTHORIZED {
        return Err(Trouble::Failed("it has not added this server as a peer, or its clock differs".to_owned()));
    }
    let answer = reply.json()?;
    let signed = opened(header(&reply.headers, STATEMENT))
        .filter(|signed| holds(signed, peer, project, &Digest::of(&statement).to_string(), &reply.body));
    Ok((
        answer,
        signed
            .ok_or_else(|| Trouble::Failed("its answer is not signed with its keys".to_owned()))?
            .0
            .as_json()
            .to_owned(),
    ))
}

pub async fn forward(outgoing: &ProviderCall<'_>, project: &Project) -> Result<(Value, String), Trouble> {
    let agent = outgoing.callee.candidate.agent.clone();
    let mut request = json!(outgoing.forwarded());
    // The same id for the same seat, so that a task that is started again is not charged again.
    request["request_id"] =
        format!("{:.32}", Digest::of(format!("{}/{}", outgoing.job.trace_id, agent.id)).to_string()).into();
    request["to_agent"] = json!(agent.model);
    request["from_agent"] = Value::Null;
    request["deadline_ms"] = outgoing.callee.candidate.capability().patience(Protocol::Peer).into();
    let peer = project
        .read(move |log| Peer::find(log, &agent.owner))
        .await
        .map_err(|cause| Trouble::Failed(cause.to_string()))?;
    let (mut response, receipt) =
        exchange(outgoing.app, project, &peer, (CALL, request.to_string()), outgoing.time_limit).await?;
    if response["status"] == "rejected" {
        response["error"] = format!("the peer {} refuses, by its policy or its credit limit", peer.name).into();
    }
    Ok((response, receipt))
}

/// Copies a peer's agents, and has it witness this log. Returns how many agents it has.
pub async fn sync(app: &App, project: &Project, peer: Arc<Peer>) -> Outcome<Result<usize, String>> {
    let listed = exchange(app, project, &peer, (LISTING, "{}".to_owned()), TIME_LIMIT)
        .await
        .map_err(|trouble| trouble.to_string());
    let listed = listed.and_then(|(agents, _)| {
        serde_json::from_str(&agents.to_string()).map_err(|_| "its list of agents is malformed".to_owned())
    });
    let (id, fault) = (peer.id, listed.as_ref().err().cloned());
    let count = project.run(Caller::server(), SyncPeer { peer: id, listing: listed }).await?;
    if let Some(fault) = fault {
        return Ok(Err(fault));
    }
    let Err(fault) = be_witnessed(app, project, &peer).await? else { return Ok(Ok(count)) };
    tracing::warn!(peer = peer.name, fault, "this log was not witnessed");
    project.run(Caller::server(), SyncPeer { peer: id, listing: Err(fault.clone()) }).await?;
    Ok(Err(fault))
}

async fn be_witnessed(app: &App, project: &Project, peer: &Peer) -> Outcome<Result<(), String>> {
    let service = format!("witness:{}", peer.did().unwrap_or_default());
    // The witness says how much it has seen, if that is not what this side remembers.
    let mut seen = None;
    for _ in 0..2 {
        let name = service.clone();
        let prepare = move |log: &nexus_store::Log| {
            let (old, size) = (seen.map_or_else(|| log.anchored_size(&name), Ok)?, log.size()?);
            Ok((
                old,
                log.publish()?,
                if old == 0 || old >= size { Vec::new() } else { log.prove(Claim::Extends(old), size)? },
            ))
        };
        let (old, note, proof) = project.read(prepare).await?;
        let proof: String = proof.iter().map(|hash| BASE64_STANDARD.encode(hash.0) + "\n").collect();
        let sending = app.outbound.to(
            Method::POST,
            &[peer.endpoint.trim_end_matches('/'), "/add-checkpoint"].concat(),
            true,
            TIME_LIMIT,
        );
        let reply = match sending
            .header(WITNESS, peer.did().unwrap_or_default())
            .body("text/plain", format!("old {old}\n{proof}\n{note}"))
            .send()
            .await
        {
            Ok(reply) => reply,
            Err(trouble) => return Ok(Err(trouble.to_string())),
        };
        let line = String::from_utf8_lossy(&reply.body).into_owned();
        let checkpoint = Checkpoint::read_unsigned(&note).map_err(nexus_store::Error::from)?;
        let is_valid = |(kid, key)| {
            Some(Cosignature { kid, line: line.clone() })
                .filter(|cosignature| cosignature.verify(&checkpoint, &key).is_ok())
        };
        match (reply.status, peer.keys.clone().into_iter().find_map(is_valid)) {
            (StatusCode::OK, Some(cosignature)) => {
                return Ok(Ok(project
                    .writer
                    .write(move |tx| tx.add_anchor(&service, &note, &json!(cosignature)))
                    .await?));
            }
            (StatusCode::CONFLICT, _) => seen = line.trim().parse().ok(),
            (StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY, _) => {
                return Ok(Err("the witness refuses this log as forked or rolled back".to_owned()));
            }
            (status, _) => return Ok(Err(format!("the witness gave no cosignature (HTTP {})", status.as_u16()))),
        }
    }
    Ok(Err("the witness keeps changing what it has seen".to_owned()))
}

/// Syncs each peer once a minute. The node that first marks a peer as synced does it.
pub async fn keep_in_touch(app: &App) {
    loop {
        tokio::time::sleep(INTERVAL / 6).await;
        for project in app.all_projects() {
            let claimed = project.run(Caller::server(), ClaimPeers { interval: INTERVAL.as_millis() as i64 }).await;
            join_all(claimed.unwrap_or_default().into_iter().map(|peer| sync(app, &project, peer))).await;
        }
    }
}
