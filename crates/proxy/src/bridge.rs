//! A Streamable HTTP server, made to look like one on standard input and output.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::http::{HeaderMap, Method, StatusCode};
use bytes::Bytes;
use futures_util::StreamExt;
use nexus_evidence::body::Status;
use serde_json::json;
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};

use crate::channel::Scope;
use crate::http::headers::{self, SESSION, VERSION};
use crate::http::{Body, Failure, Remote, Reply};
use crate::locked;
use crate::message::{self, Code, Object, id_key};
use crate::pipe::{Incoming, Loss, Pipe, QUEUE};

const INITIALIZED: &str = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
const RECONNECT_AFTER: Duration = Duration::from_secs(1);
/// How often a broken stream is resumed without bringing anything new.
const RESUMPTIONS: usize = 30;

struct Bridge {
    remote: Remote,
    scope: Arc<Scope>,
    output: mpsc::Sender<Incoming>,
    session: Mutex<Session>,
    renewing: tokio::sync::Mutex<()>,
}

/// The state of a connection before 2026-07-28.
#[derive(Clone, Default)]
struct Session {
    id: Option<String>,
    version: Option<String>,
    /// The client's `initialize`, to start again with if the server forgets us.
    initialize: Option<Bytes>,
}

/// Where a stream of events has got to.
struct Cursor {
    last_event: Option<String>,
    retry: Duration,
}

