//! The reply to a call that waits for a person: a stream of events that starts at once, and ends with the real reply.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;

use crate::http::headers;
use crate::http::sse::Event;
use crate::message::{Code, MESSAGE_BYTES, Object, failure};

const KEEP_ALIVE: Duration = Duration::from_secs(15);

/// Answers with a stream that has `notifications`, and then the reply that is given to the returned sender.
pub(super) fn stream(
    id: String,
    notifications: mpsc::Receiver<Bytes>,
    respond: oneshot::Sender<Response>,
) -> oneshot::Sender<Response> {
    let (sink, events) = mpsc::channel(1);
    let body = Body::from_stream(ReceiverStream::new(events).map(Ok::<Bytes, Infallible>));
    _ = respond.send(([(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-cache")], body).into_response());
    let (respond, reply) = oneshot::channel();
    tokio::spawn(async move {
        // When the client hangs up, the reply is dropped, by which its sender learns of that.
        tokio::select! {
            () = relay(&id, notifications, reply, &sink) => {}
            () = sink.closed() => {}
        }
    });
    respond
}

async fn relay(
    id: &str,
    mut notifications: mpsc::Receiver<Bytes>,
    mut reply: oneshot::Receiver<Response>,
    sink: &mpsc::Sender<Bytes>,
) {
    let mut keep_alive = tokio::time::interval(KEEP_ALIVE);
    let reply = loop {
        let event = tokio::select! {
            biased;
            Some(notification) = notifications.recv() => Event::message(&notification),
            reply = &mut reply => break reply,
            _ = keep_alive.tick() => Event::keep_alive(),
        };
        _ = sink.send(event.0).await;
    };
    let Ok(reply) = reply else { return };
    let status = reply.status();
    if headers::text(reply.headers(), "content-type").is_some_and(|kind| kind.starts_with("text/event-stream")) {
        let mut chunks = reply.into_body().into_data_stream();
        while let Some(Ok(chunk)) = chunks.next().await {
            _ = sink.send(chunk).await;
        }
        return;
    }
    let body = axum::body::to_bytes(reply.into_body(), 2 * MESSAGE_BYTES).await.unwrap_or_default();
    let is_answer = Object::from_bytes(&body).and_then(|message| message.response_id()).as_deref() == Some(id);
    let answer =
        if is_answer { body } else { failure(id, Code::NoOutcome, format!("the call ended with HTTP {status}")) };
    _ = sink.send(Event::message(&answer).0).await;
}
