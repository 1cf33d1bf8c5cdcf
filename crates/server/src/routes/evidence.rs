//! The log's entries, its checkpoint and keys, and the pack of a trace.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::FutureExt;
use nexus_evidence::{Entry, Trust, pack, summary};
use nexus_network::registry::Peer;
use nexus_network::{Error, Refusal, Result, not_found};
use nexus_store::{Log, Search};
use serde_json::{Value, json};

use super::trace;
use crate::api::{Api, Call, Input, Nothing, OPERATOR, Output, READERS, STAFF};
use crate::service::page_size;

inputs! {
    Query {
        kind: Option<String>,
        /// Text that the entry has: a name, an id or a step.
        q: Option<String>,
        before: Option<u64>,
        limit: Option<u32>,
    }
    Export {
        /// Add the question, the answers and the report, from which the verdict can be replayed. A consumer gets them
        /// once the request has a result, and if no answer is withheld.
        disclose: Option<bool>,
    }
    Checking {
        /// The pack's text.
        pack: String,
    }
    KeysQuery {
        /// For an operator or a viewer: add the keys of this log's peers.
        peers: Option<bool>,
    }
}

outputs! {
    Line {
        index: u64,
        time: String,
        trace_id: String,
        kind: &'static str,
        summary: String,
        hash: String,
        /// The hashes of the entries that caused it.
        parents: Vec<String>,
        envelope: Value,
    }
    Lines {
        entries: Vec<Line>,
        next: Option<u64>,
    }
    Anchor {
        /// A witness, a chain or a time-stamp authority.
        service: String,
        size: i64,
    }
    Head {
        did: String,
        size: u64,
        checkpoint: String,
        anchors: Vec<Anchor>,
    }
    Check {
        name: String,
        status: String,
        detail: String,
    }
    Checked {
        verified: bool,
        checks: Vec<Check>,
    }
}

pub fn line(entry: &Entry) -> Line {
    let (header, hash) = (&entry.envelope.header, entry.hash().map(String::from).unwrap_or_default());
    let (parents, envelope) = (entry.parents.iter().map(ToString::to_string).collect(), json!(entry.envelope));
    Line {
        index: entry.index,
        time: entry.time.clone(),
        trace_id: header.trace_id.clone(),
        kind: header.kind.as_str(),
        summary: summary::of(&entry.envelope),
        hash,
        parents,
        envelope,
    }
}

/// The log's own keys, and those of its peers if they are asked for.
fn trust(log: &Log, with_peers: bool) -> Result<Trust> {
    let mut trust = log.signed_state()?.0.trust();
    if with_peers {
        for peer in Peer::all(log)? {
            trust.0.extend(peer.keys.clone());
        }
    }
    Ok(trust)
}

pub fn add(api: &mut Api) {
    api.read(
        ("GET /api/evidence/entries", STAFF, "Search the log, newest first"),
        |log, _, Query { kind, q, before, limit }| {
            let (entries, next) = log.search(&Search {
                kind: kind.unwrap_or_default(),
                text: q.unwrap_or_default().chars().take(256).collect(),
                before,
                limit: page_size(limit, 50),
            })?;
            Ok(Lines { entries: entries.iter().map(line).collect(), next })
        },
    );
    api.read(
        (
            "GET /api/evidence/checkpoint",
            READERS,
            "Get the signed checkpoint, and who has witnessed or anchored the log",
        ),
        |log, call, Nothing {}| {
            let anchors = log.anchors()?.into_iter().map(|(service, size)| Anchor { service, size }).collect();
            Ok(Head { did: call.project.did.clone(), size: log.size()?, checkpoint: log.publish()?, anchors })
        },
    );
    api.read(
        ("GET /api/evidence/keys", READERS, "Get the log's public keys, as a trust file"),
        |log, call, KeysQuery { peers }| Ok(json!(trust(log, peers == Some(true) && call.caller.is_staff())?)),
    );
    let export = |call: Call, input: Input| {
        async move {
            let Export { disclose } = input.parse()?;
            let pack = call
                .project
                .clone()
                .read(move |log| {
                    let (trace_id, may_disclose) = trace::find(log, &call)?;
                    log.export(&trace_id, may_disclose && disclose == Some(true))?.ok_or_else(|| not_found("trace"))
                })
                .await?;
            Ok(Output::Other(([(CONTENT_TYPE, "application/json")], pack).into_response()))
        }
        .boxed()
    };
    api.raw::<Export, Value>(
        ("GET /api/evidence/packs/{id}", READERS, "Export a trace or a request as a Dispute Pack"),
        Box::new(export),
    );
    api.read(
        ("POST /api/evidence/check", OPERATOR, "Check a pack against this log's keys and its peers'"),
        |log, _, Checking { pack }| {
            let report = pack::check(pack.trim_start_matches('\u{feff}'), &trust(log, true)?)
                .map_err(|cause| Error::Refused(Refusal::Invalid, cause.0))?;
            let check = |check: &pack::Check| Check {
                name: check.name.to_owned(),
                status: format!("{:?}", check.status).to_lowercase(),
                detail: check.detail.clone(),
            };
            Ok(Checked { verified: report.is_verified(), checks: report.checks.iter().map(check).collect() })
        },
    );
}
