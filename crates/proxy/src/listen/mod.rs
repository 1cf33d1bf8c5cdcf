//! Serves any number of clients over Streamable HTTP.

mod access;
mod children;
mod denials;
mod exchange;
mod held_reply;
mod oauth;
mod routes_v05;
mod session;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use access::CALLER_SCOPE;
use anyhow::{Context, Result, ensure};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, middleware};
use bytes::Bytes;
use children::Children;
use futures_util::future::join_all;
use nexus_listener::Limits;
use serde_json::json;

use crate::channel::{Channel, Scope};
use crate::http::{Failure, Remote, Reply};
use crate::message::MESSAGE_BYTES;
use crate::notary::Notary;
use crate::{Listen, Server, Side, locked, stop_signal, warn};

const MOST_SESSIONS: usize = 10_000;

enum Upstream {
    Remote(Remote),
    Children(Children),
}

impl Upstream {
    async fn exchange(&self, method: Method, headers: HeaderMap, body: Bytes) -> Result<Reply, Failure> {
        match self {
            Self::Remote(remote) => remote.exchange(method, headers, body).await,
            Self::Children(children) => children.exchange(method, &headers, body).await,
        }
    }
}

struct App {
    notary: Arc<Notary>,
    upstream: Upstream,
    access: access::Access,
    denials: denials::Denials,
    announced: oauth::Announced,
    /// An answer in a session may come on another stream than its request, so a session has one channel.
    sessions: Mutex<HashMap<String, (Arc<Channel>, Instant)>>,
    /// What requests outside any session share.
    scope: Arc<Scope>,
}

pub(crate) async fn serve(notary: Arc<Notary>, listen: &Listen) -> Result<()> {
    let is_local = listen.address.ip().is_loopback();
    ensure!(is_local || !listen.is_open, "--no-token is only for a loopback address");
    let upstream = match &notary.settings.server {
        Server::Command(words) => Upstream::Children(Children::new(words.clone(), listen.session_timeout)),
        Server::Url(url, headers) => Upstream::Remote(Remote::new(url, headers)?),
    };
    let access = access::Access { is_local, origins: listen.origins.clone(), is_open: listen.is_open };
    let app = Arc::new(App {
        notary,
        upstream,
        access,
        denials: denials::Denials::default(),
        announced: oauth::Announced::default(),
        sessions: Mutex::default(),
        scope: Arc::default(),
    });

    let mcp = any(exchange::handle).layer(DefaultBodyLimit::max(MESSAGE_BYTES));
    let mcp = mcp.layer(middleware::from_fn_with_state(app.clone(), oauth::redirect_challenges));
    let mut router = oauth::routes()
        .route("/mcp", mcp.layer(middleware::from_fn_with_state(app.clone(), access::may_call)))
        .route("/health", get(health))
        .fallback(async || refusal(StatusCode::NOT_FOUND, "Not found"));
    if app.notary.settings.side == Side::Tool {
        router = router.merge(routes_v05::routes(&app));
    }
    let router =
        router.layer(middleware::from_fn_with_state(app.clone(), access::is_from_here)).with_state(app.clone());

    let listener = tokio::net::TcpListener::bind(listen.address)
        .await
        .with_context(|| format!("cannot listen on {}", listen.address))?;
    warn(format!("listening on http://{}/mcp", listener.local_addr()?));
    tokio::select! {
        () = nexus_listener::serve(listener, router, Limits::of_this_process(), std::future::pending()) => {}
        () = app.sweep(listen.session_timeout) => {}
        () = stop_signal() => {}
    }
    app.denials.sweep(&app.notary, true).await;
    let sessions = std::mem::take(&mut *locked(&app.sessions));
    let channels: Vec<_> = sessions.into_values().map(|(channel, _)| channel).chain([app.stateless()]).collect();
    join_all(channels.iter().map(|channel| channel.close("the proxy was stopped before the outcome came"))).await;
    if let Upstream::Children(children) = &app.upstream {
        children.stop().await;
    }
    Ok(())
}

impl App {
    fn stateless(&self) -> Arc<Channel> {
        Channel::new(self.notary.clone(), self.scope.clone())
    }

    /// The channel of a session. `None` if there are too many.
    fn channel(&self, session: &str) -> Option<Arc<Channel>> {
        let mut sessions = locked(&self.sessions);
        (sessions.len() < MOST_SESSIONS || sessions.contains_key(session)).then_some(())?;
        let new = || (Channel::new(self.notary.clone(), Arc::default()), Instant::now());
        let (channel, used) = sessions.entry(session.to_owned()).or_insert_with(new);
        *used = Instant::now();
        Some(channel.clone())
    }

    async fn end_session(&self, session: &str) {
        let ended = locked(&self.sessions).remove(session);
        if let Some((channel, _)) = ended {
            channel.close("the session ended before the outcome came").await;
        }
    }

    /// Forgets the sessions that nobody uses.
    async fn sweep(&self, timeout: Duration) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            self.denials.sweep(&self.notary, false).await;
            if let Upstream::Children(children) = &self.upstream {
                children.sweep();
            }
            let is_idle =
                |channel: &Arc<Channel>, used: &Instant| Arc::strong_count(channel) == 1 && used.elapsed() > timeout;
            let idle: Vec<_> = locked(&self.sessions)
                .iter()
                .filter(|(_, (channel, used))| is_idle(channel, used))
                .map(|(id, _)| id.clone())
                .collect();
            join_all(idle.iter().map(|session| self.end_session(session))).await;
        }
    }
}

async fn health(State(app): State<Arc<App>>) -> Response {
    match app.notary.writer.health().await {
        Ok(()) => Json(json!({ "status": "ok" })).into_response(),
        Err(cause) => {
            // The cause names files of this machine, and anyone may ask.
            warn(format!("calls cannot be logged: {cause}"));
            refusal(StatusCode::SERVICE_UNAVAILABLE, "calls cannot be logged; `nexus doctor` says why")
        }
    }
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}
