//! Verdicts as evidence: logging one, and judging its case again.

use std::collections::HashSet;

use anyhow::Result;
use nexus_evidence::Part;
use nexus_evidence::body::Verdict;
use nexus_evidence::pack::{Check, Outcome, Pack};
use nexus_network::committed_verdict;
use nexus_server::false_reports;
use nexus_store::{Logged, Store, new_trace_id};
use nexus_verify::{Case, Error, Models, Options, Report, ScoreLog, VERIFIER, verify_with};
use serde::Deserialize;

use super::calls::SignedCalls;
use crate::model;

/// Logs a signed verdict, and returns its trace. Any `calls` that the case has become the verdict's parents.
pub fn record(store: &mut Store, case: &Case, report: &Report, calls: Option<&SignedCalls>) -> Result<String> {
    // The calls' results stay with their own receipts. A replay reads them there, so they cannot be other ones.
    let without_calls = calls.map(|calls| calls.taken_from(case));
    let (mut verdict, contents) = committed_verdict(without_calls.as_ref().unwrap_or(case), report)?;
    let mut parents = Vec::new();
    for entry in calls.iter().flat_map(|calls| &calls.last_entries) {
        parents.push(Logged { envelope: entry.envelope.clone(), index: entry.index, leaf: entry.hash()? });
    }
    verdict.calls = calls.map(|_| parents.iter().map(|parent| parent.envelope.header.trace_id.clone()).collect());

    let trace_id = new_trace_id();
    store.write(|tx| {
        let logged = tx.record(&trace_id, &verdict, &Vec::from_iter(&parents))?;
        false_reports::note_from_verdict(tx, &logged, report)?;
        contents.iter().try_for_each(|content| tx.keep(&logged, content))
    })?;
    Ok(trace_id)
}

/// Judges each verdict's case in a verified pack again.
pub fn replay(pack: Option<&Pack>, model: &model::Args) -> Result<Check> {
    let entries = pack.iter().flat_map(|pack| &pack.entries).map(|proven| &proven.entry);
    let verdicts: Vec<(u64, Verdict)> =
        entries.filter_map(|entry| Some((entry.index, entry.envelope.body().ok()?))).collect();
    let Some(pack) = pack.filter(|_| !verdicts.is_empty()) else {
        return Ok(check(Outcome::Failed, "the pack has no verdict to replay".to_owned()));
    };
    let models = model.models();
    let mut result = check(Outcome::Ok, "judged again, the case gets the same verdict and standings".to_owned());
    for (index, recorded) in &verdicts {
        match replay_one(pack, *index, recorded, models.as_deref())? {
            Some(fault) if fault.status == Outcome::Failed => return Ok(fault),
            Some(remark) => result = remark,
            None => {}
        }
    }
    Ok(result)
}

fn disclosed_calls(pack: &Pack, traces: &[String]) -> Result<SignedCalls> {
    let traces: HashSet<&String> = traces.iter().collect();
    let entries = pack.entries.iter().map(|proven| &proven.entry);
    SignedCalls::of(entries.filter(|entry| traces.contains(&entry.envelope.header.trace_id)), |entry| {
        let own = pack.disclosures.iter().filter(|disclosure| disclosure.index == entry.index);
        own.map(|disclosure| Ok(disclosure.content()?)).collect()
    })
}

fn check(status: Outcome, detail: String) -> Check {
    Check { name: "replay", status, detail }
}

/// `None` if the case gets the verdict that was recorded.
fn replay_one(pack: &Pack, index: u64, recorded: &Verdict, models: Option<&dyn Models>) -> Result<Option<Check>> {
    #[derive(Deserialize)]
    struct StoredReport {
        score_log: ScoreLog,
    }
    let failed = |fault: String| Ok(Some(check(Outcome::Failed, fault)));
    let disclosed = |part: Part| {
        pack.disclosures.iter().find(|content| (content.index, content.part) == (index, part))?.text.as_deref()
    };
    let mut case: Case = match disclosed(Part::Case).map(serde_json::from_str) {
        Some(Ok(case)) => case,
        Some(Err(cause)) => return failed(format!("the disclosed case cannot be read: {cause}")),
        None => return failed("the case is not disclosed: export the pack with --disclose".to_owned()),
    };
    if let Some(traces) = &recorded.calls {
        disclosed_calls(pack, traces)?.add_to_case(&mut case);
    }
    if let (Some(digest), None) = (&recorded.model_digest, models) {
        return failed(format!("the verdict came from the model with SHA-256 {digest}: name it with --model"));
    }
    let is_other_version = recorded.verifier != VERIFIER && recorded.verifier.starts_with("nexus ");
    // Another version asked the models other things, so its scores say nothing here.
    let stored = disclosed(Part::Report).filter(|_| !is_other_version);
    let score_log =
        stored.and_then(|text| serde_json::from_str::<StoredReport>(text).ok()).map(|stored| stored.score_log);
    let models = models.filter(|_| recorded.model_digest.is_some());
    let report = match verify_with(&case, models, Options { cancellation: None, replay: score_log.as_ref() }) {
        Err(Error::BadCase(fault) | Error::Replay(fault)) => return failed(fault),
        report => report?,
    };
    if report.verdict.to_string() == recorded.verdict && report.standings() == recorded.standings {
        return Ok(None);
    }
    let (verifier, verdict) = (&recorded.verifier, &recorded.verdict);
    let standings: Vec<String> =
        report.standings().iter().map(|(agent, standing)| format!("{agent} {standing}")).collect();
    let difference =
        format!("{verifier} recorded {verdict}, and {VERIFIER} finds {}: {}", report.verdict, standings.join(", "));
    if is_other_version {
        let remark = format!("{difference}. Versions judge differently, so replay it with the one that recorded it");
        return Ok(Some(check(Outcome::Unchecked, remark)));
    }
    failed(difference)
}
