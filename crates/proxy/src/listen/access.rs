//! Who may reach the listener.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use nexus_store::{Token, token_id};

use super::{App, Upstream, refusal};
use crate::http::headers::{self, TOKEN, is_loopback};
use crate::notary::Bearer;
use crate::{Server, warn};

const CALLER_OPTIONS: &str = "caller --agent NAME";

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

/// How the scope of a `caller` token starts. Its agent's name follows.
pub const CALLER_SCOPE: &str = "caller:";

/// A token is needed wherever the proxy would give more than the server itself does. One that is sent must be good.
pub(super) async fn may_call(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let adds_nothing = app.access.is_local
        && matches!(&app.notary.settings.server, Server::Url(url, headers) if headers.is_empty() && is_bare_and_local(url));
    let is_open = app.access.is_open || adds_nothing || request.method() == Method::OPTIONS;
    // A remote server's own login uses `Authorization`.
    let is_bearer_ours = matches!(app.upstream, Upstream::Children(_));
    let header_name = if is_bearer_ours { "Authorization: Bearer" } else { "Nexus-Token:" };
    let bearer = match secret(request.headers(), is_bearer_ours) {
        Some(secret) if token_id(&secret).is_some() || !is_open => match identify(&app, secret, header_name).await {
            Ok(bearer) => bearer,
            Err(refusal) => return *refusal,
        },
        _ if is_open => Bearer::default(),
        _ => return unauthorised(header_name, CALLER_OPTIONS),
    };
    request.extensions_mut().insert(bearer);
    next.run(request).await
}

async fn identify(app: &App, secret: String, header_name: &str) -> Result<Bearer, Box<Response>> {
    let token_id = token_id(&secret);
    let token = match app.notary.writer.quick_read(move |log| log.token(&secret)).await {
        Ok(token) => token,
        Err(cause) => {
            warn(cause);
            return Err(refusal(StatusCode::SERVICE_UNAVAILABLE, "the token cannot be looked up").into());
        }
    };
    let Some(Token { id, role, scope, .. }) = token else {
        app.denials.record(&app.notary, "unknown-token", token_id).await;
        return Err(unauthorised(header_name, CALLER_OPTIONS).into());
    };
    match (role.as_str(), scope.strip_prefix(CALLER_SCOPE)) {
        ("caller", Some(agent)) => Ok(Bearer { token_id: Some(id), agent: Some(agent.to_owned()) }),
        ("operator", _) => Ok(Bearer { token_id: Some(id), agent: None }),
        _ => {
            app.denials.record(&app.notary, "wrong-role", Some(id)).await;
            Err(refusal(StatusCode::FORBIDDEN, "calling needs a token with the caller role").into())
        }
    }
}

/// Whether the URL carries no secret that the proxy would lend to its callers.
fn is_bare_and_local(url: &str) -> bool {
    reqwest::Url::parse(url)
        .is_ok_and(|url| url.username().is_empty() && url.query().is_none() && url.host_str().is_some_and(is_loopback))
}

pub(super) async fn may_read(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let secret = secret(request.headers(), true).unwrap_or_default();
    let token = app.notary.writer.quick_read(move |log| log.token(&secret)).await.ok().flatten();
    match token.as_ref().map(|token| token.role.as_str()) {
        Some("operator" | "viewer") => next.run(request).await,
        Some(_) => refusal(StatusCode::FORBIDDEN, "reading needs a token with the viewer or operator role"),
        None => unauthorised("Authorization: Bearer", "viewer"),
    }
}

fn secret(headers: &HeaderMap, is_bearer_ours: bool) -> Option<String> {
    let bearer = headers::text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| is_bearer_ours && scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    Some(headers::text(headers, TOKEN).or(bearer)?.trim().to_owned())
}

fn unauthorised(header_name: &str, role: &str) -> Response {
    let message = format!("send `{header_name} TOKEN`, with a token from `nexus token create --role {role}`");
    ([(header::WWW_AUTHENTICATE, "Bearer realm=\"nexus\"")], refusal(StatusCode::UNAUTHORIZED, &message))
        .into_response()
}
