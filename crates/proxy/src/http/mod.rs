//! Streamable HTTP: the client, and what it shares with the listener.

pub(crate) mod headers;
pub(crate) mod sse;

use std::error::Error as _;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use nexus_evidence::body::Status;
use reqwest::Url;
use sse::Event;

use crate::message::MESSAGE_BYTES;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A server's reply to one HTTP request.
pub(crate) struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Body,
}

pub(crate) enum Body {
    Whole(Bytes),
    Events(BoxStream<'static, Event>),
}

/// Why there is no reply, and what that means for a call.
pub(crate) struct Failure {
    pub status: Status,
    pub note: String,
}

impl Reply {
    pub fn empty(status: StatusCode) -> Self {
        Self { status, headers: HeaderMap::new(), body: Body::Whole(Bytes::new()) }
    }

    pub fn json(status: StatusCode, message: Bytes) -> Self {
        Self::typed(status, "application/json", Body::Whole(message))
    }

    pub fn events(events: BoxStream<'static, Event>) -> Self {
        let mut reply = Self::typed(StatusCode::OK, "text/event-stream", Body::Events(events));
        reply.headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        reply.headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
        reply
    }

    fn typed(status: StatusCode, content_type: &'static str, body: Body) -> Self {
        Self {
            status,
            headers: HeaderMap::from_iter([(header::CONTENT_TYPE, HeaderValue::from_static(content_type))]),
            body,
        }
    }

    /// What it means for a call that this reply is an HTTP error.
    pub fn failure(&self) -> Option<Failure> {
        // With these a server turns a request away before it looks for a tool.
        let is_turned_away = [400, 401, 403, 404, 405, 406, 413, 415, 429].contains(&self.status.as_u16());
        let status = if is_turned_away { Status::NotDelivered } else { Status::Unknown };
        let hint = match self.status {
            StatusCode::UNAUTHORIZED => ": it wants a token (see --header)",
            StatusCode::NOT_FOUND => ": the session has ended, or --url lacks a path such as /mcp",
            _ => "",
        };
        (!self.status.is_success())
            .then(|| Failure { status, note: format!("the server answered with HTTP {}{hint}", self.status) })
    }
}

/// A server that is reached over HTTP.
pub(crate) struct Remote {
    client: reqwest::Client,
    pub url: Url,
    headers: HeaderMap,
}

impl Remote {
    pub fn new(url: &str, headers: &[(String, String)]) -> Result<Self> {
        let url = Url::parse(url).context("the server's URL cannot be read")?;
        ensure!(["http", "https"].contains(&url.scheme()), "the server's URL must start with http:// or https://");
        let header = |(name, value): &(String, String)| {
            let mut value = HeaderValue::try_from(value)
                .with_context(|| format!("`{name}` has a value that no header can hold"))?;
            value.set_sensitive(true);
            Ok((HeaderName::try_from(name).with_context(|| format!("`{name}` is not a header's name"))?, value))
        };
        #[allow(deprecated, reason = "the model's download uses ring too, and a second provider is a large C build")]
        let _already_set = rustls::crypto::ring::default_provider().install_default();
        nexus_egress::proxy_for(url.as_str())?;
        let client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .proxy(reqwest::Proxy::custom(|url| nexus_egress::proxy_for(url.as_str()).ok().flatten()));
        Ok(Self { client: client.build()?, url, headers: headers.iter().map(header).collect::<Result<_>>()? })
    }

    pub async fn exchange(&self, method: Method, headers: HeaderMap, body: Bytes) -> Result<Reply, Failure> {
        let mut headers = headers;
        headers.extend(self.headers.clone());
        self.fetch(self.url.clone(), method, headers, body).await
    }

    pub async fn fetch(&self, url: Url, method: Method, headers: HeaderMap, body: Bytes) -> Result<Reply, Failure> {
        let mut response =
            self.client.request(method, url).headers(headers).body(body).send().await.map_err(failure)?;
        let (status, headers) = (response.status(), headers::end_to_end(response.headers()));
        // A client that followed it would reach the server with no proxy in between.
        if status.is_redirection() && status != StatusCode::NOT_MODIFIED {
            let note = format!("the server redirects with HTTP {status}: give the proxy the final URL");
            return Err(Failure { status: Status::NotDelivered, note });
        }
        let content_type = headers::text(&headers, "content-type").unwrap_or_default().to_ascii_lowercase();
        if content_type.contains("text/event-stream") {
            return Ok(Reply { status, headers, body: Body::Events(sse::events(response.bytes_stream()).boxed()) });
        }
        let mut whole = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failure)? {
            whole.extend_from_slice(&chunk);
            if whole.len() > MESSAGE_BYTES {
                let note = format!("the answer is larger than the limit of {} MiB", MESSAGE_BYTES >> 20);
                return Err(Failure { status: Status::Unknown, note });
            }
        }
        Ok(Reply { status, headers, body: Body::Whole(whole.into()) })
    }
}

/// The URL is left out, since it may hold a secret.
fn failure(cause: reqwest::Error) -> Failure {
    let status = if cause.is_connect() { Status::NotDelivered } else { Status::Unknown };
    let root = std::iter::successors(cause.source(), |&cause| cause.source()).last().map(ToString::to_string);
    Failure { status, note: format!("the connection to the server failed: {}", root.unwrap_or_default()) }
}
