//! One HTTP request to the MCP endpoint, and its reply.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use nexus_evidence::body::Status;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;

use super::{App, Upstream, held_reply, refusal};
use crate::channel::{Channel, Holding, Inbound, Outbound};
use crate::http::headers::{self, SESSION};
use crate::http::sse::Event;
use crate::http::{Body, Failure, Reply};
use crate::message::{Code, Object, failure};
use crate::notary::Bearer;

/// How long a client in a session has to resume a broken stream, before its call ends as unknown.
const RESUME_WITHIN: Duration = Duration::from_secs(300);

struct Exchange {
    app: Arc<App>,
    channel: Arc<Channel>,
    session: Option<String>,
    bearer: Bearer,
    headers: HeaderMap,
    /// The id of the request, if it is one.
    id: Option<String>,
}

pub(super) async fn handle(
    State(app): State<Arc<App>>,
    Extension(bearer): Extension<Bearer>,
    method: Method,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    // A server that decoded the body another way could find a call in it that we did not.
    let content_type = headers
        .get_all("content-type")
        .iter()
        .map(|value| String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase())
        .collect::<String>();
    let is_utf8 =
        content_type.split("charset").skip(1).all(|rest| rest.trim_start_matches(['=', '"', ' ']).starts_with("utf-8"));
    if !is_utf8 || headers.contains_key("content-encoding") {
        return refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "a message must be plain UTF-8");
    }
    let session = headers::text(&headers, SESSION).map(str::to_owned);
    let Some(channel) = session.as_deref().map_or_else(|| Some(app.stateless()), |session| app.channel(session)) else {
        return refusal(StatusCode::SERVICE_UNAVAILABLE, "there are too many sessions");
    };
    let (respond, response) = oneshot::channel();
    // On a task of its own, so that a client that hangs up cannot leave a call half recorded.
    tokio::spawn(
        Exchange { app, channel, session, bearer, headers: headers::end_to_end(&headers), id: None }
            .run(method, body, respond),
    );
    response.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn whole(Reply { status, headers, .. }: Reply, body: Bytes) -> Response {
    (status, headers, axum::body::Body::from(body)).into_response()
}

fn json(status: StatusCode, message: Bytes) -> Response {
    whole(Reply::json(status, Bytes::new()), message)
}

impl Exchange {
    async fn run(mut self, method: Method, body: Bytes, respond: oneshot::Sender<Response>) {
        if method != Method::POST {
            return self.forward(method, Bytes::new(), respond).await;
        }
        self.id = Object::from_bytes(&body).and_then(|message| message.request_id());
        match self.admit(body).await {
            Inbound::Held(holding) => self.hold(*holding, respond).await,
            inbound => self.deliver(inbound, respond).await,
        }
    }

    async fn deliver(self, inbound: Inbound, respond: oneshot::Sender<Response>) {
        let response = match inbound {
            Inbound::ToServer(body) => return self.forward(Method::POST, body, respond).await,
            Inbound::Reply(error) => json(StatusCode::OK, error),
            Inbound::Malformed(error) => json(StatusCode::BAD_REQUEST, error),
            Inbound::Held(_) | Inbound::Consumed => StatusCode::ACCEPTED.into_response(),
        };
        _ = respond.send(response);
    }

    /// A client that takes events gets progress while its call waits for a person, and then the answer as an event.
    async fn hold(self, holding: Holding, respond: oneshot::Sender<Response>) {
        let id = holding.id().to_owned();
        let (progress, notifications) = mpsc::channel(1);
        let takes_events =
            headers::text(&self.headers, "accept").is_some_and(|accept| accept.contains("text/event-stream"));
        let mut respond = if takes_events {
            held_reply::stream(id.clone(), notifications, respond)
        } else {
            drop(notifications);
            respond
        };
        let decided = {
            let mut waiting = std::pin::pin!(self.channel.wait_for_person(holding, &progress));
            tokio::select! {
                decided = &mut waiting => decided,
                () = respond.closed() => {
                    self.channel.lose(&id, Status::NotDelivered, "the client hung up while the call waited").await;
                    // If it has just been accepted, this ends it as not delivered.
                    waiting.await
                }
            }
        };
        drop(progress);
        self.deliver(decided, respond).await;
    }

