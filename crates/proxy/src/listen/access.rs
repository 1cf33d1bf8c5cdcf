//! Who may reach the listener.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{App, Upstream, refusal};
use crate::Server;
use crate::http::headers::{self, TOKEN, is_loopback};

pub(super) struct Access {
    pub is_local: bool,
    pub is_open: bool,
    pub origins: Vec<String>,
}

/// Keeps web pages out: those of other origins, and those that rebind their own name to this machine.
pub(super) async fn is_from_here(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let is_here = |address: &str| address.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(is_loopback));
    let is_listed = |origin: &str| app.access.origins.iter().any(|listed| listed == origin);
    let is_listed_host = |host: &str| is_listed(&format!("https://{host}")) || is_listed(&format!("http://{host}"));
    let (host, origin) = (headers::text(request.headers(), "host"), request.headers().get(header::ORIGIN));
    if app.access.is_local && !host.is_some_and(|host| is_here(host) || is_listed_host(host)) {
        return refusal(StatusCode::FORBIDDEN, "the Host header names another machine (see --allow-origin)");
    }
    if origin.is_some_and(|origin| !origin.to_str().is_ok_and(|origin| is_here(origin) || is_listed(origin))) {
        return refusal(StatusCode::FORBIDDEN, "this origin is not allowed (see --allow-origin)");
    }
    next.run(request).await
}

/// A token is needed wherever the proxy would give more than the server itself does.
pub(super) async fn may_call(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let adds_nothing = app.access.is_local
        && matches!(&app.notary.settings.server, Server::Url(url, headers) if headers.is_empty() && is_bare_and_local(url));
    if app.access.is_open || adds_nothing || request.method() == Method::OPTIONS {
        return next.run(request).await;
    }
    // A remote server's own login uses `Authorization`.
    let is_bearer_ours = matches!(app.upstream, Upstream::Children(_));
    match role(&app, request.headers(), is_bearer_ours).await.as_deref() {
        Some("operator") => next.run(request).await,
        Some(_) => refusal(StatusCode::FORBIDDEN, "calling needs a token with the operator role"),
        None => unauthorised(if is_bearer_ours { "Authorization: Bearer" } else { "Nexus-Token:" }, "operator"),
    }
}

/// Whether the URL carries no secret that the proxy would lend to its callers.
fn is_bare_and_local(url: &str) -> bool {
    reqwest::Url::parse(url)
        .is_ok_and(|url| url.username().is_empty() && url.query().is_none() && url.host_str().is_some_and(is_loopback))
}

pub(super) async fn may_read(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    match role(&app, request.headers(), true).await.as_deref() {
        Some("operator" | "viewer") => next.run(request).await,
        Some(_) => refusal(StatusCode::FORBIDDEN, "reading needs a token with the viewer or operator role"),
        None => unauthorised("Authorization: Bearer", "viewer"),
    }
}

async fn role(app: &App, headers: &HeaderMap, is_bearer_ours: bool) -> Option<String> {
    let bearer = headers::text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| is_bearer_ours && scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    let token = headers::text(headers, TOKEN).or(bearer)?.trim().to_owned();
    Some(app.notary.writer.quick_read(move |log| log.token(&token)).await.ok()??.role)
}

fn unauthorised(header_name: &str, role: &str) -> Response {
    let message = format!("send `{header_name} TOKEN`, with a token from `nexus token create --role {role}`");
    ([(header::WWW_AUTHENTICATE, "Bearer realm=\"nexus\"")], refusal(StatusCode::UNAUTHORIZED, &message))
        .into_response()
}
