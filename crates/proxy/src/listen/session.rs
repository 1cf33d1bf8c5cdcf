//! One server process, and which HTTP stream each of its messages belongs on.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::http::StatusCode;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use nexus_evidence::body::Status;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::child::{self, GRACE, Process};
use crate::http::sse::Event;
use crate::http::{Failure, Reply};
use crate::locked;
use crate::message::{Object, id_key};
use crate::pipe::{Incoming, Pipe, QUEUE};

const SUBSCRIPTION: &str = "io.modelcontextprotocol/subscriptionId";
const KEEP_ALIVE: Duration = Duration::from_secs(15);
/// A client that reads nothing for this long loses its stream, so that it cannot hold up the others.
const SLOW_READER: Duration = Duration::from_secs(10);
/// A client that has closed its standing stream for this long has left.
const RECONNECT_WITHIN: Duration = Duration::from_secs(30);

pub(super) struct Session {
    /// Unrelated clients use it, so their ids and progress tokens are replaced by ones that cannot collide.
    is_shared: bool,
    running: Mutex<Option<(mpsc::Sender<Bytes>, Process)>>,
    routes: Mutex<Routes>,
}

struct Routes {
    /// The open requests, oldest first.
    requests: BTreeMap<u64, Route>,
    next: u64,
    /// The stream for what the server sends unasked, and what waits for one.
    standing: Option<mpsc::Sender<Bytes>>,
    backlog: VecDeque<Bytes>,
    last_used: Instant,
}

#[derive(Clone)]
struct Route {
    /// The id and progress token as the client wrote them, and as the server sees them.
    id: [String; 2],
    token: Option<[String; 2]>,
    stream: mpsc::Sender<Bytes>,
}

/// The messages for one request. Dropping it early cancels the request, where closing a stream means that.
struct Messages {
    session: Arc<Session>,
    serial: Option<u64>,
    queue: mpsc::Receiver<Bytes>,
}

impl Drop for Messages {
    fn drop(&mut self) {
        let mut routes = locked(&self.session.routes);
        routes.last_used = Instant::now();
        let open = self.serial.and_then(|serial| routes.requests.remove(&serial)).filter(|_| self.session.is_shared);
        if let Some((Route { id: [_, id], .. }, to_server)) = open.zip(self.session.sender()) {
            _ = to_server.try_send(
                format!(r#"{{"jsonrpc":"2.0","method":"notifications/cancelled","params":{{"requestId":{id}}}}}"#)
                    .into(),
            );
        }
    }
}

impl Messages {
    fn into_reply(self, first: Vec<Bytes>) -> Reply {
        let rest = stream::unfold(self, async |mut messages| match timeout(KEEP_ALIVE, messages.queue.recv()).await {
            Ok(message) => Some((Event::message(&message?), messages)),
            Err(_) => Some((Event::keep_alive(), messages)),
        });
        Reply::events(stream::iter(first).map(|message| Event::message(&message)).chain(rest).boxed())
    }
}

impl Session {
    pub fn start(command: &[OsString], is_shared: bool) -> Result<Arc<Self>> {
        let (Pipe { to_server, from_server }, process) = child::spawn(command)?;
        let routes = Routes {
            requests: BTreeMap::new(),
            next: 0,
            standing: None,
            backlog: VecDeque::new(),
            last_used: Instant::now(),
        };
        let session =
            Arc::new(Self { is_shared, running: Mutex::new(Some((to_server, process))), routes: Mutex::new(routes) });
        tokio::spawn(session.clone().distribute(from_server));
        Ok(session)
    }

    fn sender(&self) -> Option<mpsc::Sender<Bytes>> {
        locked(&self.running).as_ref().map(|(to_server, _)| to_server.clone())
    }

    pub fn is_alive(&self) -> bool {
        self.sender().is_some()
    }

    /// How long it has had no open stream. `None` while it has one.
    pub fn idle_for(&self) -> Option<Duration> {
        let routes = locked(&self.routes);
        (routes.requests.is_empty() && routes.standing.as_ref().is_none_or(mpsc::Sender::is_closed))
            .then(|| routes.last_used.elapsed())
    }

    pub fn is_abandoned(&self, timeout: Duration) -> bool {
        let had_standing_stream = locked(&self.routes).standing.is_some();
        self.idle_for()
            .is_some_and(|idle| idle > if had_standing_stream { timeout.min(RECONNECT_WITHIN) } else { timeout })
    }

    pub async fn stop(self: Arc<Self>) {
        let process = locked(&self.running).take().map(|(_, process)| process);
        if let Some(process) = process {
            process.stop(GRACE).await;
        }
        let mut routes = locked(&self.routes);
        (routes.requests, routes.standing) = (BTreeMap::new(), None);
    }

    pub fn listen(self: Arc<Self>) -> Reply {
        let (stream, queue) = mpsc::channel(QUEUE);
        let mut routes = locked(&self.routes);
        routes.standing = Some(stream);
        let backlog = routes.backlog.drain(..).collect();
        drop(routes);
        Messages { session: self, serial: None, queue }.into_reply(backlog)
    }