    async fn forward(self, method: Method, body: Bytes, mut respond: oneshot::Sender<Response>) {
        let sent = tokio::select! {
            sent = self.app.upstream.exchange(method.clone(), self.headers.clone(), body) => sent,
            () = respond.closed() => Err(Failure { status: Status::Unknown, note: "the client hung up before the outcome came".to_owned() }),
        };
        let mut reply = match sent {
            Ok(reply) => reply,
            Err(cause) => return drop(respond.send(self.failed(cause).await)),
        };
        if let Some((Failure { status, note }, id)) = reply.failure().zip(self.id.as_ref()) {
            self.channel.lose(id, status, &note).await;
        }
        let is_gone = reply.status == StatusCode::NOT_FOUND || method == Method::DELETE && reply.status.is_success();
        if let Some(session) = self.session.as_ref().filter(|_| is_gone) {
            self.app.end_session(session).await;
        }
        match std::mem::replace(&mut reply.body, Body::Whole(Bytes::new())) {
            Body::Whole(body) if body.is_empty() || !reply.status.is_success() => _ = respond.send(whole(reply, body)),
            Body::Whole(body) => {
                let withheld = || {
                    failure(self.id.as_deref().unwrap_or("null"), Code::BadReceipt, "the answer is not to this request")
                };
                _ = respond.send(whole(reply, self.pass_on(body).await.unwrap_or_else(withheld)));
            }
            Body::Events(events) => {
                let (sink, stream) = mpsc::channel(1);
                let body = axum::body::Body::from_stream(ReceiverStream::new(stream).map(Ok::<Bytes, Infallible>));
                _ = respond.send((reply.status, reply.headers, body).into_response());
                self.relay(events, sink).await;
            }
        }
        let delay = if self.session.is_some() { RESUME_WITHIN } else { Duration::ZERO };
        self.channel.give_up_after(self.id, delay, "the stream ended before the outcome came");
    }

    async fn admit(&self, body: Bytes) -> Inbound {
        if let Some(name) = self.mismatched_header(&body) {
            let cause = format!("the header `{name}` is missing or does not match the body");
            return Inbound::Malformed(failure(self.id.as_deref().unwrap_or("null"), Code::HeaderMismatch, cause));
        }
        self.channel.inbound(body, &self.bearer, &|request| self.ask(request).boxed()).await
    }

    /// A remote server checks its own headers. A child process never sees them.
    fn mismatched_header(&self, body: &[u8]) -> Option<String> {
        let message = Object::from_bytes(body).filter(|_| matches!(self.app.upstream, Upstream::Children(_)))?;
        let expected = message.request_id().map(|_| headers::mirrored(&message, &self.channel.scope.catalogue))?;
        expected.into_iter().find(|(name, value)| !headers::has(&self.headers, name, value)).map(|(name, _)| name)
    }

    /// One failed call is an error in JSON-RPC, so that the client does not give up the connection.
    async fn failed(&self, Failure { status, note }: Failure) -> Response {
        let Some(id) = &self.id else { return refusal(StatusCode::BAD_GATEWAY, &note) };
        self.channel.lose(id, status, &note).await;
        json(StatusCode::OK, failure(id, Code::NoOutcome, note))
    }

    /// The client's headers, for a message of the proxy's own.
    fn headers_for(&self, message: &[u8]) -> HeaderMap {
        let is_mirror = |name: &str| name == "mcp-name" || name.starts_with("mcp-param-");
        let kept = self.headers.iter().filter(|(name, _)| !is_mirror(name.as_str()));
        let mut own: HeaderMap = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
        if let Some(method) = Object::from_bytes(message)
            .and_then(|message| message.string("method"))
            .filter(|_| own.contains_key("mcp-method"))
        {
            headers::set(&mut own, "mcp-method", &method);
        }
        own
    }

    async fn ask(&self, request: Bytes) {
        let Some(id) = Object::from_bytes(&request).and_then(|message| message.request_id()) else { return };
        let mut messages = match self.app.upstream.exchange(Method::POST, self.headers_for(&request), request).await {
            Ok(Reply { body: Body::Whole(body), .. }) => futures_util::stream::iter([body]).boxed(),
            Ok(Reply { body: Body::Events(events), .. }) => events.filter_map(async |event| event.data()).boxed(),
            Err(_) => futures_util::stream::empty().boxed(),
        };
        while let Some(message) = messages.next().await {
            if Object::from_bytes(&message).and_then(|message| message.response_id()).as_ref() == Some(&id) {
                self.channel.outbound(message).await;
                break;
            }
        }
        self.channel.lose(&id, Status::Unknown, "").await;
    }

    /// What the client gets for a message from the server.
    async fn pass_on(&self, message: Bytes) -> Option<Bytes> {
        let Outbound { to_client, to_server } = self.channel.outbound(message).await;
        if let Some(notice) = to_server {
            let (app, headers) = (self.app.clone(), self.headers_for(&notice));
            tokio::spawn(async move { app.upstream.exchange(Method::POST, headers, notice).await.map(drop) });
        }
        to_client
    }

    async fn relay(&self, mut events: BoxStream<'static, Event>, sink: mpsc::Sender<Bytes>) {
        while let Some(event) = tokio::select! { event = events.next() => event, () = sink.closed() => None } {
            let event = match event.data() {
                Some(data) => match self.pass_on(data.clone()).await {
                    Some(same) if same == data => event,
                    changed => event.with_data(changed.as_deref()),
                },
                None => event,
            };
            _ = sink.send(event.0).await;
        }
    }
}
