//! A place to try the verifier. Nothing is paid or logged.

use nexus_intake::{Entry, Fields};
use nexus_verify::{Answer, Case};
use serde_json::json;

use super::verify::report;
use crate::api::{Api, Call, OPERATOR};
use crate::failure::{Failure, Outcome};
use crate::service::highlights::{Judged, ReadReport};

inputs! {
    Given {
        agent: String,
        text: String,
    }
    Trial {
        query: Option<String>,
        answers: Option<Vec<Given>>,
        sources: Option<Vec<String>>,
        /// In place of the others: the text of a conversation, of a coding client's session, or of any one case in JSON.
        transcript: Option<String>,
    }
}

fn read_transcript(text: &str) -> anyhow::Result<Entry> {
    let text = text.trim_start_matches('\u{feff}').trim();
    // A case file could be CSV too, but text that is no JSON is far more likely a conversation in prose.
    anyhow::ensure!(text.starts_with(['{', '[']), "it is not JSON. Give the messages as the model's API has them");
    // A conversation is often copied as its list of messages alone.
    let is_message = |item: &serde_json::Value| item.get("role").is_some();
    let is_list = serde_json::from_str::<Vec<serde_json::Value>>(text).is_ok_and(|items| items.iter().any(is_message));
    let text = if is_list { format!(r#"{{"messages":{text}}}"#) } else { text.to_owned() };

    let fields = Fields::default();
    match &nexus_intake::cases(text.as_bytes(), &fields)?[..] {
        [record] => Entry::read(record, &fields),
        records => anyhow::bail!("it has {} cases. Give one here, or all to `nexus verify`", records.len()),
    }
}

impl Trial {
    fn into_entry(self) -> Outcome<Entry> {
        match self {
            Self { transcript: Some(text), query: None, answers: None, sources: None } => {
                read_transcript(&text).map_err(|cause| Failure::invalid(format!("the transcript: {cause:#}")))
            }
            Self { transcript: None, query: Some(query), answers: Some(answers), sources } => {
                let answers = answers.into_iter().map(|Given { agent, text }| Answer::new(agent, text)).collect();
                Ok(Entry::from(Case { query, answers, sources: sources.unwrap_or_default(), ..Case::default() }))
            }
            _ => Err(Failure::invalid("give `query` with `answers`, or `transcript` alone")),
        }
    }
}

async fn try_verifier(call: Call, trial: Trial) -> Outcome<Judged> {
    let entry = trial.into_entry()?;
    let report = report(&call, &entry).await?;
    // In the form in which it would be stored, so that new and recorded verdicts are shown by the same code.
    let report: ReadReport = serde_json::from_str(&json!(report).to_string()).map_err(Failure::unavailable)?;
    Ok(Judged::of(&entry.case, &report, &entry.source_names))
}

pub fn add(api: &mut Api) {
    api.add(
        ("POST /api/verifier", OPERATOR, "Verify answers or a transcript that you bring. Nothing is paid or logged"),
        try_verifier,
    );
}
