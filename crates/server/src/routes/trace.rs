//! One trace: its entries, the calls in them, and the content behind them.

use nexus_evidence::body::{Kind, Verdict};
use nexus_evidence::{Content, Entry, Part, calls, json};
use nexus_network::requests::Job;
use nexus_network::{Error, Refusal, Result, not_found};
use nexus_report::narrate;
use nexus_store::Log;
use serde_json::{Value, json};

use super::evidence::{Line, line};
use super::timeline::{CallRow, name_of};
use crate::api::{Api, Call, READERS};
use crate::service::highlights::{self, Judged};

/// The pack has the content of further entries, and the rest of a longer piece.
const ENTRIES_WITH_CONTENT: usize = 100;
const PIECE_BYTES: usize = 64 << 10;

inputs! {
    TraceQuery {
        /// Add the content that the entries commit to, for a caller who could export it.
        disclose: Option<bool>,
    }
}

outputs! {
    Disclosed {
        /// Its entry's.
        index: u64,
        /// `arguments`, `inputs`, `output`, `artefact` or `detail`.
        part: Value,
        /// Null if it is no text. JSON is indented.
        text: Option<String>,
        is_cut: bool,
    }
    RecordedVerdict {
        /// Its entry's.
        index: u64,
        judged: Judged,
    }
    Trace {
        entries: Vec<Line>,
        /// Always null: a trace comes whole.
        next: Option<u64>,
        calls: Vec<CallRow>,
        /// With `disclose`: the content of the first 100 entries.
        contents: Vec<Disclosed>,
        /// With `disclose`: each verdict's answers, with its findings.
        verdicts: Vec<RecordedVerdict>,
        /// Whether any of its content was erased.
        is_erased: bool,
        /// Why the content cannot be read, if it cannot.
        content_error: Option<String>,
    }
}

/// The trace that the path names, by its own id or by its request's, and whether the caller may read its content. An agent
/// gets only its own requests.
pub(super) fn find(log: &Log, call: &Call) -> Result<(String, bool)> {
    let job = match log.first_of(&call.id)? {
        Some(_) if call.caller.is_staff() => return Ok((call.id.clone(), true)),
        Some(first) => {
            let facts = &json!(first.envelope)["facts"];
            let job = Job::find_own(log, facts["request_id"].as_str().unwrap_or_default(), &call.caller)?;
            Some(job).filter(|job| job.trace_id == call.id).ok_or_else(|| not_found("request"))?
        }
        None if call.caller.is_staff() && log.is_archived(&call.id)? => {
            return Err(Error::Refused(Refusal::NotFound, "this trace has moved to an archive pack".to_owned()));
        }
        None => Job::find_own(log, &call.id, &call.caller)?,
    };
    Ok((job.trace_id.clone(), call.caller.is_staff() || job.may_be_disclosed_to_consumer()))
}

/// Indents JSON, unless it repeats a key, since one of the values would then be lost.
fn readable(text: &str) -> String {
    let is_plain_json = text.len() <= PIECE_BYTES && json::exact(text).is_ok();
    match is_plain_json.then(|| serde_json::from_str::<Value>(text)) {
        Some(Ok(value)) => format!("{value:#}"),
        _ => text.to_owned(),
    }
}

impl Disclosed {
    fn of(entry: &Entry, content: &Content) -> Self {
        let mut text = str::from_utf8(&content.data).ok().map(readable);
        let is_cut = text.as_ref().is_some_and(|text| text.len() > PIECE_BYTES);
        if let Some(text) = &mut text {
            text.truncate(text.floor_char_boundary(PIECE_BYTES));
        }
        Self { index: entry.index, part: json!(content.part), text, is_cut }
    }
}

impl Trace {
    fn disclose(&mut self, log: &Log, entry: &Entry) -> nexus_store::Result<()> {
        let contents = log.contents(entry)?;
        if let Some((mut case, report)) = highlights::recorded(&contents) {
            // The results of signed calls were its first sources, and are not stored with it, so the numbers do not fit.
            if entry.envelope.body::<Verdict>()?.calls.is_some() {
                case.sources.clear();
            }
            self.verdicts.push(RecordedVerdict { index: entry.index, judged: Judged::of(&case, &report, &[]) });
        }
        let others = contents.iter().filter(|content| !matches!(content.part, Part::Case | Part::Report));
        self.contents.extend(others.map(|content| Disclosed::of(entry, content)));
        Ok(())
    }
}

fn trace(log: &Log, call: &Call, TraceQuery { disclose }: TraceQuery) -> Result<Trace> {
    let (trace_id, may_disclose) = find(log, call)?;
    let entries = log.trace(&trace_id)?;
    let calls = calls::of_trace(&entries, &call.project.did).map_err(nexus_store::Error::from)?;
    let narrated = |entry: &Entry| Line { summary: narrate(&entry.envelope, &|id| name_of(log, id)), ..line(entry) };
    let mut trace = Trace {
        entries: entries.iter().map(narrated).collect(),
        next: None,
        calls: calls.into_iter().map(CallRow::from).collect(),
        contents: Vec::new(),
        verdicts: Vec::new(),
        is_erased: entries.iter().any(|entry| entry.envelope.header.kind == Kind::Erasure),
        content_error: None,
    };
    if may_disclose && disclose == Some(true) {
        // The signed entries are worth showing even when the content's key is lost.
        let mut first = entries.iter().take(ENTRIES_WITH_CONTENT);
        if let Err(cause) = first.try_for_each(|entry| trace.disclose(log, entry)) {
            tracing::error!(%cause, "content cannot be read");
            trace.content_error = Some("the content cannot be read; the server's log has the cause".to_owned());
        }
    }
    Ok(trace)
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/evidence/traces/{id}", READERS, "Get a trace, by its id or its request's"), trace);
}