pub(crate) fn connect(url: &str, headers: &[(String, String)], scope: Arc<Scope>) -> Result<Pipe> {
    let ((to_server, input), (output, from_server)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
    let bridge = Bridge {
        remote: Remote::new(url, headers)?,
        scope,
        output,
        session: Mutex::default(),
        renewing: Default::default(),
    };
    tokio::spawn(Arc::new(bridge).run(input));
    Ok(Pipe { to_server, from_server })
}

impl Bridge {
    async fn run(self: Arc<Self>, mut input: mpsc::Receiver<Bytes>) {
        let (mut posts, mut listeners) = (JoinSet::new(), JoinSet::new());
        // Since 2026-07-28 a request is cancelled by closing its stream.
        let mut streams = HashMap::<String, (AbortHandle, bool)>::new();
        while let Some(bytes) = input.recv().await {
            while let Some(done) = posts.try_join_next() {
                done.ok().flatten().and_then(|id: String| streams.remove(&id));
            }
            let Some(message) = Object::from_bytes(&bytes) else { continue };
            let (id, method) = (message.request_id(), message.string("method").unwrap_or_default());
            let cancelled = message
                .object("params")
                .and_then(|params| params.get("requestId"))
                .filter(|_| method == "notifications/cancelled");
            if let Some((stream, _)) = cancelled.and_then(|id| streams.remove(&id_key(id))) {
                stream.abort();
                continue;
            }
            match &*method {
                // What follows these must not overtake them.
                "initialize" => {
                    *locked(&self.session) = Session { initialize: Some(bytes.clone()), ..Session::default() };
                    self.post(&bytes).await;
                }
                "notifications/initialized" => {
                    self.post(&bytes).await;
                    listeners.abort_all();
                    listeners.spawn(self.clone().listen());
                }
                _ => {
                    let key = id.filter(|_| headers::modern_version(&message).is_some());
                    let (bridge, bytes, done) = (self.clone(), bytes.clone(), key.clone());
                    let stream = posts.spawn(async move {
                        bridge.post(&bytes).await;
                        done
                    });
                    streams.extend(key.map(|id| (id, (stream, method == "subscriptions/listen"))));
                }
            }
        }
        for (id, (stream, _)) in streams.into_iter().filter(|(_, (_, is_endless))| *is_endless) {
            stream.abort();
            self.lose(id, Failure { status: Status::Unknown, note: "the client has left".to_owned() }, None).await;
        }
        while posts.join_next().await.is_some() {}
        listeners.shutdown().await;
        if locked(&self.session).id.is_some() {
            _ = self.remote.exchange(Method::DELETE, self.headers(None), Bytes::new()).await;
        }
    }

    fn headers(&self, message: Option<&Object>) -> HeaderMap {
        let Session { id, version, .. } = locked(&self.session).clone();
        let mut all = vec![("accept".to_owned(), "application/json, text/event-stream".to_owned())];
        all.extend(
            [(SESSION, id), (VERSION, version)].into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))),
        );
        all.extend(message.map(|_| ("content-type".to_owned(), "application/json".to_owned())));
        all.extend(message.into_iter().flat_map(|message| headers::mirrored(message, &self.scope.catalogue)));
        let mut headers = HeaderMap::new();
        all.iter().for_each(|(name, value)| headers::set(&mut headers, name, value));
        headers
    }

    /// Sends a message. A request always gets an answer or a loss.
    async fn post(&self, bytes: &Bytes) {
        let Some(message) = Object::from_bytes(bytes) else { return };
        let headers = self.headers(Some(&message));
        let session = headers::text(&headers, SESSION).map(str::to_owned);
        let mut sent = self.remote.exchange(Method::POST, headers, bytes.clone()).await;
        if let Some(expired) =
            session.filter(|_| sent.as_ref().is_ok_and(|reply| reply.status == StatusCode::NOT_FOUND))
        {
            self.renew(&expired).await;
            sent = self.remote.exchange(Method::POST, self.headers(Some(&message)), bytes.clone()).await;
        }
        let Some(id) = message.request_id() else { return };
        let reply = match sent {
            Ok(reply) => reply,
            Err(failure) => return self.lose(id, failure, None).await,
        };
        if let Some(failure) = reply.failure() {
            let error = error_for(&id, &reply, &failure);
            return self.lose(id, failure, Some(error)).await;
        }
        let is_initialize = message.string("method").as_deref() == Some("initialize");
        match self.answer(&id, reply, is_initialize).await {
            Some(answer) => _ = self.output.send(Incoming::Message(answer)).await,
            None => {
                self.lose(
                    id,
                    Failure { status: Status::Unknown, note: "the server's stream ended without an answer".to_owned() },
                    None,
                )
                .await
            }
        }
    }

    async fn lose(&self, id: String, Failure { status, note }: Failure, reply: Option<Bytes>) {
        _ = self.output.send(Incoming::Lost(Loss { id, status, note, reply })).await;
    }

    /// The answer to a request, after passing on whatever comes before it.
    async fn answer(&self, id: &str, reply: Reply, is_initialize: bool) -> Option<Bytes> {
        if is_initialize {
            locked(&self.session).id = headers::text(&reply.headers, SESSION).map(str::to_owned);
        }
        let mut cursor = Cursor { last_event: None, retry: RECONNECT_AFTER };
        let (mut answer, mut fruitless) = (self.relay(reply.body, Some(id), &mut cursor).await, 0);
        while answer.is_none() && fruitless < RESUMPTIONS {
            let before = cursor.last_event.clone()?;
            tokio::time::sleep(cursor.retry).await;
            let stream = self.open_stream(&cursor).await.ok().filter(|reply| reply.status.is_success())?;
            answer = self.relay(stream.body, Some(id), &mut cursor).await;
            fruitless = if cursor.last_event == Some(before) { fruitless + 1 } else { 0 };
        }
        if is_initialize {
            locked(&self.session).version = Object::from_bytes(answer.as_ref()?)?
                .object("result")
                .and_then(|result| result.string("protocolVersion"));
        }
        answer
    }

    /// Passes messages on until the answer to `id` comes.
    async fn relay(&self, body: Body, id: Option<&str>, cursor: &mut Cursor) -> Option<Bytes> {
        let is_answer = |bytes: &Bytes| {
            id.is_some() && Object::from_bytes(bytes).and_then(|message| message.response_id()).as_deref() == id
        };
        let mut events = match body {
            Body::Whole(bytes) => return Some(bytes).filter(is_answer),
            Body::Events(events) => events,
        };
        while let Some(event) = events.next().await {
            cursor.last_event = event.get("id").map(str::to_owned).or(cursor.last_event.take());
            cursor.retry =
                event.get("retry").and_then(|retry| retry.parse().ok()).map_or(cursor.retry, Duration::from_millis);
            match event.data() {
                Some(bytes) if is_answer(&bytes) => return Some(bytes),
                Some(bytes) => _ = self.output.send(Incoming::Message(bytes)).await,
                None => {}
            }
        }
        None
    }

    async fn open_stream(&self, cursor: &Cursor) -> Result<Reply, Failure> {
        let mut headers = self.headers(None);
        cursor.last_event.iter().for_each(|id| headers::set(&mut headers, "last-event-id", id));
        self.remote.exchange(Method::GET, headers, Bytes::new()).await
    }

    /// Relays what the server sends unasked, if it offers a stream for that.
    async fn listen(self: Arc<Self>) {
        let mut cursor = Cursor { last_event: None, retry: RECONNECT_AFTER };
        loop {
            match self.open_stream(&cursor).await {
                Ok(Reply { status: StatusCode::METHOD_NOT_ALLOWED, .. }) => return,
                Ok(Reply { status: StatusCode::OK, body, .. }) => _ = self.relay(body, None, &mut cursor).await,
                // The session may be renewed by the next request.
                _ => cursor = Cursor { last_event: None, retry: (cursor.retry * 2).min(30 * RECONNECT_AFTER) },
            }
            tokio::time::sleep(cursor.retry.max(RECONNECT_AFTER / 10)).await;
        }
    }

    /// Starts a new session in place of one that the server has forgotten, unless another request has done so.
    async fn renew(&self, expired: &str) -> Option<()> {
        let _turn = self.renewing.lock().await;
        let initialize =
            Some(locked(&self.session).clone()).filter(|session| session.id.as_deref() == Some(expired))?.initialize?;
        let message = Object::from_bytes(&initialize)?;
        let mut headers = self.headers(Some(&message));
        headers.remove(SESSION);
        let reply = self
            .remote
            .exchange(Method::POST, headers, initialize.clone())
            .await
            .ok()
            .filter(|reply| reply.status.is_success())?;
        self.answer(&message.request_id()?, reply, true).await?;
        self.scope.catalogue.clear();
        let headers = self.headers(Object::parse(INITIALIZED).as_ref());
        self.remote.exchange(Method::POST, headers, INITIALIZED.into()).await.ok().map(drop)
    }
}

/// The server's own JSON-RPC error if it gave one, else one that says what HTTP said.
fn error_for(id: &str, reply: &Reply, failure: &Failure) -> Bytes {
    let challenge = headers::text(&reply.headers, "www-authenticate");
    let own = if let Body::Whole(bytes) = &reply.body { Object::from_bytes(bytes) } else { None };
    let own =
        own.and_then(|body| body.object("error")).filter(|error| error.get("code").is_some() && challenge.is_none());
    let data = json!({ "status": reply.status.as_u16(), "www_authenticate": challenge });
    message::response(
        id,
        &own.map_or_else(|| message::error(Code::NoOutcome, &failure.note, Some(data)), |error| error.text.to_owned()),
    )
}
