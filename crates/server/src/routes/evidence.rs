//! The log, its packs, and a place to try the verifier.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::FutureExt;
use nexus_evidence::{Entry, Trust, pack, summary};
use nexus_network::requests::Job;
use nexus_network::{Error, Refusal, Result, not_found};
use nexus_store::{Log, Search};
use nexus_verify::Case;
use serde_json::{Value, json};

use crate::api::{Api, Call, Input, Nothing, OPERATOR, Output, READERS, STAFF};
use crate::failure::{Failure, Outcome};
use crate::service::highlights::{self, Highlighted};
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
    Given {
        agent: String,
        text: String,
    }
    Trial {
        query: String,
        answers: Vec<Given>,
        sources: Option<Vec<String>>,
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
    Judged {
        verdict: String,
        standings: std::collections::BTreeMap<String, String>,
        contradictions: Vec<String>,
        highlighted: Highlighted,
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

/// The trace that the path names, by its own id or by its request's, and whether the caller may read its content. An agent
/// gets only its own requests.
fn trace(log: &Log, call: &Call) -> Result<(String, bool)> {
    let job = match log.first_of(&call.id)? {
        Some(_) if call.caller.is_staff() => return Ok((call.id.clone(), true)),
        Some(first) => {
            let facts = &json!(first.envelope)["facts"];
            let job = Job::find_own(log, facts["request_id"].as_str().unwrap_or_default(), &call.caller)?;
            Some(job).filter(|job| job.trace_id == call.id).ok_or_else(|| not_found("request"))?
        }
        None => Job::find_own(log, &call.id, &call.caller)?,
    };
    Ok((job.trace_id.clone(), call.caller.is_staff() || job.may_be_disclosed_to_consumer()))
}

async fn try_verifier(call: Call, Trial { query, answers, sources }: Trial) -> Outcome<Judged> {
    let answers = answers.into_iter().map(|Given { agent, text }| nexus_verify::Answer::new(agent, text)).collect();
    let case = Case { query, answers, sources: sources.unwrap_or_default(), ..Case::default() };
    let report = call.report(&case).await.map_err(|cause| match cause.downcast_ref() {
        Some(nexus_verify::Error::BadCase(_)) => Failure::invalid(cause),
        _ => Failure::unavailable(format!("{cause:#}")),
    })?;
    let (texts, findings): (Vec<_>, Vec<_>) = (
        case.answers.iter().map(|answer| (&*answer.agent, &*answer.text)).collect(),
        report.findings.iter().map(|finding| json!(finding)).collect(),
    );
    let contradictions = report.findings.iter().map(|finding| finding.message.clone()).collect();
    Ok(Judged {
        verdict: report.verdict.to_string(),
        standings: report.standings(),
        contradictions,
        highlighted: highlights::of(&texts, &case.sources, &findings),
    })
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
        ("GET /api/evidence/traces/{id}", READERS, "Get a trace, by its id or its request's"),
        |log, call, Nothing {}| {
            Ok(Lines { entries: log.trace(&trace(log, call)?.0)?.iter().map(line).collect(), next: None })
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
        |log, _, Nothing {}| Ok(json!(log.signed_state()?.0.trust())),
    );
    let export = |call: Call, input: Input| {
        async move {
            let Export { disclose } = input.parse()?;
            let pack = call
                .project
                .clone()
                .read(move |log| {
                    let (trace_id, may_disclose) = trace(log, &call)?;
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
            let mut trust: Trust = log.signed_state()?.0.trust();
            nexus_network::registry::Peer::all(log)?.iter().for_each(|peer| trust.0.extend(peer.keys.clone()));
            let report = pack::check(pack.trim_start_matches('\u{feff}'), &trust)
                .map_err(|cause| Error::Refused(Refusal::Invalid, cause.0))?;
            let check = |check: &pack::Check| Check {
                name: check.name.to_owned(),
                status: format!("{:?}", check.status).to_lowercase(),
                detail: check.detail.clone(),
            };
            Ok(Checked { verified: report.is_verified(), checks: report.checks.iter().map(check).collect() })
        },
    );
    api.add(("POST /api/verifier", OPERATOR, "Verify answers that you bring. Nothing is paid or logged"), try_verifier);
}
