//! Finds a server's authorization server, with the checks that MCP asks of a client.

use anyhow::{Context, Result, ensure};
use axum::http::{HeaderMap, Method, StatusCode};
use bytes::Bytes;
use nexus_egress::is_loopback;
use reqwest::Url;
use serde_json::{Map, Value};

use crate::http::{Body, Remote, Reply};

pub(super) const RESOURCE_DOCUMENT: &str = "/.well-known/oauth-protected-resource";
pub(super) const ISSUER_DOCUMENT: &str = "/.well-known/oauth-authorization-server";
const OPENID_DOCUMENT: &str = "/.well-known/openid-configuration";

pub(super) type Document = Map<String, Value>;

/// How the server behind the proxy has its users log in.
pub(super) struct Login {
    /// Its metadata as a protected resource (RFC 9728). Servers of MCP 2025-03-26 have none.
    pub resource_metadata: Document,
    /// The name that tokens must be issued for (RFC 8707).
    pub resource: String,
    pub issuer: String,
    /// Its authorization server's metadata (RFC 8414).
    pub issuer_metadata: Document,
}

impl Login {
    /// `announced` is the address that the server's last challenge named. `None` if the server has no login.
    pub async fn discover(remote: &Remote, announced: Option<Url>) -> Result<Option<Self>> {
        let origin = remote.url.origin().ascii_serialization();
        let path = remote.url.path().trim_end_matches('/');
        let usual = [format!("{origin}{RESOURCE_DOCUMENT}{path}"), format!("{origin}{RESOURCE_DOCUMENT}")];
        let addresses = announced.map(String::from).into_iter().chain(usual).collect();
        let resource_metadata = first_document(remote, addresses, "resource").await?.unwrap_or_default();

        let text = |value: Option<&Value>| value.and_then(Value::as_str).map(str::to_owned);
        let resource = text(resource_metadata.get("resource")).unwrap_or_else(|| format!("{origin}{path}"));
        // Otherwise a server could have itself sent the tokens of another.
        ensure!(covers(&resource, &remote.url), "the server's metadata is that of another resource");

        let listed = resource_metadata.get("authorization_servers").and_then(|servers| servers.get(0));
        let expected = text(listed).unwrap_or(origin);
        let Some(issuer_metadata) = first_document(remote, issuer_addresses(&expected)?, "issuer").await? else {
            ensure!(resource_metadata.is_empty(), "the server's authorization server has no metadata");
            return Ok(None);
        };
        let issuer = text(issuer_metadata.get("issuer")).unwrap_or_default();
        ensure!(
            issuer.trim_end_matches('/') == expected.trim_end_matches('/'),
            "the authorization server's metadata is that of another issuer"
        );
        Ok(Some(Self { resource_metadata, resource, issuer, issuer_metadata }))
    }

    pub fn endpoint(&self, name: &str, remote: &Remote) -> Result<Url> {
        let address = self.issuer_metadata.get(name).and_then(Value::as_str);
        safe_url(address.with_context(|| format!("the authorization server has no {name}"))?, remote)
    }

    /// Whether the authorization server names itself when it sends the browser back (RFC 9207).
    pub fn names_itself(&self) -> bool {
        self.issuer_metadata.get("authorization_response_iss_parameter_supported") == Some(&Value::Bool(true))
    }
}

fn covers(resource: &str, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    Url::parse(resource)
        .is_ok_and(|resource| resource.origin() == server.origin() && folder(server).starts_with(&folder(&resource)))
}

fn issuer_addresses(issuer: &str) -> Result<Vec<String>> {
    let issuer = Url::parse(issuer).context("the server's authorization server has no URL")?;
    let (origin, path) = (issuer.origin().ascii_serialization(), issuer.path().trim_end_matches('/'));
    Ok(vec![
        format!("{origin}{ISSUER_DOCUMENT}{path}"),
        format!("{origin}{OPENID_DOCUMENT}{path}"),
        format!("{origin}{path}{OPENID_DOCUMENT}"),
    ])
}

/// The server chooses these addresses, so a remote one may not point the proxy at plain HTTP elsewhere.
fn safe_url(address: &str, remote: &Remote) -> Result<Url> {
    let url = Url::parse(address).context("the login names an address that is not a URL")?;
    let is_local = |url: &Url| url.host_str().is_some_and(is_loopback);
    let is_safe = match is_local(&url) {
        true => is_local(&remote.url),
        false => url.scheme() == "https" || url.origin() == remote.url.origin(),
    };
    ensure!(is_safe, "the login names an address that is on this machine, or is not HTTPS");
    Ok(url)
}

/// The first of these documents that exists and has `member`.
async fn first_document(remote: &Remote, addresses: Vec<String>, member: &str) -> Result<Option<Document>> {
    let mut failure = None;
    for address in addresses {
        match remote.fetch(safe_url(&address, remote)?, Method::GET, HeaderMap::new(), Bytes::new()).await {
            Ok(Reply { status: StatusCode::OK, body: Body::Whole(body), .. }) => {
                let document: Document = serde_json::from_slice(&body).unwrap_or_default();
                if document.contains_key(member) {
                    return Ok(Some(document));
                }
            }
            Ok(_) => {}
            Err(cause) => failure = Some(cause.note),
        }
    }
    failure.map_or(Ok(None), |note| Err(anyhow::Error::msg(note)))
}
