//! Who a request comes from, and whether it may come from there.

mod github;
mod known;
mod people;
mod session;

use std::net::IpAddr;
use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub use github::{GitHub, Member};
pub use known::KnownCallers;
use nexus_network::registry::Agent;
use nexus_network::{Caller, Role};
use nexus_store::Token;
pub use people::person;
use reqwest::Url;
pub use session::{one_time_code, router};

use crate::App;
use crate::failure::{Failure, Outcome};
use crate::project::Project;

pub fn header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

fn cookie<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    let pairs =
        headers.get_all("cookie").iter().filter_map(|value| value.to_str().ok()).flat_map(|value| value.split(';'));
    pairs.filter_map(|pair| pair.trim().split_once('=')).find(|(own, _)| *own == name).map(|(_, value)| value)
}

fn forbidden(message: &str) -> Failure {
    Failure::new(StatusCode::FORBIDDEN, message)
}

pub fn unauthorised() -> Failure {
    Failure::new(
        StatusCode::UNAUTHORIZED,
        "send `Authorization: Bearer TOKEN`, with a token from `nexus token create` or an agent's key",
    )
}

/// The token in an `Authorization` header, as a bearer or the password of Basic, or else in LiteLLM's `X-API-Key`.
fn presented(headers: &HeaderMap) -> Option<String> {
    let Some(authorization) = header(headers, "authorization") else {
        return header(headers, "x-api-key").map(|token| token.trim().to_owned());
    };
    match authorization.split_once(' ')? {
        (scheme, token) if scheme.eq_ignore_ascii_case("bearer") => Some(token.trim().to_owned()),
        (scheme, encoded) if scheme.eq_ignore_ascii_case("basic") => {
            Some(String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?.split_once(':')?.1.to_owned())
        }
        _ => None,
    }
}

impl App {
    /// Keeps out other sites' pages, and names that were rebound to this machine. An address cannot be rebound.
    pub fn check_origin(&self, headers: &HeaderMap) -> Outcome<()> {
        let host = header(headers, "host").unwrap_or_default();
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| !port.contains(']'))
            .map_or(host, |(name, _)| name)
            .trim_matches(['[', ']']);
        let is_local = self.address.get().is_some_and(|own| own.ip().is_loopback());
        let is_own = name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || !is_local);
        if !is_own
            && !self
                .public_urls
                .iter()
                .any(|url| url.host_str().is_some_and(|public| public.eq_ignore_ascii_case(name)))
        {
            return Err(forbidden("the Host header names another machine (see --public-url)"));
        }
        let is_ours = |origin: &str| {
            origin.strip_prefix("http://") == Some(host) && is_own
                || self.public_urls.iter().any(|url| url.origin().ascii_serialization() == origin)
        };
        match headers.get("origin") {
            Some(origin) if !origin.to_str().is_ok_and(is_ours) => {
                Err(forbidden("this origin is not allowed (see --public-url)"))
            }
            _ => Ok(()),
        }
    }

    /// Cookies do not tell ports apart, so servers on one machine need different names.
    fn cookie_name(&self) -> String {
        let port = self.public_urls.first().map_or(self.address.get().map(|address| address.port()), Url::port);
        format!("nexus{}", port.unwrap_or_default())
    }

    /// The credential of a request. A socket may have it in its query, since browsers give sockets no headers.
    pub fn credential(&self, Parts { headers, method, uri, .. }: &Parts) -> Outcome<String> {
        let is_socket = uri.path().starts_with("/ws/");
        let in_query = || {
            uri.query()
                .filter(|_| is_socket)?
                .split('&')
                .find_map(|pair| pair.strip_prefix("token="))
                .map(str::to_owned)
        };
        if let Some(token) = presented(headers).or_else(in_query) {
            return Ok(token);
        }
        let session = cookie(headers, &self.cookie_name()).ok_or_else(unauthorised)?;
        // A browser names the origin of every change, and `check_origin` has found any that is named to be ours.
        if (is_socket || ![Method::GET, Method::HEAD].contains(method)) && !headers.contains_key("origin") {
            return Err(forbidden("a change that a cookie signs needs an Origin header"));
        }
        Ok(session.to_owned())
    }

    async fn look_up(&self, secret: &str) -> Outcome<(Arc<Project>, Token)> {
        for is_retry in [false, true] {
            if is_retry {
                self.open_projects().await?;
            }
            let project = self
                .project_of_token(secret)
                .or_else(|| (!is_retry).then(|| self.default.clone()))
                .ok_or_else(unauthorised)?;
            let secret = secret.to_owned();
            if let Some(token) = project.writer.quick_read(move |log| log.token(&secret)).await? {
                return Ok((project, token));
            }
        }
        Err(unauthorised())
    }

    pub async fn identify(&self, secret: &str) -> Outcome<(Arc<Project>, Caller)> {
        let (project, Token { id, role, scope, .. }) = self.look_up(secret).await?;
        let role: Role = serde_json::from_value(role.into()).map_err(|_| unauthorised())?;
        let allows_private = scope == "private";
        let parties = match role {
            Role::Agent => Vec::from_iter(scope.parse().ok()),
            // It can get any of these agents' keys by registering again, so acting as them gives it nothing new.
            Role::Enrol => {
                let token = id.clone();
                project.read(move |log| Agent::of_token(log, &token)).await?
            }
            _ => Vec::new(),
        };
        // A session goes by the name of the token or member that it was signed in with.
        let token = if scope.is_empty() || allows_private { id } else { scope };
        Ok((project, Caller { role, token, parties, allows_private }))
    }
}