    /// The reply is plain JSON if the answer comes first, and else a stream.
    pub async fn post(self: Arc<Self>, body: Bytes) -> Result<Reply, Failure> {
        let (body, messages) = self.open(body);
        let is_sent = match self.sender() {
            Some(to_server) => to_server.send(body).await.is_ok(),
            None => false,
        };
        if !is_sent {
            return Err(Failure { status: Status::NotDelivered, note: "the server has left".to_owned() });
        }
        let Some(mut messages) = messages else { return Ok(Reply::empty(StatusCode::ACCEPTED)) };
        match timeout(KEEP_ALIVE, messages.queue.recv()).await {
            Ok(None) => Err(Failure {
                status: Status::Unknown,
                note: "the server gave no answer that could be delivered".to_owned(),
            }),
            Ok(Some(first)) if Object::from_bytes(&first).is_some_and(|message| message.response_id().is_some()) => {
                Ok(Reply::json(StatusCode::OK, first))
            }
            first => Ok(messages.into_reply(first.into_iter().flatten().collect())),
        }
    }

    /// The message as the server is to see it, and its stream if it is a request.
    fn open(self: &Arc<Self>, body: Bytes) -> (Bytes, Option<Messages>) {
        let mut routes = locked(&self.routes);
        routes.last_used = Instant::now();
        let Some(message) = Object::from_bytes(&body) else { return (body, None) };
        let params = message.object("params");
        let Some(id) = message.get("id").filter(|_| message.get("method").is_some()) else {
            // A cancelled request gets no answer, so its stream would stay open.
            let cancelled = params.and_then(|params| params.get("requestId")).map(id_key);
            routes.requests.retain(|_, route| Some(&route.id[1]) != cancelled.as_ref());
            return (body.clone(), None);
        };
        routes.next += 1;
        let (serial, (stream, queue)) = (routes.next, mpsc::channel(QUEUE));
        let both =
            |written: &str| [written.to_owned(), if self.is_shared { serial.to_string() } else { id_key(written) }];
        let route = Route {
            id: both(id),
            token: params.as_ref().and_then(|params| params.meta("progressToken")).map(both),
            stream,
        };
        let mut sent = body.clone();
        if self.is_shared {
            let text = params
                .zip(route.token.as_ref())
                .map(|(params, [_, token])| message.with("params", &params.with_meta("progressToken", token)));
            sent = text.as_deref().and_then(Object::parse).as_ref().unwrap_or(&message).with("id", &route.id[1]).into();
        }
        routes.requests.insert(serial, route);
        (sent, Some(Messages { session: self.clone(), serial: Some(serial), queue }))
    }

    async fn distribute(self: Arc<Self>, mut from_server: mpsc::Receiver<Incoming>) {
        while let Some(incoming) = from_server.recv().await {
            match incoming {
                Incoming::Lost(loss) => locked(&self.routes).requests.retain(|_, route| route.id[1] != loss.id),
                Incoming::Message(message) => {
                    if let Some((stream, message)) = self.route(&message)
                        && stream.send_timeout(message, SLOW_READER).await.is_err()
                    {
                        let mut routes = locked(&self.routes);
                        routes.requests.retain(|_, route| !route.stream.same_channel(&stream));
                        routes.standing.take_if(|standing| !standing.is_closed() && standing.same_channel(&stream));
                    }
                }
            }
        }
        self.stop().await;
    }

    /// The stream that a message belongs on, and the message as that stream's client is to see it.
    fn route(&self, bytes: &Bytes) -> Option<(mpsc::Sender<Bytes>, Bytes)> {
        let message = Object::from_bytes(bytes)?;
        let params = message.object("params");
        let mut routes = locked(&self.routes);
        let restored = |restore: &dyn Fn() -> String| if self.is_shared { restore().into() } else { bytes.clone() };
        if let Some(id) = message.response_id() {
            let serial = *routes.requests.iter().find(|(_, route)| route.id[1] == id)?.0;
            let Route { id: [id, _], stream, .. } = routes.requests.remove(&serial)?;
            return Some((stream, restored(&|| message.with("id", &id))));
        }
        if let Some((params, token)) =
            params.as_ref().and_then(|params| Some((params, id_key(params.get("progressToken")?))))
        {
            let owner = routes
                .requests
                .values()
                .find_map(|route| Some((route, route.token.as_ref().filter(|[_, seen]| *seen == token)?)));
            if let Some((route, [token, _])) = owner {
                return Some((
                    route.stream.clone(),
                    restored(&|| message.with("params", &params.with("progressToken", token))),
                ));
            }
        }
        if let Some((params, id)) =
            params.as_ref().and_then(|params| Some((params, id_key(params.meta(SUBSCRIPTION)?))))
        {
            let route = routes.requests.values().find(|route| route.id[1] == id)?;
            return Some((
                route.stream.clone(),
                restored(&|| message.with("params", &params.with_meta(SUBSCRIPTION, &route.id[0]))),
            ));
        }
        // Nothing says whose it is. In a shared process that is known only while there is one request.
        let newest = routes.requests.values().next_back().filter(|_| !self.is_shared || routes.requests.len() == 1);
        let stream = newest
            .map(|route| &route.stream)
            .or(routes.standing.as_ref())
            .filter(|stream| !stream.is_closed())
            .cloned();
        if stream.is_none() && !self.is_shared && routes.backlog.len() < QUEUE {
            routes.backlog.push_back(bytes.clone());
        }
        Some((stream?, bytes.clone()))
    }
}
