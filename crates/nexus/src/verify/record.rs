//! Verdicts as evidence: logging one, and judging its case again.

use anyhow::Result;
use nexus_evidence::body::Verdict;
use nexus_evidence::pack::Pack;
use nexus_evidence::{Invalid, Part};
use nexus_network::record_verdict;
use nexus_store::{Store, Trail};
use nexus_verify::{Case, Judge, Report, VERIFIER};

use crate::model::{self, Entailment};

/// Logs a signed verdict, and returns its trace.
pub fn record(store: &mut Store, case: &Case, report: &Report, model: Option<&Entailment>) -> Result<String> {
    let (mut trail, digest) = (Trail::start(), model.map(|model| model.digest().to_owned()));
    store.write(|tx| record_verdict(tx, &mut trail, (case, report), digest))?;
    Ok(trail.trace_id)
}

/// Judges each verdict's case in a verified pack again. The inner result is that of the check.
pub fn replay(pack: Option<&Pack>, model: &model::Args) -> Result<Result<String, Invalid>> {
    let failed = |fault: String| Ok(Err(Invalid(fault)));
    let entries = pack.iter().flat_map(|pack| &pack.entries).map(|proven| &proven.entry);
    let verdicts: Vec<(u64, Verdict)> =
        entries.filter_map(|entry| Some((entry.index, entry.envelope.body().ok()?))).collect();
    if verdicts.is_empty() {
        return failed("the pack has no verdict to replay".to_owned());
    }
    let mut cases = Vec::new();
    for (index, recorded) in verdicts {
        let disclosed = pack
            .iter()
            .flat_map(|pack| &pack.disclosures)
            .find(|content| (content.index, content.part) == (index, Part::Case));
        match disclosed.and_then(|content| content.text.as_deref()).map(serde_json::from_str::<Case>) {
            Some(Ok(case)) => cases.push((case, recorded)),
            Some(Err(cause)) => return failed(format!("the disclosed case cannot be read: {cause}")),
            None => return failed("the case is not disclosed: export the pack with --disclose".to_owned()),
        }
    }
    let model = if cases.iter().any(|(_, recorded)| recorded.model_digest.is_some()) { model.load()? } else { None };
    for (case, recorded) in &cases {
        let model = model.as_ref().filter(|model| Some(model.digest()) == recorded.model_digest.as_deref());
        if let (Some(digest), None) = (&recorded.model_digest, model) {
            return failed(format!("the verdict came from the model with SHA-256 {digest}: name it with --model"));
        }
        let report = match nexus_verify::verify(case, model.map(|model| model as &dyn Judge)) {
            Err(nexus_verify::Error::BadCase(fault)) => return failed(fault),
            report => report?,
        };
        if report.verdict.to_string() != recorded.verdict || report.standings() != recorded.standings {
            return failed(format!(
                "{} recorded {}, and {VERIFIER} finds {} with {:?}",
                recorded.verifier,
                recorded.verdict,
                report.verdict,
                report.standings()
            ));
        }
    }
    Ok(Ok("judged again, the case gets the same verdict and standings".to_owned()))
}
