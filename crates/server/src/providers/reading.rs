//! From what a provider sent, or failed to send, to a reply that the network can settle. It is the same for all protocols.

use nexus_network::registry::Protocol;
use nexus_network::requests::{Fault, Reply, ResponseStatus};
use nexus_network::{Credits, Score};
use serde_json::Value;

use super::{ProviderCall, Trouble};
use crate::chat;

/// What is taken as the confidence of a provider that states none.
const NO_CONFIDENCE: f64 = 0.5;
const ERROR_CHARACTERS: usize = 400;
/// The longest that a provider is left alone when it asks for that, in milliseconds.
const LONGEST_PAUSE: u128 = 600_000;

pub(super) fn read(call: &ProviderCall, response: Result<Value, Trouble>, reply: &mut Reply) {
    let Err(trouble) = response.and_then(|response| take_answer(call, response, reply)) else {
        return reply.screen(call.job, call.request);
    };
    let (fault, status) = blame(call, &trouble, reply.answer.processing_ms);
    let mut error = trouble.to_string();
    match trouble {
        Trouble::Chat(chat::Error::Refused(text) | chat::Error::CutOff(text)) => reply.answer.answer = text,
        Trouble::Chat(chat::Error::Endpoint { status, .. }) => {
            if let Some(secret) = call.callee.secret.as_deref().filter(|secret| !secret.is_empty()) {
                error = error.replace(secret, "[its key]");
            }
            // An endpoint's own words may tell of the operator's account or network.
            if !call.job.is_operators {
                tracing::warn!(agent = call.agent().name, error, "a chat endpoint failed");
                error = format!("it answered with HTTP {status}");
            }
        }
        _ => {}
    }
    reply.fail(call.job, fault, status, error.chars().take(ERROR_CHARACTERS).collect());
}

fn blame(call: &ProviderCall, trouble: &Trouble, elapsed_ms: u32) -> (Fault, ResponseStatus) {
    let is_hurried = call.time_limit < call.callee.candidate.capability().patience(call.agent().protocol);
    let fault = match trouble {
        Trouble::Timeout if is_hurried => return (Fault::Excused, ResponseStatus::Timeout),
        Trouble::Timeout => return (Fault::Failed, ResponseStatus::Timeout),
        Trouble::Unreachable(_) if is_hurried && i64::from(elapsed_ms) >= call.time_limit => {
            return (Fault::Excused, ResponseStatus::Timeout);
        }
        // The peer's policy or credit limit refuses it, and not the agent.
        Trouble::Rejected(_) if call.agent().protocol == Protocol::Peer => {
            return (Fault::Excused, ResponseStatus::Rejected);
        }
        Trouble::Rejected(_) => return (Fault::Refused, ResponseStatus::Rejected),
        Trouble::Unreachable(_) => Fault::Unreachable,
        Trouble::Busy(pause) | Trouble::Chat(chat::Error::Endpoint { pause: Some(pause), .. }) => {
            Fault::Busy(pause.as_millis().min(LONGEST_PAUSE) as i64)
        }
        // These say that the request is too long, or otherwise at fault.
        Trouble::Chat(chat::Error::Endpoint { status: 400 | 413 | 422, .. }) => Fault::Declined,
        Trouble::Reported(_) => Fault::Refused,
        Trouble::Chat(chat::Error::Refused(_)) => Fault::Declined,
        Trouble::Chat(chat::Error::CutOff(_)) => Fault::Excused,
        Trouble::Failed(_) | Trouble::Chat(chat::Error::Endpoint { .. } | chat::Error::Malformed) => Fault::Failed,
    };
    (fault, ResponseStatus::Failed)
}

/// Only a completed answer that meets its listing counts.
fn take_answer(call: &ProviderCall, response: Value, reply: &mut Reply) -> Result<(), Trouble> {
    let Value::Object(mut response) = response else {
        return Err(Trouble::Failed("its reply is not an object".to_owned()));
    };
    let mut take = |name: &str| response.get_mut(name).map(Value::take).unwrap_or_default();
    let status = take("status");
    if !status.is_null() && status != "completed" {
        let error = take("error").as_str().map_or_else(|| format!("its status is {status}"), str::to_owned);
        return Err(if status == "rejected" { Trouble::Rejected(error) } else { Trouble::Reported(error) });
    }
    let whole = match take("answer") {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let Some(text) = nexus_verify::without_reasoning(&whole) else {
        return Err(Trouble::Chat(chat::Error::CutOff(whole)));
    };
    if text.trim().is_empty() {
        // The screen refunds it, as it does any answer that says nothing.
        return Ok(());
    }
    if text.len() > nexus_verify::limits::TEXT_BYTES {
        return Err(Trouble::Failed("its answer is larger than the limit of 1 MiB".to_owned()));
    }
    if let Err(fault) = call.callee.candidate.capability().check_output(text) {
        return Err(Trouble::Failed(format!("its answer does not meet its output schema: {fault}")));
    }
    reply.answer.answer = text.to_owned();
    let confidence = take("confidence").as_f64().unwrap_or(NO_CONFIDENCE).clamp(0.0, 1.0);
    reply.answer.confidence = Score::of(confidence).unwrap_or_default();
    reply.cost = take("cost").as_f64().and_then(Credits::of).filter(|cost| *cost > Credits::ZERO);
    if let Value::Array(sources) = take("sources") {
        reply.sources = sources;
    }
    if let Value::Object(meta) = take("meta") {
        reply.meta = meta;
    }
    Ok(())
}
