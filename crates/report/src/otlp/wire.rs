//! The part of OTLP's protocol buffers that a span needs. The numbers are those of `opentelemetry-proto`.

use prost::Message;

pub const SPAN_KIND_SERVER: i32 = 2;
pub const STATUS_ERROR: i32 = 2;

#[derive(Message)]
pub struct ExportRequest {
    #[prost(message, repeated, tag = 1)]
    pub resource_spans: Vec<ResourceSpans>,
}

#[derive(Message)]
pub struct ResourceSpans {
    #[prost(message, optional, tag = 1)]
    pub resource: Option<Resource>,
    #[prost(message, repeated, tag = 2)]
    pub scope_spans: Vec<ScopeSpans>,
}

#[derive(Message)]
pub struct Resource {
    #[prost(message, repeated, tag = 1)]
    pub attributes: Vec<Attribute>,
}

#[derive(Message)]
pub struct ScopeSpans {
    #[prost(message, optional, tag = 1)]
    pub scope: Option<Scope>,
    #[prost(message, repeated, tag = 2)]
    pub spans: Vec<Span>,
}

#[derive(Message)]
pub struct Scope {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(string, tag = 2)]
    pub version: String,
}

#[derive(Message)]
pub struct Span {
    #[prost(bytes, tag = 1)]
    pub trace_id: Vec<u8>,
    #[prost(bytes, tag = 2)]
    pub span_id: Vec<u8>,
    #[prost(string, tag = 5)]
    pub name: String,
    #[prost(int32, tag = 6)]
    pub kind: i32,
    #[prost(fixed64, tag = 7)]
    pub start_time_unix_nano: u64,
    #[prost(fixed64, tag = 8)]
    pub end_time_unix_nano: u64,
    #[prost(message, repeated, tag = 9)]
    pub attributes: Vec<Attribute>,
    #[prost(message, optional, tag = 15)]
    pub status: Option<Status>,
}

#[derive(Message)]
pub struct Status {
    #[prost(int32, tag = 3)]
    pub code: i32,
}

#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = 1)]
    pub key: String,
    #[prost(message, optional, tag = 2)]
    pub value: Option<AnyValue>,
}

/// One of its members is set.
#[derive(Message)]
pub struct AnyValue {
    #[prost(string, optional, tag = 1)]
    pub text: Option<String>,
    #[prost(double, optional, tag = 4)]
    pub number: Option<f64>,
}

#[derive(Message)]
pub struct ExportResponse {
    #[prost(message, optional, tag = 1)]
    pub partial_success: Option<PartialSuccess>,
}

#[derive(Message)]
pub struct PartialSuccess {
    #[prost(int64, tag = 1)]
    pub rejected_spans: i64,
    #[prost(string, tag = 2)]
    pub error_message: String,
}
