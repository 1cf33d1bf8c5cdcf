//! Calls as OpenTelemetry spans, by its semantic conventions for MCP, in OTLP's protocol buffers.

mod wire;

use jiff::Timestamp;
use nexus_evidence::calls::{Call, Outcome};
use nexus_evidence::{Digest, Part};
use nexus_store::{Log, Result};
use prost::Message;
use wire::{AnyValue, Attribute, Span};

/// Receivers refuse large requests, so arguments and outputs are cut here, and a request ends once it has that much.
const CONTENT_BYTES: usize = 32 << 10;
const REQUEST_BYTES: usize = 1 << 20;

/// One request to an OTLP receiver.
pub struct Batch {
    /// The body, of type `application/x-protobuf`.
    pub body: Vec<u8>,
    /// How many spans it has.
    pub spans: usize,
    /// The index of the entry to go on from once the receiver has taken it.
    pub next_index: u64,
}

/// How spans are made.
pub struct Export {
    /// The value of `service.name`.
    pub service: String,
    /// Add each call's arguments and output.
    pub has_content: bool,
}

fn text(key: &str, value: impl Into<String>) -> Attribute {
    Attribute { key: key.to_owned(), value: Some(AnyValue { text: Some(value.into()), number: None }) }
}

fn nanoseconds(time: &str) -> u64 {
    time.parse::<Timestamp>().ok().and_then(|time| time.as_nanosecond().try_into().ok()).unwrap_or_default()
}

/// The same for a call however often it is sent, so that a receiver can tell a repeat.
fn ids(call: &Call, did: &str) -> (Vec<u8>, Vec<u8>) {
    let uuid = call.trace_id.strip_prefix("urn:uuid:").and_then(|uuid| hex::decode(uuid.replace('-', "")).ok());
    let trace_id =
        uuid.filter(|bytes| bytes.len() == 16).unwrap_or_else(|| Digest::of(&call.trace_id).0[..16].to_vec());
    (trace_id, Digest::of(format!("{did} {}", call.latest.0)).0[..8].to_vec())
}

fn error_type(call: &Call) -> Option<String> {
    match call.outcome {
        Outcome::Completed | Outcome::InputRequired | Outcome::Waiting | Outcome::Running => None,
        Outcome::Failed if !call.is_read => Some("tool_error".to_owned()),
        _ => Some(call.reason.clone().unwrap_or_else(|| call.outcome.to_string())),
    }
}

impl Export {
    /// The next spans, from the entry at `index` on. A batch may have none and still move on.
    pub fn batch(&self, log: &Log, index: u64) -> Result<Batch> {
        let (calls, mut next_index) = log.calls_ended_from(index)?;
        let did = log.did()?;
        let mut spans = Vec::new();
        let mut bytes = 0;
        for call in &calls {
            if bytes >= REQUEST_BYTES {
                next_index = call.latest.0;
                break;
            }
            let span = self.span(log, call, &did)?;
            bytes += span.encoded_len();
            spans.push(span);
        }
        let count = spans.len();
        let scope = wire::Scope { name: "nexus".to_owned(), version: env!("CARGO_PKG_VERSION").to_owned() };
        let resource =
            wire::Resource { attributes: vec![text("service.name", &self.service), text("nexus.log.did", did)] };
        let resource_spans = wire::ResourceSpans {
            resource: Some(resource),
            scope_spans: vec![wire::ScopeSpans { scope: Some(scope), spans }],
        };
        let body = wire::ExportRequest { resource_spans: vec![resource_spans] }.encode_to_vec();
        Ok(Batch { body, spans: count, next_index })
    }

    fn span(&self, log: &Log, call: &Call, did: &str) -> Result<Span> {
        let cost = AnyValue { text: None, number: call.cost.try_into().ok() };
        let mut attributes = vec![
            text("mcp.method.name", if call.is_read { &call.tool } else { "tools/call" }),
            text("gen_ai.agent.name", &call.agent),
            text("nexus.trace_id", &call.trace_id),
            text("nexus.outcome", call.outcome.as_str()),
            Attribute { key: "nexus.cost".to_owned(), value: Some(cost) },
        ];
        if !call.is_read {
            attributes.push(text("gen_ai.operation.name", "execute_tool"));
            attributes.push(text("gen_ai.tool.name", &call.tool));
        }
        let error_type = error_type(call);
        for (key, value) in
            [("error.type", &error_type), ("nexus.server", &call.server), ("nexus.decided_by", &call.decided_by)]
        {
            attributes.extend(value.as_ref().map(|value| text(key, value)));
        }
        if self.has_content {
            attributes.extend(
                content(log, call.index, Part::Arguments)?.map(|json| text("gen_ai.tool.call.arguments", json)),
            );
            attributes
                .extend(content(log, call.latest.0, Part::Output)?.map(|json| text("gen_ai.tool.call.result", json)));
        }
        let (trace_id, span_id) = ids(call, did);
        let start = nanoseconds(&call.time);
        Ok(Span {
            trace_id,
            span_id,
            name: if call.is_read { call.tool.clone() } else { format!("tools/call {}", call.tool) },
            kind: wire::SPAN_KIND_SERVER,
            start_time_unix_nano: start,
            end_time_unix_nano: nanoseconds(&call.latest.1).max(start),
            attributes,
            status: error_type.map(|_| wire::Status { code: wire::STATUS_ERROR }),
        })
    }
}

fn content(log: &Log, index: u64, part: Part) -> Result<Option<String>> {
    let kept = log.contents_at(index)?.into_iter().find(|content| content.part == part);
    Ok(kept.map(|content| String::from_utf8_lossy(&content.data[..content.data.len().min(CONTENT_BYTES)]).into_owned()))
}

/// How many spans the receiver says that it dropped for good, and why, from the body of its successful response.
pub fn rejections(response: &[u8]) -> Option<(i64, String)> {
    let partial = wire::ExportResponse::decode(response).ok()?.partial_success?;
    (partial.rejected_spans > 0).then_some((partial.rejected_spans, partial.error_message))
}
