//! LiteLLM's generic guardrail. Its proxy calls once with a request's messages, and again with only the model's reply.
//!
//! So the messages are kept in memory between the two calls, for a while and up to a size. They are never stored.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use nexus_intake::{Entry, FailOn, Fields, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::api::{Api, Call, Output};
use crate::failure::{Failure, Outcome};
use crate::routes::verify::{VERIFIERS, report};

/// How long a model may take to reply, and how much is kept for all calls. Past either, the oldest is dropped.
const KEPT_TIME: Duration = Duration::from_secs(30 * 60);
const KEPT_BYTES: usize = 256 << 20;
/// About what keeping a call costs beside its texts.
const OVERHEAD_BYTES: usize = 256;
/// How many findings a reason names.
const REASONS: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct GuardrailCall {
    input_type: InputType,
    litellm_call_id: Option<String>,
    litellm_trace_id: Option<String>,
    /// A request's texts, or one text for each of a reply's choices.
    texts: Option<Vec<String>>,
    /// A request's messages, in OpenAI's form.
    structured_messages: Option<Vec<Value>>,
    additional_provider_specific_params: Option<Settings>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum InputType {
    Request,
    Response,
}

#[derive(Deserialize, JsonSchema)]
struct Settings {
    /// The mildest verdict that blocks a reply: `fail`, which is the default, `suspicious` or `inconclusive`.
    fail_on: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "action", rename_all = "UPPERCASE")]
enum GuardrailAction {
    None,
    Blocked { blocked_reason: String },
}

/// The caller's token, and LiteLLM's ids of the call and its trace.
type CallKey = (String, String, String);

/// The messages of the calls whose replies are still to come. A streamed reply is checked several times.
#[derive(Default)]
struct Requests {
    /// As JSON, with when they came.
    messages: HashMap<CallKey, (Instant, Arc<str>)>,
    /// Oldest first, each with its size.
    arrivals: VecDeque<(Instant, CallKey, usize)>,
    bytes: usize,
}

impl Requests {
    fn keep(&mut self, key: CallKey, messages: String, now: Instant) {
        let size = messages.len() + 2 * (key.1.len() + key.2.len()) + OVERHEAD_BYTES;
        self.bytes += size;
        self.arrivals.push_back((now, key.clone(), size));
        self.messages.insert(key, (now, messages.into()));
        self.drop_oldest(now);
    }

    fn get(&mut self, key: &CallKey, now: Instant) -> Option<Arc<str>> {
        self.drop_oldest(now);
        self.messages.get(key).map(|(_, messages)| messages.clone())
    }

    fn drop_oldest(&mut self, now: Instant) {
        while let Some((time, key, size)) =
            self.arrivals.pop_front_if(|(time, ..)| self.bytes > KEPT_BYTES || now - *time > KEPT_TIME)
        {
            self.bytes -= size;
            // A retry may have come under the same key since.
            if self.messages.get(&key).is_some_and(|(latest, _)| *latest == time) {
                self.messages.remove(&key);
            }
        }
    }
}

pub fn add(api: &mut Api) {
    let requests = Arc::new(Mutex::new(Requests::default()));
    api.raw::<GuardrailCall, GuardrailAction>(
        ("POST /beta/litellm_basic_guardrail_api", VERIFIERS, "For LiteLLM: block a reply that its messages refute"),
        Box::new(move |call, input| {
            let requests = requests.clone();
            let work = async move {
                let action = guard(&call, input.parse()?, &requests).await?;
                Ok(Output::Json(serde_json::to_vec(&action).map_err(Failure::unavailable)?))
            };
            work.boxed()
        }),
    );
}

async fn guard(call: &Call, given: GuardrailCall, requests: &Mutex<Requests>) -> Outcome<GuardrailAction> {
    let fail_on = match given.additional_provider_specific_params.and_then(|settings| settings.fail_on) {
        Some(word) => word.parse().map_err(|cause| Failure::invalid(format!("`fail_on`: {cause}")))?,
        None => FailOn::Fail,
    };
    let key =
        given.litellm_call_id.map(|id| (call.caller.token.clone(), id, given.litellm_trace_id.unwrap_or_default()));
    let texts = given.texts.unwrap_or_default();
    let requests = || requests.lock().unwrap_or_else(PoisonError::into_inner);

    if let InputType::Request = given.input_type {
        let as_messages = || texts.iter().map(|text| json!({ "role": "user", "content": text })).collect();
        let messages = Value::Array(given.structured_messages.unwrap_or_else(as_messages));
        if let Some(key) = key {
            requests().keep(key, messages.to_string(), Instant::now());
        }
        return Ok(GuardrailAction::None);
    }

    // A reply that only calls tools asserts nothing yet.
    let replies: Vec<&String> = texts.iter().filter(|text| !text.trim().is_empty()).collect();
    if replies.is_empty() {
        return Ok(GuardrailAction::None);
    }
    let kept = key.and_then(|key| requests().get(&key, Instant::now()));
    let Some(messages) = kept.and_then(|kept| serde_json::from_str(&kept).ok()).or(given.structured_messages) else {
        let blocked_reason = "Nexus did not get this call's messages, so it cannot check the reply. \
            Set the guardrail's mode to [pre_call, post_call], and send both calls to one Nexus server";
        return Ok(GuardrailAction::Blocked { blocked_reason: blocked_reason.to_owned() });
    };
    for reply in replies {
        let report = report(call, &entry(&messages, reply)?).await?;
        if fail_on.rejects(report.verdict) {
            let reasons: Vec<&str> = report.findings.iter().take(REASONS).map(|finding| &*finding.message).collect();
            let blocked_reason = format!("Nexus: {}: {}", report.verdict, reasons.join("; "));
            return Ok(GuardrailAction::Blocked { blocked_reason });
        }
    }
    Ok(GuardrailAction::None)
}

/// The conversation, with the reply as its last message.
fn entry(messages: &[Value], reply: &str) -> Outcome<Entry> {
    let reply = json!({ "role": "assistant", "content": reply });
    let case = json!({ "messages": messages.iter().chain([&reply]).collect::<Vec<_>>() }).to_string();
    Entry::read(&Record::of(case.as_bytes()), &Fields::default())
        .map_err(|cause| Failure::invalid(format!("{cause:#}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(id: &str) -> CallKey {
        ("token".to_owned(), id.to_owned(), String::new())
    }

    #[test]
    fn messages_are_dropped_in_time_unless_a_retry_renewed_them() {
        let (mut requests, start) = (Requests::default(), Instant::now());
        requests.keep(key("once"), "[1]".to_owned(), start);
        requests.keep(key("retried"), "[2]".to_owned(), start);
        requests.keep(key("retried"), "[3]".to_owned(), start + KEPT_TIME / 2);
        let later = start + KEPT_TIME + Duration::from_secs(1);
        assert_eq!(requests.get(&key("once"), later), None);
        assert_eq!(requests.get(&key("retried"), later).as_deref(), Some("[3]"));
        assert_eq!(requests.get(&key("retried"), later + KEPT_TIME), None);
        assert_eq!(requests.bytes, 0);
    }
}
