//! A stdio server behind HTTP: one process for each session, and one that all stateless requests share.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, Method, StatusCode};
use bytes::Bytes;
use futures_util::future::join_all;
use nexus_evidence::body::Status;

use super::session::Session;
use crate::http::headers::{self, SESSION};
use crate::http::{Body, Failure, Reply};
use crate::locked;
use crate::message::{Code, Object, failure};

/// The most server processes at once.
const MOST: usize = 64;
/// The key of the shared process, which no session id can be.
const SHARED: &str = "\n";

pub(super) struct Children {
    command: Vec<OsString>,
    timeout: Duration,
    sessions: Mutex<HashMap<String, Arc<Session>>>,
}

impl Children {
    pub fn new(command: Vec<OsString>, timeout: Duration) -> Self {
        Self { command, timeout, sessions: Mutex::default() }
    }

    pub async fn exchange(&self, method: Method, headers: &HeaderMap, body: Bytes) -> Result<Reply, Failure> {
        let refuse = |status, cause| Ok(Reply::json(status, failure("null", Code::InvalidRequest, cause)));
        if let Some(id) = headers::text(headers, SESSION) {
            let Some(session) = locked(&self.sessions).get(id).filter(|session| session.is_alive()).cloned() else {
                return refuse(StatusCode::NOT_FOUND, "the session has ended: initialize again");
            };
            return match method {
                Method::POST => session.post(body).await,
                Method::GET => Ok(session.listen()),
                Method::DELETE => {
                    self.end(id).await;
                    Ok(Reply::empty(StatusCode::OK))
                }
                _ => Ok(Reply::empty(StatusCode::METHOD_NOT_ALLOWED)),
            };
        }
        let Some(message) = Object::from_bytes(&body) else { return Ok(Reply::empty(StatusCode::METHOD_NOT_ALLOWED)) };
        let called = message.string("method").unwrap_or_default();
        if message.request_id().is_none() {
            // Outside a session, it could only be about another client's request.
            Ok(Reply::empty(StatusCode::ACCEPTED))
        } else if headers::modern_version(&message).is_some() {
            let reply = self.start(SHARED)?.post(body.clone()).await?;
            Ok(Reply { status: modern_status(&called, &reply), ..reply })
        } else if called == "initialize" {
            let id = nexus_store::random().to_string();
            let mut reply = self.start(&id)?.post(body.clone()).await?;
            headers::set(&mut reply.headers, SESSION, &id);
            Ok(reply)
        } else {
            refuse(StatusCode::BAD_REQUEST, "the request has no Mcp-Session-Id")
        }
    }

    /// The process with this key, started if there is none.
    fn start(&self, key: &str) -> Result<Arc<Session>, Failure> {
        let undelivered = |note| Failure { status: Status::NotDelivered, note };
        let mut sessions = locked(&self.sessions);
        if let Some(session) = sessions.get(key).filter(|session| session.is_alive()) {
            return Ok(session.clone());
        }
        if sessions.len() >= MOST {
            let idle = sessions.iter().filter_map(|(key, session)| Some((session.idle_for()?, key.clone())));
            let (_, idlest) = idle.max().ok_or_else(|| undelivered(format!("all {MOST} server processes are busy")))?;
            sessions.remove(&idlest).map(|session| tokio::spawn(session.stop()));
        }
        let session =
            Session::start(&self.command, key == SHARED).map_err(|cause| undelivered(format!("{cause:#}")))?;
        sessions.insert(key.to_owned(), session.clone());
        Ok(session)
    }

    async fn end(&self, key: &str) {
        let ended = locked(&self.sessions).remove(key);
        if let Some(session) = ended {
            session.stop().await;
        }
    }

    /// Ends the processes whose clients have gone.
    pub fn sweep(&self) {
        let mut sessions = locked(&self.sessions);
        for (_, session) in sessions.extract_if(|_, session| !session.is_alive() || session.is_abandoned(self.timeout))
        {
            tokio::spawn(session.stop());
        }
    }

    pub async fn stop(&self) {
        let sessions = std::mem::take(&mut *locked(&self.sessions));
        join_all(sessions.into_values().map(Session::stop)).await;
    }
}

/// The status that 2026-07-28 gives an error. Clients choose by it between the old start and the new.
fn modern_status(method: &str, reply: &Reply) -> StatusCode {
    let Body::Whole(body) = &reply.body else { return reply.status };
    match Object::from_bytes(body).and_then(|message| message.object("error")?.get("code")) {
        None => reply.status,
        Some(_) if method == "server/discover" => StatusCode::BAD_REQUEST,
        Some("-32020" | "-32021" | "-32022") => StatusCode::BAD_REQUEST,
        Some("-32601") => StatusCode::NOT_FOUND,
        Some(_) => reply.status,
    }
}
